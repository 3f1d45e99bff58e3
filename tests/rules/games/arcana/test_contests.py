import pytest

from rules.characters import GM
from rules.games.arcana.state import Commitment, change_side
from tests.rules.games.arcana.conftest import CardTable
from tests.rules.table import JUN, MEI, refused


def offered(cards):
    sides = {name: cards.seen_by(viewer).contest.sides for name, viewer in {"mei": MEI, "jun": JUN, "gm": GM}.items()}
    return {name for name, both in sides.items() if any(side.may_trigger for side in both)}


@pytest.mark.parametrize(
    ("play", "code"),
    [
        ({"main": "swords-1 swords-2 swords-3"}, "too_many_main"),
        ({"main": "wands-apocrypha"}, "apocrypha_unplayable"),
        ({"main": "cups-1"}, "not_in_main"),
        ({"reserve": "cups-1 cups-2"}, "too_many_reserve"),
        ({"main": "swords-1", "spend": "wands-apocrypha"}, "spend_needs_overdraw"),
        ({"reserve": "cups-1", "spend": "swords-1"}, "spend_needs_overdraw"),
    ],
)
def test_an_illegal_play_is_refused_with_its_reason(cards, play, code):
    cards.deal(cards.a, "swords-1 swords-2 swords-3 wands-apocrypha", "cups-1 cups-2")
    cards.duel()
    with refused(code):
        cards.lay(cards.a, **play, by=MEI)


def test_an_overdraw_costs_strain_even_in_victory_and_all_played_cards_are_discarded(cards):
    cards.deal(cards.a, "swords-1 swords-2", "cups-9")
    cards.duel(passive={"values": [9]})
    with refused("draw_in_contest"):
        cards.do("draw", cards.a)
    with refused("yet_to_play"):
        cards.do("resolve")
    cards.lay(cards.a, "swords-1", "cups-9")
    assert cards.do("resolve") == {"winner": "active", "critical": False}
    assert (cards[cards.a].sheet.strain, cards.hand(cards.a).cards) == (1, ("swords-2",))
    assert [each.value for each in cards.seen_by(JUN).last.active.values] == [10, 2]


def test_giving_up_an_apocrypha_fails_even_with_a_gospel_and_doubles_the_strain(cards):
    cards.deal(cards.a, "wands-apocrypha", "cups-gospel")
    cards.duel(passive={"values": [1]})
    cards.lay(cards.a, "", "cups-gospel", spend="wands-apocrypha")
    assert cards.seen_by(JUN).contest.active.spend is None
    assert cards.do("resolve") == {"winner": "passive", "critical": False}
    assert (cards[cards.a].sheet.strain, cards.hand(cards.a).cards) == (2, ())


def test_between_players_the_right_to_trigger_is_the_opponents_alone(cards):
    cards.deal(cards.a, "swords-apocrypha")
    cards.duel("swords")
    assert offered(cards) == {"jun"}
    for viewer in (MEI, GM):
        with refused("not_your_trigger"):
            cards.do("trigger", by=viewer, card="swords-apocrypha")
    cards.do("trigger", card="swords-apocrypha", force=True)
    assert cards.codes == ["overridden", "triggered"]


@pytest.mark.parametrize(
    ("holder", "house_rules", "who"),
    [("a", {}, {"gm"}), ("npc", {}, {"gm", "mei"}), ("npc", {"players_trigger_npcs": False}, {"gm"})],
)
def test_against_an_npc_the_right_is_the_gms_and_the_npcs_own_is_the_players_too(holder, house_rules, who):
    cards = CardTable(**house_rules)
    cards.npc = cards.make({}, npc=True)
    cards.deal(getattr(cards, holder), "swords-apocrypha")
    cards.duel("swords", passive={"character": cards.npc, "skill": "melee"})
    assert offered(cards) == who


def test_with_no_suits_no_apocrypha_fits(cards):
    cards.deal(cards.a, "swords-apocrypha")
    cards.duel()
    assert offered(cards) == set()
    with refused("wrong_suit"):
        cards.do("trigger", by=JUN, card="swords-apocrypha")


def test_a_gospel_lifts_a_triggered_failure_unless_it_has_been_played(cards):
    cards.deal(cards.a, "swords-apocrypha wands-gospel", "coins-gospel")
    cards.duel("swords", passive={"values": [20]})
    cards.lay(cards.a, "wands-gospel")
    cards.do("trigger", card="swords-apocrypha")
    assert [cards.seen_by(each).contest.active.may_answer for each in (MEI, GM, JUN)] == [True, True, False]
    with refused("card_at_stake"):
        cards.do("redeem", cards.a, MEI, gospel="wands-gospel", apocrypha="swords-apocrypha")
    cards.do("redeem", cards.a, MEI, gospel="coins-gospel", apocrypha="swords-apocrypha")
    assert cards.do("resolve") == {"winner": "active", "critical": True}


