"""What is stored beside a character, an encounter or a page travels with it."""

import io
import json
from zipfile import ZipFile

import pytest

from core.models import Record
from tests.campaigns.transfer.test_people import join, match
from tests.cast import Cast, Person, at
from tests.sheets.import_export.test_moving import exported, moved

LEDGER = [f"line {number}" for number in range(450)]


@pytest.fixture
def team(db):
    return Cast("infinity")


@pytest.fixture
def veteran(team):
    """Mei's character, with a ledger so long that its older lines are in volumes."""
    hero = team.hero(team.mei)
    team.gm.patch(at(hero), sheet={"ledger": {"lines": [{"name": name} for name in LEDGER]}})
    assert Record.objects.filter(kind="volume").count() == 3
    return hero


def ledger_in(character):
    return [line["name"] for line in character["sheet"]["ledger"]["lines"]]


def test_a_long_ledger_moves_with_its_campaign_and_outlasts_the_original(team, veteran):
    gm, here = team.outsider, moved(team)
    Record.objects.filter(campaign=team.id).delete()
    here = moved(team, exported(gm, here))
    [copy] = gm.get(f"{here}characters/")["results"]
    assert ledger_in(gm.get(at(copy["id"]))) == LEDGER


def test_a_long_ledger_goes_to_the_vault_and_on_to_another_table(team, veteran):
    kept = team.mei.post(f"{at(veteran)}keep/")["id"]
    team.gm.patch(at(veteran), name="改名之後")
    team.mei.post(f"{at(veteran)}keep/")
    [version] = team.mei.get(f"vault/{kept}/versions/")["results"]
    team.mei.post(f"vault/{kept}/versions/{version['id']}/")
    brought = team.mei.post(f"vault/{kept}/bring/", campaign=Cast("infinity").id)["character"]
    assert ledger_in(team.mei.get(at(kept))) == LEDGER
    assert ledger_in(team.mei.get(at(brought))) == LEDGER


def test_a_long_ledger_is_in_the_offer_to_a_removed_player(team, veteran):
    team.gm.call("delete", f"{team.campaign}members/{team.mei.user.id}/")
    kept = team.mei.post(f"{at(veteran)}keep/")["id"]
    assert ledger_in(team.mei.get(at(kept))) == LEDGER


def test_a_long_ledger_is_in_a_persons_data(team, veteran):
    with ZipFile(io.BytesIO(team.mei.request("get", "me/data/").getvalue())) as archive:
        file = json.loads(archive.read(f"campaigns/篝火之夜 {team.id}/characters/阿明 {veteran}.json"))
    assert ledger_in(file["character"]) == LEDGER


def test_an_encounter_that_has_moved_is_reused_as_it_was_at_its_start(cast):
    ambusher = cast.foe("伏兵")
    cast.start(cast.foe("守衛"), ambusher, hidden=[ambusher])
    cast.step("join", character=cast.foe("援軍"), side="foes")
    gm, here = cast.outsider, moved(cast)
    [fight] = gm.get(f"{here}encounters/")["results"]
    again = gm.do(f"encounters/{fight['id']}/", "reuse")["encounter"]
    combatants = gm.get(f"encounters/{again}/")["combatants"]
    assert sorted(combatant["character"]["name"] for combatant in combatants) == ["伏兵", "守衛"]
    own_characters = {character["id"] for character in gm.get(f"{here}characters/")["results"]}
    assert {combatant["character"]["id"] for combatant in combatants} <= own_characters


@pytest.mark.parametrize("archived", [False, True])
def test_a_handout_for_one_player_follows_them_alone(cast, archived):
    page = cast.gm.post(f"{cast.campaign}pages/", title="密信")["id"]
    cast.gm.patch(f"pages/{page}/", readers=[cast.mei.user.id])
    cast.gm.patch(f"pages/{page}/", archived=archived)
    gm, here = cast.outsider, moved(cast)
    mei, jun = join(gm, here, Person("a")), join(gm, here, Person("b"))
    match(gm, here, "mei", mei)
    match(gm, here, "jun", jun)
    if archived:
        assert "密信" not in mei.page(f"{here}log/")
        [copy] = gm.get(f"{here}pages/?archived=true")["results"]
        gm.patch(f"pages/{copy['id']}/", archived=False)
    for path in ("log/", "pages/"):
        seen = [json.dumps(person.get(here + path), ensure_ascii=False) for person in (mei, jun)]
        assert ["密信" in text for text in seen] == [True, False]
