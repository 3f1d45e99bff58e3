"""A link never tells a player the name of a secret."""

import pytest

from tests.campaigns.journal.test_journal import write
from tests.campaigns.journal.test_journal_secrets import show
from tests.campaigns.journal.test_secret_marks import everything_read_by
from tests.cast import at


@pytest.mark.parametrize(
    "link",
    [
        "[[BUTLER]]",
        "![[BUTLER]]",
        "[[folder/BUTLER#Heading]]",
        "[[BUTLER|]]",
        "[[BUTLER| ]]",
        "[[BUTLER｜a man]]",
        "[[BUTLER|two\nlines]]",
        "[[BUTLER|a [tall] man]]",
        "[[BUTLER|a man [tall]]]",
        "[[BUTLER|a [tall man]]",
        "[[BUTLER|a tall] man]]",
        pytest.param(f"[[BUTLER|{'long ' * 50}]]", id="long label"),
        "[a [[BUTLER]]](https://example.org)",
    ],
)
def test_a_link_to_a_secret_page_is_not_named_anywhere(cast, link):
    write(cast, "BUTLER", "", visibility="gm")
    page = write(cast, "Letter", f"Kind {link}.")
    show(cast, page)
    assert "BUTLER" not in everything_read_by(cast.mei, cast, page)


def test_a_blank_is_filled_while_the_player_knows_its_target(cast):
    page = write(cast, "Letter", "[[Vampire]] [[Lurker]] [[Nothing]] [[阿明]]")
    vampire = write(cast, "Vampire", "", visibility="gm")
    cast.foe("Lurker")
    cast.gm.do(at(cast.hero(cast.mei)), "archive")
    assert cast.mei.get(page)["body"] == "[[＿＿＿]] [[＿＿＿]] [[＿＿＿]] [[阿明]]"
    assert "Vampire · Lurker · Nothing." in cast.gm.page(page)
    cast.gm.patch(vampire, readers=[cast.mei.user.id])
    assert cast.mei.get(page)["body"].startswith("[[Vampire]]")
    assert cast.jun.get(page)["body"].startswith("[[＿＿＿]]")


def test_dice_and_checks_keep_their_words_unless_a_secret_has_that_name(cast):
    vault = write(cast, "D4 The vault", "", visibility="gm")
    page = write(cast, "Map", "[[2d6+1]] [[Instinct check 5]] [[D4 The vault]]")
    assert cast.mei.get(page)["body"] == "[[2d6+1]] [[Instinct check 5]] [[＿＿＿]]"
    cast.gm.patch(vault, title="Cellar")
    assert cast.mei.get(page)["body"] == "[[2d6+1]] [[Instinct check 5]] [[＿＿＿]]"


def test_a_players_own_links_stay_as_she_wrote_them_and_tell_her_nothing(cast):
    write(cast, "Vampire", "", visibility="gm")
    page = write(cast, "Diary", "[[Vampire]] [[Werewolf]]", cast.mei)
    assert cast.mei.get(page)["body"] == cast.jun.get(page)["body"] == "[[Vampire]] [[Werewolf]]"


def test_a_players_edit_and_restore_keep_each_blank_secret_and_in_its_place(cast):
    page = write(cast, "Diary", "", cast.mei)
    cast.gm.patch(page, body="One [[Vampire]].\nTwo [[Werewolf]].")
    cast.mei.patch(page, body="Two [[＿＿＿]].")
    assert cast.gm.get(page)["body"] == "Two [[Werewolf]]."
    earlier = cast.mei.get(f"{page}history/")["results"][1]["id"]
    assert cast.mei.post(f"{page}history/{earlier}/restore/")["body"] == "One [[＿＿＿]].\nTwo [[＿＿＿]]."


def test_a_change_from_one_open_link_to_another_is_an_edit_that_players_see(cast):
    write(cast, "Inn", "")
    write(cast, "Mill", "")
    page = write(cast, "Diary", "[[Inn]]", cast.mei)
    version = cast.mei.get(page)["version"]
    cast.gm.patch(page, body="[[Mill]]")
    assert cast.mei.get(f"{page}history/")["results"][0]["body"] == "[[Mill]]"
    assert cast.mei.refused(page, "patch", body="[[Inn]]!", version=version) == (409, "stale_text")
