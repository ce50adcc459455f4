from types import SimpleNamespace

from rules.answers import Spot
from rules.reaches import Combined, OneEnding
from rules.systems.zones.orders.courses import ZoneReach

A1, B1 = (0, 0), (1, 0)


def at_a_risk(cells):
    return SimpleNamespace(cells=lambda risky, altitude: cells if risky else {}, spots=tuple)


def test_an_ending_that_one_part_reaches_safely_is_not_risky():
    reach = Combined((at_a_risk({A1: {"N": [1, 2]}, B1: {"E": [0]}}), OneEnding(A1, "N", 1), OneEnding(B1, "any", 0)))
    assert reach.cells(risky=True) == {A1: {"N": (2,)}}
    assert (reach.count(), reach.count(risky=True)) == (2, 1)


def test_any_facing_stands_alone_at_its_altitude():
    reach = Combined((OneEnding(A1, "N", 0), OneEnding(A1, "any", 0), OneEnding(A1, "N", 3), OneEnding(A1, "N", 3)))
    assert reach.as_json() == {"A1": {"any": [0], "N": [3]}}
    assert reach.cells(altitude=0) == {A1: {"any": (0,)}}
    risky = Combined((at_a_risk({A1: {"N": [1]}}), at_a_risk({A1: {"any": [1]}})))
    assert risky.cells(risky=True) == {A1: {"any": (1,)}}


def test_a_place_in_a_zone_takes_the_fewest_moves_of_any_part():
    reach = Combined(tuple(ZoneReach((Spot("Yard", (1, 1), moves),)) for moves in (2, 1, 3)))
    assert (reach.as_json(), reach.count()) == ({"Yard": 1}, 1)
