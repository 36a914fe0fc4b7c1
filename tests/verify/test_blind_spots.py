"""In the tiny job, a component that drops out, changes sign or takes another's place changes a number.

All of it is arithmetic on `shrink`. test_faults.py plants the same mistakes in programs.
"""

import itertools

import numpy as np
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from core_architecture.plan.fields import path_steps, path_text
from core_architecture.runtime.positions import shift
from core_architecture.verify.field import ROTATED, ROUGH
from core_architecture.verify.reference.correlator import sources_on
from core_architecture.verify.shrink import shrink
from tests.verify.golden import ENSEMBLE, PION, plan_of, three, two

REST, WHOLE, CUBE = (0, 0, 0), (1, 1, 1, 1), (24, 24, 24, 72)


def lists(values, most=3):
    return st.lists(values, min_size=1, max_size=most, unique=True)


def vectors(values, length=3):
    return st.tuples(*[values] * length)


LATTICES = st.tuples(vectors(st.sampled_from([16, 24, 32]), 4), vectors(st.sampled_from([1, 1, 2]), 4))
BOOSTS = vectors(st.sampled_from([0, 0, 0, 0.5, 1, -1, 2, 3, -3, 4, 5, 6, 12]))
MOMENTA = lists(vectors(st.sampled_from([0, 0, 1, -2])))
LENGTHS = lists(st.integers(1, 15), 5)
LEGS = st.lists(st.tuples(st.integers(0, 7), st.integers(1, 12)), max_size=4)
PATHS = lists(LEGS.map(lambda legs: path_text(tuple(step for step, n in legs for _ in range(n)))), 6)
SOURCES = st.fixed_dictionaries(
    {
        "shape": st.sampled_from(["point", "point", "wall"]),
        "positions": st.fixed_dictionaries({"random": st.integers(1, 3)}),
    }
)
# The search for a seed takes long on a large lattice, so these are not drawn.
SHIFTED = [{"shape": "point", "positions": {"random": n}, "shift_seed": 7} for n in (1, 2, 3)]
SHIFTED += [{"shape": "wall", "shift_seed": 7}]


def shrunk(measurements, lattice):
    real, grid = lattice
    plan, tiny = shrink(plan_of(*measurements), ENSEMBLE.model_copy(update={"dims": real}), grid)
    return plan.measurements, tiny.dims


def mistakes(n):
    """Matrices that drop or negate any components, put them in another order, or put one in another's place."""
    one = np.eye(n, dtype=int)
    found = [np.diag(signs) for signs in itertools.product((1, 0, -1), repeat=n)]
    found += [one[list(order)] for order in itertools.permutations(range(n))]
    for mu, nu in itertools.permutations(range(n), 2):
        found.append(one[[nu if k == mu else k for k in range(n)]])
    return [matrix for matrix in found if (matrix != one).any()]


OF_MOMENTA, OF_SITES = mistakes(3), np.array(mistakes(4))


def classes(values, sides):
    """Without their order, since a plan may sum over them."""
    return sorted((np.array(values) % sides).tolist())


def assert_shows_momenta(momenta, sides):
    right = classes(momenta, sides)
    for matrix in OF_MOMENTA:
        assert classes(momenta @ matrix.T, sides) != right, matrix
    for mu in range(3):
        assert (2 * np.minimum(momenta[:, mu], 0) % sides[mu]).any(), "an absolute value would hide"


def assert_shows_errors(momenta, errors, sides):
    turns = (errors[:, :3] / sides) @ momenta.T
    seen = (abs(np.exp(2j * np.pi * turns) - 1) > 0.01).any(axis=1)
    assert (seen == errors[:, :3].any(axis=1)).all(), errors[~seen]


def assert_same_equalities(real, tiny):
    for a, b in itertools.combinations(range(len(real)), 2):
        assert (real[a] == real[b]) == (tiny[a] == tiny[b])


