"""Whatever a released version stored must open whole."""

import json
from pathlib import Path

import pytest

from core.storage import formats
from tests.fixtures.contents import adventure_contents, character, everything

FOLDERS = sorted(each.parent for each in Path(__file__).parent.parent.glob("fixtures/*/expected.json"))
released = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def expected_of(folder, name="expected.json"):
    return json.loads((folder / name).read_text("utf-8"))


def as_far_as(old, new):
    """`new` without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_the_present_format_has_its_fixtures():
    assert f"format-{formats.current_version()}" in [each.name for each in FOLDERS]


@released
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_restores_whole_and_its_last_change_can_be_undone(install, folder, database):
    server = install(database, empty=True)
    assert server.run("restore", folder / "installation.backup").stderr == ""
    gm = server.start().caller()
    campaigns = {each["system"]: f"campaigns/{each['id']}/" for each in gm.read("campaigns/")["results"]}
    for system, expected in expected_of(folder).items():
        here = campaigns[system]
        assert as_far_as(expected, everything(gm, here)) == expected
        hero = gm.read(f"{here}characters/")["results"][0]["id"]
        assert gm.get(f"characters/{hero}/portrait/").headers["Content-Type"].startswith("image/")
        before = character(gm, hero)
        gm.send_json(f"{here}undo/")
        assert character(gm, hero) != before


@released
def test_exports_of_campaigns_characters_and_adventures_import_whole(install, folder):
    gm = install().start().caller()

    def imported(path, name):
        return gm.post(path, files={"file": (folder / name).read_bytes()}).raise_for_status().json()

    for system, expected in expected_of(folder).items():
        here = f"campaigns/{imported('campaigns/import/', f'{system}-campaign.zip')['id']}/"
        found = everything(gm, here)
        # The import tells of itself at the end of the log.
        del found["events"][len(expected["events"]) :]
        assert as_far_as(expected, found) == expected
        imported(f"{here}imports/", f"{system}-character.json")
        hero = expected["characters"][0]
        copies = [each["id"] for each in gm.read(f"{here}characters/")["results"] if each["name"] == hero["name"]]
        assert [as_far_as(hero, character(gm, each)) for each in copies] == [hero, hero]
        # Formats 1 and 2 had no adventures.
        if (adventure := folder / f"{system}-adventure.zip").exists():
            brought = expected_of(folder, "expected-adventures.json")[system]
            assert as_far_as(brought, adventure_contents(gm, adventure.read_bytes())) == brought
