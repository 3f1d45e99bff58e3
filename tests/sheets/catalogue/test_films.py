import pytest

from tests.cast import at


@pytest.fixture
def film(shop):
    path = f"{shop.campaign}film/"
    shop.gm.do(path, "begin_film", title="霧港")
    return path


def says_done(shop, name):
    return [line for line in shop.said(shop.mei) if line == f"Mission done: {name}"]


@pytest.mark.parametrize("is_archived_first", [True, False])
def test_a_mission_whose_only_earner_is_archived_pays_nobody(shop, film, is_archived_first):
    earner, other = shop.make({}, shop.mei, "小蘭"), shop.make({}, shop.jun)
    mission = shop.gm.do(film, "add_mission", name="點燈", reward="5000")["mission"]
    if is_archived_first:
        shop.mei.do(at(earner), "archive")
    shop.gm.do(film, "edit_mission", mission=mission, done=True, earners=[earner])
    if not is_archived_first:
        shop.mei.do(at(earner), "archive")
    assert "小蘭" in shop.gm.page(film)
    shop.gm.do(film, "return_home")
    assert [shop.gm.get(at(key))["sheet"]["points"] for key in (earner, other)] == [0, 0]


def test_unticking_a_mission_withdraws_its_line_until_that_is_undone(shop, film):
    first, second = (shop.gm.do(film, "add_mission", name="點燈", reward="5")["mission"] for _ in range(2))
    for mission in (first, second):
        shop.gm.do(film, "edit_mission", mission=mission, done=True)
    assert len(says_done(shop, "點燈")) == 2
    shop.gm.do(film, "edit_mission", mission=first, done=False)
    assert len(says_done(shop, "點燈")) == 1
    undone = shop.undo()["revision"]
    assert len(says_done(shop, "點燈")) == 2
    shop.undo(revision=undone)
    assert len(says_done(shop, "點燈")) == 1


def test_a_mission_that_is_made_secret_again_leaves_the_players_log(shop, film):
    mission = shop.gm.do(film, "add_mission", name="點燈", reward="5")["mission"]
    shop.gm.do(film, "edit_mission", mission=mission, done=True)
    shop.gm.do(film, "edit_mission", mission=mission, secret=True)
    assert "點燈" not in str(shop.log(shop.mei))


def test_a_purchase_cannot_be_undone_once_the_next_film_has_begun(shop):
    hero = shop.make({"points": 100}, shop.mei)
    [rope] = shop.paste("繩\n價格：50分")
    shop.mei.do(at(hero), "buy_entry", entry=rope)
    purchase = shop.revision
    shop.gm.do(f"{shop.campaign}film/", "begin_film", title="霧港")
    assert shop.mei.refused(f"{shop.campaign}undo/", revision=purchase)[1] == "undo_blocked"
    shop.undo()
    shop.undo(shop.mei, revision=purchase)
    assert shop.mei.get(at(hero))["sheet"]["points"] == 100
