"""Each way of flooding, held to the sweep, which the conformance suite holds to brute force."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plain import outset_of
from benchmarks.search import Case, flier
from rules.field import Patch
from rules.search.sweeping.bitboards import whole
from rules.search.sweeping.bounds import move_box
from rules.search.sweeping.flooding import flood as flooding
from rules.search.sweeping.flooding.dominance import dominated
from rules.search.sweeping.flooding.gates import Aligned
from rules.search.sweeping.flooding.network import network_of
from rules.search.sweeping.moves import MoveSearch
from rules.search.sweeping.sweep import Sweep
from rules.systems import SYSTEMS
from tests.rules.conformance.battles import recipes

WAYS = {"dense": {"_FEW_HELMS": 400}, "sparse": {"_FEW_HELMS": 0}}


def move_of(system, field, piece, lasting=False):
    outset = outset_of(system, field, piece)
    return MoveSearch.first(outset, move_box(outset), lasting=lasting)


def as_reach_does(node):
    return node.facing, node.ending, node.risky


KEYS = st.sampled_from([as_reach_does, lambda node: node, lambda node: node.carry, lambda node: True])


def ways_that_agree(move, key=as_reach_does):
    """Floods the move and sweeps it. If each key has the same positions, the ways of flooding that ran to the end."""
    swept, flooded = {}, {}
    for seeds in move.seeds:
        sweep = Sweep(move.arena, seeds, risky=True)
        list(sweep)
        for node, places in sweep.seen.items():
            swept[key(node)] = swept.get(key(node), 0) | whole(places)
    with patch.object(flooding, "_joined", wraps=flooding._joined) as joined:
        for kind, unpack in flooding.flood(move.arena, move.seeds, key, risky=True):
            flooded[kind] = flooded.get(kind, 0) | move.arena.frame.pack(unpack())
    assert flooded == swept
    return ["dense" if call.args[1].outer == flooding.LEVELS else "sparse" for call in joined.call_args_list]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["vehicles", "cubes"])
@settings(max_examples=10)
@given(data=st.data())
def test_a_flood_of_a_small_battle_meets_what_a_sweep_does(name, way, data):
    field, piece = data.draw(recipes(SYSTEMS[name], pace=6, side=8)).build()
    with patch.multiple(flooding, _LEAST_WORK=0, **WAYS[way]):
        ways_that_agree(move_of(SYSTEMS[name], field, piece, lasting=data.draw(st.booleans())), data.draw(KEYS))


def cluttered(case):
    """With low walls as well as high ones, and an enemy in the air ahead."""
    system, field, piece = case.build()
    (x, y), altitude = piece.pose.cell, piece.pose.altitude
    low = (
        Patch("wall", (x + 2, y - 6), (x + 2, y), altitude),
        Patch("wall", (x - 4, y - 2), (x, y - 2), altitude // 2),
    )
    enemy = replace(piece, id="other", side="red", pose=replace(piece.pose, cell=(x + 1, y - 2)))
    board = replace(field.board, terrain=field.board.terrain + low)
    return system, replace(field, board=board, pieces=(piece, enemy)), piece


@pytest.mark.parametrize(
    ("case", "way"),
    [
        (flier(60, "perfect"), "dense"),
        (flier(60, "good"), "dense"),
        (flier(60, "good")._replace(facing="N", side=24), "dense"),
        (flier(60, "average"), "sparse"),
        (flier(60, "average")._replace(facing="N", side=24), "sparse"),
        (flier(80, "clumsy"), "sparse"),
        (Case("cubes", "speed=14 maneuver=average"), "dense"),
    ],
    ids=lambda each: getattr(each, "stats", each),
)
def test_a_long_flight_among_obstacles_is_flooded_to_the_same_positions(monkeypatch, case, way):
    monkeypatch.setattr(flooding, "_LEAST_WORK", 0)
    monkeypatch.setattr("rules.search.sweeping.flooding.sparse._BATCH", 1_000)
    assert ways_that_agree(move_of(*cluttered(case))) == [way]


@pytest.mark.parametrize("cell", [(20, 20), (1, 38), (37, 2)])
@pytest.mark.parametrize("case", [flier(80, "good"), Case("cubes", "speed=14 maneuver=hover")], ids=["feet", "cubes"])
def test_a_flood_that_begins_in_a_narrower_box_meets_the_same_positions(monkeypatch, case, cell):
    monkeypatch.setattr(flooding, "_LEAST_WORK", 0)
    monkeypatch.setattr("rules.search.sweeping.flooding.stages._LEAST_SIZE", 0)
    system, field, piece = case._replace(side=40).build()
    open_ground = tuple(wall for wall in field.board.terrain if wall != Patch("wall", cell, cell))
    field = replace(field, board=replace(field.board, terrain=open_ground))
    move = move_of(system, field, replace(piece, pose=replace(piece.pose, cell=cell)))
    with patch.object(Aligned, "widen", autospec=True, side_effect=Aligned.widen) as widen:
        assert ways_that_agree(move) == ["dense"]
    assert widen.called


@pytest.mark.parametrize(("most_bytes", "ways"), [(10**8, ["dense"]), (1, [])])
def test_a_crowded_flood_is_begun_again_in_a_way_that_fits(monkeypatch, most_bytes, ways):
    monkeypatch.setattr("rules.search.sweeping.flooding.sparse._MOST_STATES", 500)
    monkeypatch.setattr(flooding, "_MOST_BYTES", most_bytes)
    assert ways_that_agree(move_of(*cluttered(flier(60, "average")))) == ways


def test_a_flier_that_has_just_turned_need_not_go_up_or_down_since_it_could_have_before():
    [seeds] = move_of(*flier(60, "good").build()).seeds
    network = network_of(tuple(seeds.places), seeds.budget, False)
    upright = [link for link in network.links if link.stride.kind[0] is False and link.stride.legs]
    assert {network.nodes[link.source].helm.run for link in upright} == {5, 10}


def test_a_longer_run_dominates_a_shorter_but_a_short_diagonal_to_come_does_not_dominate_a_long_one():
    """A dive and then a climb cost 5 + 40 with the short diagonal first, and 10 + 20 with the long one."""
    [seeds] = move_of(*flier(60, "good").build()).seeds
    nodes = network_of(tuple(seeds.places), seeds.budget, False).nodes
    below = dominated(nodes, [node.facing for node in nodes])
    pairs = [(better.helm, nodes[each].helm) for better, lesser in zip(nodes, below, strict=True) for each in lesser]
    assert all(better.odd == worse.odd for better, worse in pairs)
    runs = {(better.run, worse.run) for better, worse in pairs if not (worse.reversing or worse.odd or better == worse)}
    assert runs == {(10, 5), (10, 0), (5, 0)}


def test_a_flood_joins_helms_by_their_key_and_drops_those_with_none():
    move = move_of(*flier(60, "good")._replace(walls=0).build())
    [(key, unpack)] = flooding.flood(move.arena, move.seeds, lambda node: node.facing == "N" or None)
    levels = np.flatnonzero(unpack().any(axis=(1, 2)))
    assert (key, len(levels)) == (True, 24 + 1 + 6)  # 60 ft goes 120 ft down, or 30 ft up
