import pytest

from rules.board import areas, cells
from rules.board.standing import require_board_state
from tests.rules.board.conftest import Dungeon


def drawn(area):
    return " ".join("".join("#" if cells.has(area, (x, y)) else "." for x in range(5)) for y in range(5))


@pytest.mark.parametrize(
    ("shape", "origin", "end", "picture"),
    [
        ("circle", (2, 2), (4, 2), "..#.. .###. ##### .###. ..#.."),
        ("cone", (0, 2), (3, 2), "..#.. .##.. .###. .##.. ..#.."),
        ("cone", (0, 0), (2, 2), ".###. ###.. ###.. #.... ....."),
        ("line", (0, 0), (3, 3), "..... .#... ..#.. ...#. ....."),
        ("line", (4, 0), (0, 1), "..##. ###.. ..... ..... ....."),
        ("line", (2, 2), (2, 2), "..... ..... ..... ..... ....."),
    ],
)
def test_the_shapes(shape, origin, end, picture):
    assert drawn(areas.on_open_ground(shape, origin, end, 3)) == picture


@pytest.mark.parametrize("shape", ["circle", "cone", "line"])
def test_an_area_stops_at_walls_and_not_at_windows(shape):
    state = require_board_state(Dungeon(windows=[[3, 0, 3, 10]]).play())
    for knows_all in (True, False):
        area = areas.covered(state, shape, (1, 4), (9, 4), knows_all)
        assert max(x for x, _ in cells.listed(area)) == 4


def test_a_players_area_tells_nothing_of_walls_that_the_party_has_not_seen():
    plain, walled = (
        require_board_state(Dungeon(walls=[[5, 0, 5, 10], *more]).play()) for more in ([], [[12, 0, 12, 10]])
    )
    for knows_all in (True, False):
        one, other = (areas.covered(state, "circle", (9, 4), (15, 4), knows_all) for state in (plain, walled))
        assert (one != other) is knows_all
