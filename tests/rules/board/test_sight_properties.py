"""Sight on any board: against the plain version, both ways, in a mirror, and with one more wall."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plain_sight import PlainSight
from benchmarks.sight import dungeon, pillars
from rules.board.sight import fan
from rules.board.sight.cover import board_cover
from rules.board.sight.plane import Figure
from rules.board.sight.seeing import Sight, SightLimit, bits_of, cells_in, sight_of
from rules.board.terrain import SKY, terrain_of
from rules.field import Board, Patch, ThinWall

WIDTH, HEIGHT = 7, 6  # an odd width, so that hexes mirror
CELLS = st.tuples(st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1))
CLOUDS = st.frozensets(CELLS | st.builds(lambda cell, z: (*cell, z), CELLS, st.integers(0, 3)), max_size=6)
LIMITS = st.none() | st.builds(SightLimit, st.integers(0, 5), st.just(lambda x, y, z: np.maximum(np.maximum(x, y), z)))
# Borders, centres and sight points, so that lines often just touch.
FRACTIONS = st.sampled_from([0.5, 0.5, 0.5, 0, 0.45, -0.45, 0.3, 0.123])
POINTS = st.builds(lambda cell, dx, dy: (cell[0] + dx, cell[1] + dy), CELLS, FRACTIONS, FRACTIONS)
KINDS = st.sampled_from(
    [{}] * 4 + [{"kind": "window"}, {"kind": "low wall"}, {"door": 1}, {"door": 1, "closed": False}]
)
WALLS = st.builds(lambda start, end, kind: ThinWall(start, end, **kind), POINTS, POINTS, KINDS)
PATCHES = st.builds(
    lambda kind, cell, dx, dy, height: Patch(kind, cell, (cell[0] + dx, cell[1] + dy), height),
    st.sampled_from(["wall", "wall", "pit", "water"]),
    CELLS,
    st.integers(0, 1),
    st.integers(0, 2),
    st.none() | st.integers(1, 3),
)
BOARDS = st.builds(
    Board,
    st.sampled_from(["square", "hex"]),
    st.just(WIDTH),
    st.just(HEIGHT),
    st.just(20),
    st.lists(PATCHES, max_size=4).map(tuple),
    st.lists(WALLS, max_size=5).map(tuple),
    st.none() | st.integers(1, 3),
)
some = settings(max_examples=120, deadline=None)


@st.composite
def figures(draw, board):
    x, y = draw(CELLS)
    space = draw(st.sampled_from([1, 1, 2])) if board.grid == "square" else 1
    x, y = min(x, WIDTH - space), min(y, HEIGHT - space)
    ground = int(terrain_of(board, 1).bed[y : y + space, x : x + space].max())
    return Figure((x, y), (0 if ground == SKY else ground) + draw(st.sampled_from([0, 0, 1, 3])), space, space)


def uncached(board, clouds=frozenset()):
    return Sight(board, terrain_of(board, 1), clouds)


@some
@given(BOARDS, CLOUDS, LIMITS, st.sampled_from([20, 100_000]), st.data())
def test_the_field_of_view_is_the_plain_one(board, clouds, limit, pairs_at_once, data):
    viewer = data.draw(figures(board))
    with patch.multiple(fan, _FEW_PAIRS=0, _PAIRS_AT_ONCE=pairs_at_once):
        seen = uncached(board, clouds).cells_seen(viewer, limit)
    assert set(cells_in(seen, WIDTH)) == PlainSight(board, clouds).cells_seen(viewer, limit)


@some
@given(BOARDS, CLOUDS, st.data())
def test_every_line_is_judged_as_the_plain_version_judges_it(board, clouds, data):
    plain, lines = PlainSight(board, clouds), uncached(board, clouds).lines
    eyes = plain.points(data.draw(figures(board)))
    points = [point for _ in range(5) for point in plain.points(data.draw(figures(board)))]
    expected = [[not plain.clear(eye, point) for point in points] for eye in eyes]
    for few in (0, 10**9):
        with patch.object(fan, "_FEW_PAIRS", few):
            assert (
                lines.blocked(*(np.array(each, int).reshape(-1, 3).T for each in (eyes, points))).tolist() == expected
            )


@some
@given(BOARDS, CLOUDS, LIMITS, st.data())
def test_sight_is_the_same_in_both_directions(board, clouds, limit, data):
    one, other = data.draw(figures(board)), data.draw(figures(board))
    sight, expected = uncached(board, clouds), PlainSight(board, clouds).sees(one, other, limit)
    assert sight.sees(one, other, limit) == sight.sees(other, one, limit) == expected
    for figure in (one, other):
        sight.cells_seen(figure, limit)
    assert sight.sees(one, other, limit) == sight.sees(other, one, limit) == expected


def across_a_centre(board):
    """Such a cell belongs to the east side in the mirror too, as it does for movement."""
    plain = PlainSight(board)
    return not all(plain.clear(spot, spot, walls_only=True) for spot in ((*plain.at(cell), 0) for cell in plain.cells))


@some
@given(BOARDS.filter(lambda board: not across_a_centre(board)), st.data())
def test_a_mirrored_board_gives_mirrored_answers(board, data):
    def flip(point, space=1):
        return WIDTH - space - point[0], point[1]

    mirror = replace(
        board,
        terrain=tuple(
            replace(each, first=flip((each.last[0], each.first[1])), last=flip((each.first[0], each.last[1])))
            for each in board.terrain
        ),
        thin_walls=tuple(replace(wall, start=flip(wall.start), end=flip(wall.end)) for wall in board.thin_walls),
    )
    pair = data.draw(figures(board)), data.draw(figures(board))
    twins = [figure._replace(cell=flip(figure.cell, figure.space)) for figure in pair]
    here, there = sight_of(board, 1), sight_of(mirror, 1)
    assert bits_of(map(flip, cells_in(here.cells_seen(pair[0]), WIDTH)), WIDTH) == there.cells_seen(twins[0])
    assert board_cover(here, *pair, "corners") == board_cover(there, *twins, "corners")


@some
@given(BOARDS, WALLS, CELLS, st.data())
def test_adding_a_wall_never_shows_more(board, wall, cell, data):
    """A wall across a cell gives that cell a new sight point, its centre, so such cells are left out."""
    viewer, before = data.draw(figures(board)), sight_of(board, 1)
    solid = sight_of(replace(board, terrain=(*board.terrain, Patch("wall", cell, cell))), 1)
    assert not solid.cells_seen(viewer) & ~before.cells_seen(viewer)
    walled = replace(board, thin_walls=(*board.thin_walls, wall))
    old, new = PlainSight(board), PlainSight(walled)
    if set(new.points(viewer)) <= set(old.points(viewer)):
        for more in cells_in(sight_of(walled, 1).cells_seen(viewer) & ~before.cells_seen(viewer), WIDTH):
            assert set(new.points(before.standing_on(more))) - set(old.points(before.standing_on(more)))


@some
@given(BOARDS, LIMITS, st.lists(st.integers(0, 2 ** (WIDTH * HEIGHT) - 1), max_size=3), st.data())
def test_asking_about_some_cells_gives_those_of_the_whole(board, limit, skips, data):
    viewer, sight = data.draw(figures(board)), uncached(board)
    whole = uncached(board).cells_seen(viewer, limit)
    for skip in (*skips, 0):
        assert sight.cells_seen(viewer, limit, skip=skip) == whole & ~skip


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize(
    ("board", "level"),
    [(dungeon(), 0), (pillars(), 0), (replace(dungeon(), wall_height=2), 5)],
    ids=["rooms", "open", "air"],
)
def test_no_far_cell_is_passed_over(board, level, grid):
    """On a large board whole cells are ruled out at a glance. Here each line is tried against each face instead."""
    sight = uncached(replace(board, grid=grid, height=24))
    for viewer in (Figure((x, y), level) for x, y in ((2, 3), (31, 12), (57, 20))):
        seen = sight.cells_seen(viewer)
        cells = np.flatnonzero(sight.lines.ground.ravel() == 0)
        eyes, points = sight.lines.sight_points(viewer)[:, :, 0], sight.lines.points.of(cells, np.array(1))
        with patch.object(fan, "_FEW_PAIRS", 10**9):
            clear = [not sight.lines.blocked(eyes, points[:, :, index]).all() for index in range(len(cells))]
        assert seen == sum(1 << cell for cell in cells[clear].tolist())


@some
@given(BOARDS, CLOUDS, st.data())
def test_a_party_sees_whoever_one_of_its_members_sees(board, clouds, data):
    party = data.draw(st.lists(st.tuples(figures(board), LIMITS), max_size=3))
    targets = data.draw(st.lists(figures(board), max_size=5))
    alone, together = uncached(board, clouds), uncached(board, clouds)
    for some_of_them in targets[:2], targets:  # the second time, some answers have been kept
        expected = {each for each in some_of_them if any(alone.sees(eye, each, limit) for eye, limit in party)}
        assert together.seen_by_any(party, some_of_them) == expected