def test_the_gms_drawn_cards_are_secret_and_return_to_the_deck_when_the_contest_is_called_off(cards):
    cards.duel(passive={"draw": 2, "bonus": 3})
    assert (cards.seen_by(MEI).contest.passive.cards, cards.seen_by(MEI).deck) == ((None, None), 62)
    assert None not in cards.seen_by(GM).contest.passive.cards
    cards.do("cancel_contest")
    assert cards.seen_by(MEI).deck == 64


def test_a_closed_npcs_values_are_not_shown(cards):
    npc = cards.make({"skills": {"melee": 4}}, npc=True)
    cards.deal(npc, "cups-5")
    cards.duel(passive={"character": npc, "skill": "melee"})
    cards.lay(cards.a)
    cards.lay(npc, "cups-5")
    cards.do("resolve")
    assert [cards.seen_by(each).last.passive.values[0].value for each in (MEI, GM)] == [None, 9]


def test_a_field_has_its_own_level_and_effects_reach_it(cards):
    row = cards.do("add_row", cards.a, rows="fields", values={"name": "史", "skill": "academics", "level": 3})["row"]
    cards.do("add_effect", cards.a, name="x", adjust={"reason": 9}, modifiers={"all": -1})
    cards.do("contest", active={"character": cards.a, "skill": row}, passive={"values": "１０ 7"})
    able = cards.seen_by(MEI).hands[cards.a].may.play
    assert (able.name.en, able.bonus, able.main, able.reserve) == ("Academics (史)", 2, 5, 2)


def test_an_unanswered_apocrypha_of_the_right_suit_is_a_critical_failure_and_is_discarded(cards):
    cards.deal(cards.a, "swords-14 swords-apocrypha cups-apocrypha")
    cards.duel("swords", passive={"values": [1]})
    cards.lay(cards.a, "swords-14")
    with refused("wrong_suit"):
        cards.do("trigger", card="cups-apocrypha")
    cards.do("trigger", card="swords-apocrypha")
    assert cards.do("resolve") == {"winner": "passive", "critical": True}
    assert cards.hand(cards.a).cards == ("cups-apocrypha",)


@pytest.mark.parametrize(
    ("command", "fields"),
    [("edit", {"sheet": {"skills": {"melee": 9}}}), ("add_effect", {"name": "rage", "modifiers": {"all": 9}})],
)
def test_values_are_fixed_when_the_cards_are_laid(cards, command, fields):
    cards.deal(cards.a, "cups-3")
    cards.deal(cards.b, "coins-9")
    cards.duel()
    cards.lay(cards.a, "cups-3")
    cards.lay(cards.b, "coins-9")
    cards.do(command, cards.a, by=MEI, **fields)
    assert cards.do("resolve")["winner"] == "passive"
    assert [shown.value for shown in cards.seen_by(MEI).last.active.values] == [4]


def test_cards_stored_without_their_bonus_take_it_from_the_sheet(cards):
    cards.deal(cards.a, "cups-3")
    cards.duel(passive={"values": [3]})
    play = cards.play()
    change_side(play, cards.a, played=Commitment(main=("cups-3",)))
    cards.world = play.world
    assert cards.do("resolve")["winner"] == "active"


def test_nobody_is_archived_out_of_an_open_contest(cards):
    cards.duel()
    with refused("archive_in_contest"):
        cards.do("archive", cards.b, by=JUN)
    cards.do("cancel_contest")
    cards.do("archive", cards.b, by=JUN)
    assert cards[cards.b].archived


def test_a_skill_by_field_shows_the_level_that_a_contest_will_use(cards):
    joinery = {"name": "木工", "skill": "crafts", "level": 2}
    row = cards.do("add_row", cards.a, rows="fields", values=joinery)["row"]
    cards.do("add_effect", cards.a, name="tools", adjust={"crafts": 1})
    offered = {skill.id: skill.name for group in cards.seen_by(GM).setup.skills for skill in group.skills}
    assert offered[row].hant == "工藝（木工） 3 級"
    assert cards.game.sheet.page(cards[cards.a], cards.ruleset).field_levels == {row: 3}
