"""Wick's theorem: <O_1 .. O_n> = sum over pairings of (sign) prod <q(end) qbar(start)>, with <q qbar> = S.

    vertex.py        an operator as a constant tensor, with a slot for each quark field
    diagrams.py      the pairings among any number of vertices, as lines: a flavour, from, to
    networks.py      a diagram as a tensor network, once each of its lines has been supplied with a propagator
    determinants.py  all diagrams between two vertices at once
    brackets.py      hadrons that are summed by themselves, as networks for the runtime
    expansion.py     the shorter of the two, between a source and a sink
    insertion.py     the same, with a summed current on each line in turn

A propagator is any value that can be hashed. Nothing here knows how one is made.
"""