@settings(max_examples=40, phases=[Phase.explicit, Phase.generate])  # to shrink a failure would take minutes
@given(LATTICES, BOOSTS, st.lists(st.tuples(SOURCES, MOMENTA, MOMENTA), min_size=1, max_size=4))
@example((CUBE, WHOLE), REST, [({}, [(0, 0, 1)], [REST])])
@example((CUBE, (2, 2, 2, 2)), REST, [({}, [(0, 0, 1)], [(0, 0, 1)])])
@example((CUBE, WHOLE), REST, [(x, [(0, 0, 1)], [REST]) for x in SHIFTED])
@example((CUBE, (1, 1, 2, 4)), REST, [(SHIFTED[1], [(0, 0, 1)], [REST])])
def test_sources_momenta_and_transfers(lattice, boost, draws):
    smeared = {"smearing": {"width": 1, "steps": 2, "boost": boost}}
    plan = [
        three(PION, "ubar gt u", 6, None, at_source=x, at_sink=smeared, momenta=p, transfers=q) for x, p, q in draws
    ]
    measurements, dims = shrunk(plan, lattice)
    sides = np.array(dims[:3])
    assert_same_equalities([p for _, p, _ in draws], [m.momenta for m in measurements])
    assert_same_equalities([q for _, _, q in draws], [m.transfers for m in measurements])

    for m, (_, real_p, real_q) in zip(measurements, draws, strict=True):
        p, q = np.array(m.momenta), np.array(m.transfers)
        assert (p.any(), q.any()) == (real_p != [REST], real_q != [REST])
        moving = [momenta for momenta in (p, q) if momenta.any()]
        for momenta in moving:
            assert_shows_momenta(momenta, sides)
        at_source = (p[:, None] - q).reshape(-1, 3)
        if moving:
            assert classes(p, sides) != classes(q, sides)
            assert (at_source % sides).any(axis=0).all(), "a component of p could stand for that of q"

        sites = np.array(sources_on(m.source, dims, ROUGH))
        assert sites.tolist() == np.array(sources_on(m.source, dims, ROTATED)).tolist()
        assert (2 * sites[:, 3] % dims[3]).all()
        if m.source.shape == "wall":
            continue
        for x0 in sites:
            errors = x0 - OF_SITES @ x0
            assert (errors % dims).any(axis=1).all(), "the source would lie on the same site"
            for momenta in [*moving, at_source] if moving else []:
                assert_shows_errors(momenta, np.vstack([errors, x0 - sites]), sides)
        if m.source.shift_seed is not None:
            assert (2 * np.array(shift(m.source.shift_seed, ROUGH, dims)) % dims).all()
            assert all(m.source.positions[0])


@settings(max_examples=25)
@given(st.lists(st.tuples(SOURCES, LENGTHS, LENGTHS), min_size=1, max_size=4))
@example([(x, [6], [1, 2]) for x in SHIFTED])
def test_times(draws):
    plan = [{**three(PION, "ubar gt u", 1, at_source=x, times=times), "t_seq": t_seq} for x, t_seq, times in draws]
    measurements, dims = shrunk(plan, (CUBE, WHOLE))
    extent = dims[3]
    assert_same_equalities([t_seq for _, t_seq, _ in draws], [m.t_seq for m in measurements])
    assert_same_equalities([times for *_, times in draws], [m.times for m in measurements])
    points = [(x, m) for (x, *_), m in zip(draws, measurements, strict=True) if x["shape"] == "point"]
    if len(points) == len(draws):
        assert_same_equalities([x for x, _ in points], [sources_on(m.source, dims, ROUGH) for _, m in points])

    for m in measurements:
        t0 = sources_on(m.source, dims, ROUGH)[0][3]
        for times in map(np.array, (m.t_seq, m.times)):
            assert set(t0 + times >= extent) == {True, False}
            assert (2 * times % extent).all()
            for wrong in (-times, times + t0, times - t0, times + 1, times - 1, np.arange(len(times))):
                assert classes(wrong, extent) != classes(times, extent)
    first = measurements[0]
    assert {sources_on(first.source, dims, ROUGH)[0][3] + t_seq for t_seq in first.t_seq} == {extent - 1, extent}


