import pytest
from pydantic import ValidationError

from rules.games.infinity.economy import ledger
from tests.rules.table import refused


def balance(film, character):
    return str(ledger.balance(film[character].sheet))


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("2000 10XP", "2000+10XP"),
        ("2,000 10XP", "2000+10XP"),
        ("10 xp 2000", "2000+10XP"),
        ("DD 4600 分 10 XP", "DD+4600+10XP"),
        ("Ｄ ＋ ８００", "D+800"),
        ("+A8000", "A+8000"),
        ("(7D)+1", "(7D)+1"),
    ],
)
def test_an_award_is_read_part_by_part(film, typed, held):
    hero = film.person()
    film.do("award", hero, amount=typed)
    assert balance(film, hero) == held


@pytest.mark.parametrize("typed", ["2 000", "2000 10", "XP", "500-10XP", "D++5", "-", "", "12345678"])
def test_what_could_be_misread_is_refused(film, typed):
    with pytest.raises(ValidationError):
        film.do("award", film.person(), amount=typed)


def test_an_award_is_previewed_by_kind(film):
    preview = film.preview("award", film.person(), amount="2000 10XP")
    assert [(step.label.en, step.shows) for step in preview.steps] == [("Points", "+2,000"), ("XP", "+10")]


def test_the_gm_takes_away_no_more_than_there_is(film):
    hero = film.person(sheet={"points": 800, "xp": 5, "plots": {"D": 2}})
    film.do("award", hero, amount="-D+500 -1XP")
    assert (balance(film, hero), film.codes) == ("D+300+4XP", ["docked"])
    with refused("cannot_take"):
        film.do("award", hero, amount="−301")


@pytest.mark.parametrize(("level", "prices"), [(2, "3 3 3"), (3, "1 3 3"), (5, "1 1 3")])
def test_skill_levels_three_and_four_each_allow_a_cheap_specialty(film, level, prices):
    hero = film.person(skills={"brawl": level}, sheet={"xp": 9})
    paid = [film.do("buy_specialty", hero, name=name, skill="brawl")["price"] for name in "拳腳掌"]
    assert paid == [f"{price}XP" for price in prices.split()]


def test_a_team_feat_costs_six_times_its_level(film):
    hero = film.person(sheet={"xp": 18})
    assert film.do("buy_feat", hero, name="默契", team=True)["price"] == "6XP"
    assert film.do("buy_feat", hero, name="默契")["price"] == "12XP"


@pytest.mark.parametrize(("command", "fields"), [("buy_attribute", {"attribute": "strength"}), ("repair", {})])
def test_a_preview_labels_what_is_held_and_the_price_apart(film, command, fields):
    preview = film.preview(command, film.person("1A", sheet={"points": 500}), **fields)
    assert (preview.steps[-1].label.hant, preview.steps[-1].shows) == ("目前持有", "500")
    assert (preview.caption.hant[-2:], preview.result) == ("價格", "200")
