"""Tuning: propose candidates -> drop the invalid and the known -> pick by a surrogate -> run them -> record -> again.

    campaign, goals, space, interpolators, quantum_numbers      what is asked
    search, surrogate, puct, match, roles, lessons              which trial comes next; none of these runs anything
    laboratory, runs, fresh, scores, excited_fraction           a trial as an ordinary run, and its numbers
    loop, outcome, record, control, wording, report             the campaign, its folder and what it tells

Each name is imported from its own module, so that `status` loads no surrogate.
"""