@settings(max_examples=40)
@given(LATTICES, BOOSTS, BOOSTS)
@example((CUBE, WHOLE), (0, 0, 1), (0, 0, 7))
@example((CUBE, WHOLE), (1, 5, 0), (0, 0, 30))
def test_boosts(lattice, at_source, of_one_quark):
    smearing = {"width": 1, "steps": 2, "boost": at_source, "boosts": {"u": of_one_quark}}
    _, dims = shrunk([two(PION, at_source={"smearing": smearing})], lattice)
    for k, other in itertools.permutations(np.array([at_source, of_one_quark])):
        wrong = [k * signs for signs in itertools.product((1, 0, -1), repeat=3)]
        wrong += [k[order] for order in ([1, 0, 2], [2, 1, 0], [0, 2, 1])]
        for mistake in [*wrong, other, -other]:
            assert ((mistake - k) % dims[:3]).any() == (mistake != k).any()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([1, 1.5, 3, 10]), st.sampled_from([1, 10, 30, 100])), min_size=2, max_size=6))
def test_smearing(real):
    plan = [two(PION, at_sink={"smearing": {"width": width, "steps": steps}}) for width, steps in real]
    tiny = [m.sink.smearing for m in shrunk(plan, (CUBE, WHOLE))[0]]
    assert_same_equalities([width for width, _ in real], [each.width for each in tiny])
    assert_same_equalities([steps for _, steps in real], [each.steps for each in tiny])
    assert all(1 < each.width < 2 and 3 * each.width**2 < 2 * each.steps for each in tiny)


@settings(max_examples=40)
@given(LATTICES, st.lists(PATHS, min_size=1, max_size=3))
@example((CUBE, WHOLE), [["+8z"], ["+7z"], ["+4x", "+8x"]])
def test_paths(lattice, real):
    measurements, dims = shrunk([two(PION, "dbar g5 W u", line={"paths": paths}) for paths in real], lattice)
    assert_same_equalities(real, [m.line.paths for m in measurements])
    for paths, m in zip(real, measurements, strict=True):
        assert len(m.line.paths) >= min(len(paths), 3)
        for long, short in ((paths[0], m.line.paths[0]), (paths[-1], m.line.paths[-1])):
            (steps, lengths), (tiny_steps, tiny) = legs(long), legs(short)
            assert tiny_steps == steps
            assert_same_equalities(lengths, tiny)
            assert all(n > 1 for n, length in zip(tiny, lengths, strict=True) if length > 1)
            if sum(step % 4 == 3 for step in steps) < 3:  # more may have to close in time, and keep their lengths
                assert all(2 * n % dims[step % 4] for step, n in zip(steps, tiny, strict=True))


def legs(path):
    runs = [list(run) for _, run in itertools.groupby(path_steps(path))]
    return [run[0] for run in runs], [len(run) for run in runs]


@settings(max_examples=25)
@given(LATTICES, st.lists(LENGTHS, min_size=4, max_size=4))
@example((CUBE, WHOLE), [[1, 2, 3, 4, 5, 7], [1, 2, 3, 4, 6, 8], [2], [2]])
def test_loops_and_flows(lattice, real):
    loops = [{"kind": "wilson_loop", "R": R, "T": T} for R, T in (real[:2], real[2:])]
    flows = [{"kind": "flow", "step": 0.01, "steps": 20, "at": at} for at in real]
    (a, b, *flows), dims = shrunk(loops + flows, lattice)
    for tiny in ([a.R, a.T, b.R, b.T], [flow.at for flow in flows]):
        assert_same_equalities(real, [set(lengths) for lengths in tiny])
        for long, short in zip(real, tiny, strict=True):
            assert (long == sorted(long)) == (short == sorted(short))
            assert min(short) > 1, "a length could stand for its place in the list"
            assert (2 * np.array(short)[:, None] % dims).any(axis=0).all()
