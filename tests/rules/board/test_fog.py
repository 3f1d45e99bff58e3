import pytest

from rules.board import cells
from rules.characters import Viewer
from tests.rules.board.conftest import ROOM, Field
from tests.rules.table import JUN, MEI, refused


def has(runs, cell):
    return any(y == cell[1] and first <= cell[0] <= last for y, first, last in runs)


def test_the_party_and_the_screen_share_one_view(field):
    field.lay([4, 4], [9, 4], **ROOM)
    assert field.board(JUN) == field.board(Viewer(None)) == field.board(MEI).model_copy(update={"reach": ()})
    assert list(field.board(JUN).tokens) == [field.me]


def test_what_was_seen_is_remembered_without_its_tokens_until_the_gm_brings_the_fog_back(field):
    field.lay([4, 4], [9, 4], **ROOM)
    field.do("door", door=0)
    assert field.board(MEI).tokens[field.foe] == (9, 4)
    field.do("door", door=0, open=False)
    board = field.board(MEI)
    assert (has(board.known, (9, 4)), has(board.in_sight, (9, 4)), list(board.tokens)) == (True, False, [field.me])
    field.do("forget")
    assert not has(field.board(MEI).known, (9, 4))


def test_what_is_seen_on_the_way_is_remembered(field):
    field.lay([4, 0], [29, 9], **ROOM | {"doors": [{"line": [5, 4, 5, 5], "open": True}]})
    assert not has(field.board(MEI).known, (20, 4))
    field.move(4, 8)
    assert has(field.board(MEI).known, (20, 4))


@pytest.mark.parametrize("secret", [True, False])
def test_a_room_that_a_token_is_taken_from_is_remembered_only_if_the_players_were_shown_it(field, secret):
    hero = field.hero(MEI)
    field.encounter = field.do("create_encounter", name="夜襲", secret=secret, with_party=True)["encounter"]
    field.do("set_board", width=30, height=10, **ROOM)
    for cell in ([9, 4], [0, 0]):
        field.do("put", hero, cell=cell)
    assert has(field.board(MEI).known, (9, 4)) != secret


def test_painted_fog_hides_what_is_in_plain_sight_and_wiping_it_shows_the_ground_alone(field):
    field.lay([0, 0], [3, 0], **ROOM)
    field.do("paint", layer="fog", cell=[2, 0], to=[4, 9])
    assert list(field.board(MEI).tokens) == [field.me]
    with refused("no_sight"):
        field.do("attack", field.me, by=MEI, target=field.foe, weapon=field.gun(field.me))
    field.do("put", field.foe, cell=[9, 4])
    field.do("paint", layer="fog", cell=[9, 4], on=False)
    board = field.board(MEI)
    assert (has(board.known, (9, 4)), list(board.tokens)) == (True, [field.me])


@pytest.mark.parametrize("fog", [True, False])
def test_a_shut_secret_door_is_plain_wall(fog):
    plain, secret = Field(), Field()
    plain.lay([4, 4], [9, 4], walls=[[5, 0, 5, 10]], fog=fog)
    secret.lay([4, 4], [9, 4], **ROOM | {"doors": [{"line": [5, 4, 5, 5], "secret": True}], "fog": fog})
    assert secret.board(MEI).model_dump(exclude={"tokens"}) == plain.board(MEI).model_dump(exclude={"tokens"})
    with refused("no_such_door"):
        secret.do("door", secret.me, by=MEI, line=[5, 4, 5, 5])
    secret.do("door", door=0)
    assert [door.open for door in secret.board(MEI).doors] == [True]


def test_a_wall_is_cut_off_where_the_known_cells_end(field):
    field.lay([4, 4], [9, 4], walls=[[5, 0, 5, 10], [2, 7, 20, 7]], fog=True)
    assert max(x for wall in field.board(MEI).walls for x in wall[::2]) == 5


def test_a_foes_steps_are_told_only_as_far_as_they_are_seen(field):
    field.lay([4, 4], [6, 0], **ROOM | {"doors": [{"line": [5, 4, 5, 5], "open": True}]})
    field.end_turns(field.me)
    for cell, told in (([7, 0], []), ([7, 4], ["x moves"]), ([8, 4], ["x moves 1 m"])):
        field.do("move", field.foe, to=cell)
        assert field.sentences(MEI) == told


def test_a_board_is_reused_as_it_was_before_the_fight(field):
    field.lay([4, 4], [9, 4], **ROOM)
    field.do("door", door=0)
    field.move(6, 4)
    field.do("finish")
    field.do("close")
    field.encounter = field.do("reuse")["encounter"]
    board = field.board()
    assert (sorted(board.tokens.values()), board.doors[0].open) == ([(4, 4), (9, 4)], False)
    assert sum(last - first + 1 for _, first, last in board.known) == cells.block(0, 0, 4, 9).bit_count()


def test_a_foe_under_painted_fog_offers_no_parting_blow(field):
    field.lay([4, 4], [5, 4])
    field.do("paint", layer="fog", cell=[5, 0], to=[20, 9])
    field.end_turns(field.me)
    field.do("move", field.foe, to=[9, 4])
    assert field.offers == []


def test_a_forced_move_out_of_sight_tells_players_nothing(field):
    field.lay([4, 4], [9, 4], **ROOM)
    field.do("move", field.foe, to=[12, 4], force=True)
    assert (field.codes, field.sentences(MEI)) == (["overridden", "walked"], [])


def test_a_door_behind_a_wall_is_not_known(field):
    field.lay([4, 4], [9, 4], walls=[[4.9, 0, 4.9, 10]], doors=[{"line": [5, 4, 5, 5]}], fog=True)
    assert field.board(MEI).doors == ()


def test_the_party_remembers_what_one_who_has_left_saw(field):
    field.lay([4, 4], [9, 4], **ROOM)
    known = field.board(MEI).known
    field.do("leave", field.me)
    assert (field.board(MEI).known, field.board(MEI).in_sight) == (known, ())
