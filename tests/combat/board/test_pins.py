import pytest
from PIL import Image

from campaigns.models import Page
from tests.combat.board.maps import encoded
from tests.sheets.import_export.test_moving import exported


@pytest.fixture
def hall(cast):
    """Returns the path of a map that is shown. Mei's and Jun's characters stand at its top left corner."""
    cast.mine, cast.theirs = cast.hero(cast.mei), cast.hero(cast.jun)
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Hall")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "put", character=cast.mine, cell=[0, 0])
    cast.gm.do(path, "put", character=cast.theirs, cell=[0, 1])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    return path


def pins(person, path):
    return person.get(f"{path}board/")["pins"]


def test_a_page_made_from_a_pin_reaches_only_those_who_may_read_it_and_may_be_archived_or_deleted(cast, hall):
    pin = cast.gm.do(hall, "add_pin", cell=[2, 2], title="1 Gate")["pin"]
    assert cast.gm.submit(f"{hall}board/pin/", {"pin": pin, "title": "1 Gate", "body": "Rust."}).status_code == 204
    page = pins(cast.gm, hall)[0]["page"]
    assert cast.gm.get(f"pages/{page}/")["body"] == "Rust."

    def readers():
        people = (cast.gm, cast.mei)
        by_api = [pins(person, hall)[0]["page"] == page for person in people]
        assert by_api == [page in person.page(f"{hall}board/pick/?to=2,2") for person in people]
        return by_api

    assert readers() == [True, False]
    cast.gm.patch(f"pages/{page}/", visibility="table")
    assert readers() == [True, True]
    cast.gm.patch(f"pages/{page}/", archived=True)
    assert readers() == [False, False]
    Page.objects.all().delete()
    assert readers() == [False, False]
    assert "write a new page" in cast.gm.page(f"{hall}board/pin/?pin={pin}")


def test_undo_sets_a_trap_again_and_takes_its_title_back_whoever_has_moved_since(cast, hall):
    cast.gm.do(hall, "add_pin", cell=[2, 0], title="Pitfall", trap=True)
    cast.mei.do(hall, "move", character=cast.mine, to=[2, 0])
    revision = cast.gm.get(cast.campaign)["revision"]
    assert "Pitfall" in str(cast.said(cast.jun))
    assert cast.mei.refused(f"{cast.campaign}undo/") == (403, "undo_not_yours")
    cast.jun.do(hall, "move", character=cast.theirs, to=[0, 5])
    cast.gm.post(f"{cast.campaign}undo/", revision=revision)
    assert "Pitfall" not in str(cast.said(cast.jun)) + cast.jun.page(f"{cast.campaign}table/")
    assert cast.mei.do(hall, "move", character=cast.mine, to=[2, 0])["stopped"] == "trap"


def test_a_sprung_trap_stays_sprung_and_in_its_place_when_the_grid_is_lined_up(cast, hall):
    cast.gm.upload(f"{hall}board/", encoded(Image.new("RGB", (900, 600))))
    cast.gm.do(hall, "put", character=cast.mine, cell=[0, 0])
    cast.gm.do(hall, "add_pin", cell=[4, 4], title="Pit", trap=True)
    cast.mei.do(hall, "move", character=cast.mine, to=[4, 4])
    cast.gm.do(hall, "align_board", across=15)
    assert [(pin["cell"], pin["sprung"]) for pin in pins(cast.mei, hall)] == [([2, 2], True)]


def test_a_way_out_turns_only_its_takers_page_and_one_undo_makes_the_far_map_secret_again(cast, hall):
    cellar = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    stairs = cast.gm.do(hall, "add_pin", cell=[1, 0], title="Stairs", leads_to={"map": cellar, "cell": [3, 3]})["pin"]

    def at_the_cellar():
        pages = [person.page(f"{cast.campaign}table/") for person in (cast.mei, cast.jun, cast.gm)]
        return [f'data-map="{cellar}"' in page for page in pages]

    cast.mei.do(hall, "take_way_out", character=cast.mine, pin=stairs)
    assert at_the_cellar() == [True, False, False]
    cast.undo()
    page = cast.mei.page(f"{cast.campaign}table/")
    assert cellar not in page
    assert "Cellar" not in page + str(cast.said(cast.mei))
    assert cast.mei.refused(f"maps/{cellar}/board/", "get") == (404, "not_found")
    assert cast.mei.get(f"{hall}board/")["tokens"][cast.mine] == [0, 0]

    cast.gm.do(hall, "send_party", pin=stairs)
    assert at_the_cellar() == [True, True, True]


def test_the_campaigns_file_keeps_a_pins_page_a_sprung_trap_and_where_a_way_out_leads(cast, hall):
    cellar = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    page = cast.gm.post(f"{cast.campaign}pages/", title="Stairs")["id"]
    cast.gm.do(hall, "add_pin", cell=[1, 0], title="Pit", trap=True)
    cast.gm.do(hall, "add_pin", cell=[2, 0], title="Stairs", page=page, leads_to={"map": cellar, "cell": [3, 3]})
    cast.mei.do(hall, "move", character=cast.mine, to=[1, 0])

    copy = cast.gm.upload("campaigns/import/", exported(cast.gm, cast.campaign)).json()["id"]
    new_hall, new_cellar = (listed["id"] for listed in cast.gm.get(f"campaigns/{copy}/maps/")["results"])
    pit, stairs = pins(cast.gm, f"maps/{new_hall}/")
    assert pit["sprung"]
    assert stairs["page"] not in (None, page)
    assert cast.gm.do(f"maps/{new_hall}/", "send_party", pin=stairs["id"])["map"] == new_cellar
