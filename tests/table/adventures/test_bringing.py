"""Bringing an adventure in, and taking it out again."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from campaigns.models import Image, Page, Sound
from core.models import Campaign, Record
from tests.cast import STATS, Cast, at
from tests.pictures import picture
from tests.routes import Atlas, fetch
from tests.sounds import wav
from tests.table.adventures.exported import exported

SHEET = {"stats": STATS}
HEAD = {
    "format": 1,
    "system": "alpha",
    "title": "The dry well",
    "author": "Ada",
    "summary": "Something drank it.",
    "cover": "pictures/Well.png",
    "house_rules": {"foes": {"leech": {"name": "Leech", "sheet": SHEET}}, "items": {"bucket": {"name": "Bucket"}}},
    "characters": [
        {"id": "widow", "name": "Widow", "sheet": SHEET, "notes": {"gm_notes": "See [[Chapter]]."}},
        {"id": "leech", "name": "Leech A", "foe": "leech"},
        {"id": "wren", "name": "Wren", "npc": False, "sheet": SHEET, "gear": {"items": ["bucket"]}},
    ],
    "scenes": [
        {
            "id": "crypt",
            "title": "Crypt",
            "image": "Well.png",
            "music": "Rain.wav",
            "cast": ["widow"],
            "notes": "one",
            "leads_to": "ambush",
        }
    ],
    "maps": [
        {
            "id": "cellar",
            "name": "Cellar",
            "width": 8,
            "height": 8,
            "fog": True,
            "picture": {"file": "Well.png"},
            "pins": [{"cell": [1, 1], "title": "Altar", "page": "one"}],
            "tokens": {"leech": {"cell": [2, 2]}},
        }
    ],
    "encounters": [{"id": "ambush", "name": "Ambush", "map": "cellar", "combatants": [{"character": "leech"}]}],
    "route": {
        "places": [
            {"id": "town", "name": "Town", "x": 1, "y": 1},
            {"id": "well", "name": "Well", "x": 500, "y": 1, "scenes": ["crypt"]},
        ],
        "legs": [{"between": ["town", "well"], "minutes": 60}],
    },
}
CHAPTER = "---\nid: one\n---\n[[Widow]] waits in the [[Crypt]]. [[Clue#End|Read on]] ![[Well.png]] ![[Rain.wav]]"


def zipped(files):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def adventure(files=None, **changes):
    own_files = {"pages/Chapter.md": CHAPTER, "pages/Clue.md": "# End", "pictures/Well.png": picture()}
    return zipped(
        {"adventure.json": json.dumps(HEAD | changes), "sounds/Rain.wav": wav(), **own_files, **(files or {})}
    )


def bring(cast, content=None, **options):
    reply = cast.gm.upload(f"{cast.campaign}adventure/", content or adventure(), "a.zip", **options)
    assert reply.status_code == 201, reply.content.decode()
    return reply.json()


def by_name(cast, part, person=None):
    rows = (person or cast.gm).get(f"{cast.campaign}{part}/")["results"]
    return {row.get("title") or row["name"]: row for row in rows}


def take_out(cast, brought, **options):
    removal = cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/take-out/", **options)
    return {thing["name"]: thing["reason"] for thing in removal["staying"]}


def stored():
    """How many rows of each sort the server has, apart from an empty route."""
    records = Record.objects.exclude(state="").exclude(kind__in=("chart", "route"))
    return [model.objects.count() for model in (Campaign, Page, Image, Sound)] + [records.count()]


def test_nothing_reaches_the_players(cast):
    cast.hero(cast.mei)
    paths = [path for path in Atlas(cast.id, words=["Widow"]).paths("player") if "/live/" not in path]

    def seen():
        # A player can always tell that something has happened, by the revision.
        Campaign.objects.filter(id=cast.id).update(revision=1000)
        return {path: fetch(cast.mei, path) for path in paths if path.startswith("/api/") and cast.id in path}

    before = seen()
    Campaign.objects.filter(id=cast.id).update(revision=500)
    bring(cast)
    after = seen()
    assert [path for path in before if before[path] != after[path]] == []


def test_waiting_parts_are_shared_one_by_one_and_undone(cast):
    share = f"{cast.campaign}adventures/{bring(cast)['id']}/share/"
    assert by_name(cast, "adventures")["The dry well"]["waiting"] == ["characters", "library", "route"]
    for part in ("library", "route", "characters"):
        cast.gm.post(share, part=part)
    assert cast.gm.refused(share, part="route") == (409, "nothing_to_share")
    assert list(by_name(cast, "characters", cast.mei)) == ["Wren"]
    assert "Bucket" in json.dumps(cast.mei.get(f"{cast.campaign}ruleset/"))
    route = cast.mei.get(f"{cast.campaign}route/")
    assert (route["at"], len(route["legs"])) == (route["places"][0]["id"], 1)
    cast.undo()
    assert by_name(cast, "characters", cast.mei) == {}


def test_a_second_copy_arrives_beside_the_first_with_its_own_links(cast):
    bring(cast)
    assert "Chapter (2)" in " ".join(bring(cast)["warnings"])
    pages = by_name(cast, "pages")
    body = cast.gm.get(f"pages/{pages['Chapter (2)']['id']}/")["body"]
    assert body.startswith("[[Widow (2)]] waits in the [[Crypt (2)]]. [[Clue (2)#End|Read on]] ![](image:")
    assert body.endswith("![[Rain 2.wav]]")
    scene = by_name(cast, "scenes")["Crypt (2)"]
    assert scene["notes"] == pages["Chapter (2)"]["id"]
    assert scene["leads_to"] == by_name(cast, "encounters")["Ambush (2)"]["id"]
    assert [key for key in cast.gm.get(f"{cast.campaign}ruleset/")["foes"] if "leech" in key] == ["leech"]


def test_a_clashing_entry_arrives_beside_the_old_one_and_sheets_follow(cast):
    archetype = cast.gm.get(f"{cast.campaign}ruleset/")["archetypes"]["scholar"] | {"name": "Monk"}
    cast.gm.patch(f"{cast.campaign}ruleset/", archetypes={"monk": archetype | {"concept": "Ours"}})
    rules = HEAD["house_rules"] | {
        "archetypes": {"monk": archetype | {"concept": "Theirs"}},
        "allies_swap_freely": True,
    }
    widow = {"id": "widow", "name": "Widow", "sheet": SHEET | {"archetype": "monk"}}
    file = adventure(house_rules=rules, characters=[widow, *HEAD["characters"][1:]])

    preview = cast.gm.upload(f"{cast.campaign}adventure-uploads/", file).json()
    assert preview["renamed"] == [{"name": "Monk", "new_name": "Monk (2)"}]
    assert len(preview["differing_rules"]) == 1
    assert "library" in preview["parts"]
    assert by_name(cast, "pages") == {}

    path = f"{cast.campaign}adventure-uploads/{preview['upload']}/"
    assert cast.gm.request("get", f"{path}cover/")["Content-Type"] == "image/webp"
    assert cast.gm.post(path) == cast.gm.post(path) == cast.gm.get(f"{path}progress/")["brought"]
    cast.gm.post(f"{cast.campaign}adventures/{cast.gm.post(path)['id']}/share/", part="library")
    ruleset = cast.gm.get(f"{cast.campaign}ruleset/")
    [their_key] = [key for key in ruleset["archetypes"] if key.startswith("monk-2")]
    assert [ruleset["archetypes"][key]["concept"] for key in ("monk", their_key)] == ["Ours", "Theirs"]
    assert not ruleset["allies_swap_freely"]
    assert cast.gm.get(at(by_name(cast, "characters")["Widow"]["id"]))["sheet"]["archetype"] == their_key


def test_a_retry_adds_nothing(cast):
    file = adventure()
    first = bring(cast, file, headers={"Idempotency-Key": "k"})
    before = stored()
    assert bring(cast, file, headers={"Idempotency-Key": "k"}) == first
    assert stored() == before


MANY_NOTES = {f"pages/{number}.md": f"[[{number + 1}]]" for number in range(70)}


def test_many_notes_arrive_with_their_links(cast):
    assert bring(cast, zipped(MANY_NOTES))["pages"] == 70
    page = Page.objects.get(campaign=cast.id, title="40")
    assert [linking["title"] for linking in cast.gm.get(f"pages/{page.id}/")["backlinks"]] == ["39"]
    assert Campaign.objects.count() == 1


SCENES = [{"id": str(number), "title": "x"} for number in range(101)]
REFUSED = {
    "no zip": (lambda: b"hello", "bad_zip", ""),
    "cut short": (lambda: adventure()[:-200], "bad_zip", ""),
    "empty": (lambda: zipped({"a.txt": "x"}), "not_an_adventure", ""),
    "a campaign": (lambda: zipped({"campaign.json": "{}"}), "campaign_not_adventure", ""),
    "bad path": (lambda: adventure({"../x.md": "x"}), "adventure_bad_path", "../x.md"),
    "bomb": (lambda: adventure({"x.md": "a" * 10**6}), "note_too_long", "x.md"),
    "bad JSON": (lambda: adventure({"adventure.json": "{"}), "adventure_part", "adventure.json"),
    "newer": (lambda: adventure(format=99, hologram=1), "newer_format", ""),
    "another game": (lambda: adventure(system="arcana"), "other_game", ""),
    "an owner": (lambda: adventure(characters=[{"id": "a", "name": "a", "owner": "x"}]), "adventure_part", "owner"),
    "a foreign id": (lambda: adventure(characters=HEAD["characters"][1:]), "adventure_part", "widow"),
    "a bad sheet": (lambda: adventure(characters=[{"id": "a", "name": "Imp"}]), "adventure_part", "Imp"),
    "bad rules": (lambda: adventure(house_rules={"foes": 3}), "damaged_adventure", "house_rules"),
    "a film": (lambda: adventure(film={"title": "x"}), "adventure_part", "film"),
    "scenes": (lambda: adventure(scenes=SCENES), "too_many_scenes", "100"),
    "no picture": (lambda: adventure(cover="Gone.png"), "adventure_lacks", "Gone.png"),
    "halfway": (lambda: adventure(MANY_NOTES | {"z.md": "![[z.png]]", "z.png": "x"}), "adventure_part", "z.png"),
}


def test_a_bad_file_is_refused_by_name_and_adds_nothing(cast):
    image_id = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    cases = REFUSED | {"our image": (lambda: adventure({"x.md": f"![](image:{image_id})"}), "adventure_part", "x.md")}
    before = stored(), cast.revision
    for name, (make, code, named) in cases.items():
        problem = cast.gm.upload(f"{cast.campaign}adventure/", make()).json()
        assert (name, problem.get("code"), named in problem.get("detail", "")) == (name, code, True)
        assert (stored(), cast.revision) == before


def test_a_full_account_refuses_at_the_last_step_and_keeps_nothing(cast, settings):
    before = stored()
    settings.PERSON_MEGABYTES = 0
    assert cast.gm.upload(f"{cast.campaign}adventure/", adventure(MANY_NOTES)).json()["code"] == "person_is_full"
    assert stored() == before


def test_an_untouched_adventure_goes_whole_even_after_the_campaign_has_moved(cast):
    bring(cast)
    file = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    cast.campaign = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"
    assert take_out(cast, by_name(cast, "adventures")["The dry well"]) == {}
    campaign = Campaign.objects.exclude(id=cast.id).get()
    assert [rows.count() for rows in (campaign.pages, campaign.images, campaign.sounds)] == [0, 0, 0]
    left = campaign.records.exclude(state="")
    assert set(left.exclude(kind="history").values_list("kind", flat=True)) == {"chart", "route"}
    assert {json.loads(record.state)["kind"] for record in left.filter(kind="history")} == {"chart", "route"}
    assert cast.gm.get(f"{cast.campaign}route/")["places"] == []
    assert "leech" not in cast.gm.get(f"{cast.campaign}ruleset/")["foes"]


@pytest.mark.parametrize("force", [False, True])
def test_what_was_changed_or_is_in_use_stays(cast, force):
    brought = bring(cast)
    cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part="characters")
    cast.mei.do(at(by_name(cast, "characters")["Wren"]["id"]), "claim")
    cast.gm.patch(f"pages/{by_name(cast, 'pages')['Clue']['id']}/", body="Mine now")
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=by_name(cast, "scenes")["Crypt"]["id"])

    staying = take_out(cast, brought, force=force)
    assert set(staying) - {"Clue"} == {"Wren", "Crypt", "Widow", "Chapter", "Ambush", "Leech A", "Cellar"}
    assert staying.get("Clue") == (None if force else "changed")
    assert [thing["name"] for thing in cast.gm.get(f"{cast.campaign}bin/")["results"]] == ["Clue"] * force
    assert Sound.objects.count() == 1
    for person in (cast.gm, cast.mei):
        person.page(f"{cast.campaign}table/")


def test_no_undo_brings_back_what_was_taken_out(cast):
    brought = bring(cast)
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Mine", cast=[by_name(cast, "characters")["Widow"]["id"]])
    cast.gm.do(f"{cast.campaign}stage/", "edit_scene", scene=scene["id"], cast=[])
    edit = cast.revision
    assert take_out(cast, brought) == {}
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=edit) == (409, "cannot_undo")


def test_a_foe_that_two_copies_share_goes_with_the_last(cast):
    before = stored()
    for brought, stays in ((bring(cast), True), (bring(cast), False)):
        take_out(cast, brought)
        assert ("leech" in cast.gm.get(f"{cast.campaign}ruleset/")["foes"]) == stays
    assert stored() == before


def test_a_new_campaign_starts_from_a_file_and_runs_again_for_another_group(cast):
    upload = cast.gm.upload("adventure-uploads/", adventure()).json()["upload"]
    assert cast.mei.refused(f"adventure-uploads/{upload}/") == (404, "not_found")
    first = cast.gm.post(f"adventure-uploads/{upload}/", share=["characters", "route"])
    cast.campaign = f"campaigns/{first['campaign']}/"
    cast.gm.patch(f"{cast.campaign}ruleset/", items={"rope": {"name": "Unused rope"}}, allies_swap_freely=True)
    cast.gm.do(at(by_name(cast, "characters")["Widow"]["id"]), "damage", amount=5)
    prepared, rules = exported(cast), cast.gm.get(f"{cast.campaign}ruleset/")

    path, body, key = f"{cast.campaign}run-again/", {"name": "The dry well"}, {"Idempotency-Key": "k"}
    second = cast.gm.request("post", path, body, **key).json()
    assert cast.gm.request("post", path, body, **key).json() == second
    cast.campaign = f"campaigns/{second['campaign']}/"
    assert cast.gm.get(f"{cast.campaign}ruleset/") == rules
    assert exported(cast) == prepared


def test_a_film_and_a_catalogue_wait_until_they_are_shared(db):
    cast = Cast("infinity")
    film = {"title": "Fog", "missions": [{"name": "Survive", "reward": "500"}]}
    head = {"format": 1, "system": "infinity", "title": "x", "film": film}
    head["catalogue"] = [Campaign.objects.get().game.catalogue.starter()[0].model_dump(mode="json")]
    brought = bring(cast, zipped({"adventure.json": json.dumps(head)}))
    assert cast.mei.get(f"{cast.campaign}catalogue/")["results"] == []
    assert cast.mei.get(f"{cast.campaign}film/")["title"] == ""
    for part in ("film", "catalogue"):
        cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part=part)
    assert len(cast.mei.get(f"{cast.campaign}catalogue/")["results"]) == 1
    assert cast.mei.get(f"{cast.campaign}film/")["missions"][0]["name"] == "Survive"


def test_a_file_that_nothing_uses_is_named_in_a_warning(cast):
    files = {"Well.md": "![[shown.png]]", "shown.png": picture(), "spare.png": picture(), "rules.pdf": "x"}
    warnings = bring(cast, zipped(files))["warnings"]
    assert [warning.split("”")[0] for warning in warnings] == ["“spare.png", "“rules.pdf"]


def test_an_unused_entry_that_waits_is_exported_and_run_again(cast):
    items = {"bucket": {"name": "Bucket"}, "ladle": {"name": "Ladle"}}
    bring(cast, adventure(house_rules=HEAD["house_rules"] | {"items": items}))
    assert "Ladle" not in json.dumps(cast.mei.get(f"{cast.campaign}ruleset/"))
    assert exported(cast)["adventure.json"]["house_rules"]["items"].keys() == {"bucket", "ladle"}
    again = cast.gm.post(f"{cast.campaign}run-again/", name="Again")["campaign"]
    assert "ladle" not in cast.gm.get(f"campaigns/{again}/ruleset/")["items"]
    [arrival] = cast.gm.get(f"campaigns/{again}/adventures/")["results"]
    cast.gm.post(f"campaigns/{again}/adventures/{arrival['id']}/share/", part="library")
    assert cast.gm.get(f"campaigns/{again}/ruleset/")["items"].keys() >= {"bucket", "ladle"}


def test_a_link_to_a_renamed_page_follows_it_or_is_warned_of(cast):
    bring(cast, zipped({"Old well.md": "", "Old mill.md": "", "Old inn.md": ""}))
    head = {"format": 1, "title": "x", "scenes": [{"id": "yard", "title": "Yard", "text": "[[Old inn]]"}]}
    files = {
        "adventure.json": json.dumps(head),
        "pages/Start.md": "[[Old well]] [[Old well#Rope|down]] [it](Old%20well.md) [[Old mill#Wheel]] [[Old inn]]",
        "pages/Shaft.md": "---\nid: old-well\n---\n# Rope",
        "pages/Mill.md": "---\naliases: [Old mill]\n---\n# Wheel",
        "pages/Tavern.md": "",
    }
    warnings = bring(cast, zipped(files))["warnings"]
    body = Page.objects.get(title="Start").body
    targets = [link.split("]]")[0].split("|")[0] for link in body.split("[[")[1:]]
    assert targets == ["Shaft", "Shaft#Rope", "Shaft", "Mill#Wheel", "Old inn"]
    assert [warning.split(",")[0] for warning in warnings] == [
        "“pages/Start.md” links to “Old inn”",
        "“adventure.json” links to “Old inn”",
    ]
