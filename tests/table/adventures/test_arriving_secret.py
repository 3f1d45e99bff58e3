"""What an adventure's sheets need works at once, and reaches the players only when the GM offers it."""

import json

import pytest

from core.models import Campaign
from table.adventures.secret_keys import without_added_ids
from tests.cast import STATS, Cast, at
from tests.pictures import picture
from tests.table.adventures.test_bringing import HEAD, adventure, bring, by_name, take_out, zipped


def rules_of(cast, person):
    return person.get(f"{cast.campaign}ruleset/")


def keys_as_written(cast, person, section):
    return set(map(without_added_ids, rules_of(cast, person)[section]))


def with_own_content(cast, word="Monk"):
    """Returns an adventure whose NPC and ready-made character each need an entry, with one more in every library."""
    ours = rules_of(cast, cast.gm)
    rules = {}
    for section in Campaign.objects.get(id=cast.id).game.starter_ruleset.libraries():
        if ours[section] and section not in ("foes", "stances", "locations"):
            model = next(iter(ours[section].values()))
            rules[section] = {key: model | {"name": f"{word} {section} {key}"} for key in ("theirs", "hers")}
    rules["own_values"] = {"theirs": {"name": f"{word} gauge"}}

    def sheet(key):
        if cast.system == "alpha":
            return {"stats": STATS, "archetype": key}
        if cast.system == "arcana":
            return {"race": key, "skills": {key: 2}}
        return {"weapons": [{"name": "Fang", "rider": {"condition": key, "points": 2}}]}

    characters = [
        {"id": "widow", "name": "Widow", "sheet": sheet("theirs")},
        {"id": "wren", "name": "Wren", "npc": False, "sheet": sheet("hers")},
    ]
    head = {"format": 1, "system": cast.system, "title": "Cloister", "house_rules": rules, "characters": characters}
    return zipped({"adventure.json": json.dumps(head)})


@pytest.mark.parametrize(
    ("system", "section"), [("alpha", "archetypes"), ("arcana", "races"), ("infinity", "conditions")]
)
def test_an_entry_is_published_only_with_the_character_who_is_offered(db, system, section):
    cast = Cast(system)
    before = rules_of(cast, cast.mei)
    brought = bring(cast, with_own_content(cast))
    assert rules_of(cast, cast.mei) == before

    cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part="characters")
    assert keys_as_written(cast, cast.mei, section) - before[section].keys() == {"hers"}
    cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part="library")
    assert keys_as_written(cast, cast.mei, section) - before[section].keys() == {"hers", "theirs"}


@pytest.mark.parametrize(
    ("system", "names"), [("alpha", ["archetypes theirs"]), ("arcana", ["races theirs", "skills theirs"])]
)
def test_an_npc_has_its_secret_entries_through_a_change_of_rules_until_it_is_taken_out(db, system, names):
    cast = Cast(system)
    before = rules_of(cast, cast.gm)
    brought = bring(cast, with_own_content(cast))
    cast.gm.patch(f"{cast.campaign}ruleset/", own_values={"luck2": {"name": "Grit"}})
    cast.gm.patch(f"{cast.campaign}ruleset/", own_values={"luck2": None})
    sheet = cast.gm.page(at(by_name(cast, "characters")["Widow"]["id"]))
    assert [name for name in names if f"Monk {name}" in sheet] == names
    assert " hers" not in sheet
    take_out(cast, brought)
    assert rules_of(cast, cast.gm) == before


def test_a_secret_condition_is_inflicted_by_the_weapon_that_has_it(db):
    cast = Cast("infinity")
    hero = cast.hero(cast.mei)
    bring(cast, with_own_content(cast))
    widow = by_name(cast, "characters")["Widow"]["id"]
    weapon = cast.gm.get(at(widow))["sheet"]["weapons"][0]["id"]
    cast.start(widow, hero)
    cast.step("attack", character=widow, target=hero, weapon=weapon, modifier=60, force=True)
    assert "theirs" in [without_added_ids(each["kind"]) for each in cast.gm.get(at(hero))["sheet"]["conditions"]]


def test_characters_who_are_offered_later_take_their_prepared_places(cast):
    tokens = {"leech": {"cell": [2, 2]}, "wren": {"cell": [5, 5]}}
    fighters = [{"character": "leech"}, {"character": "wren", "side": "party"}]
    file = adventure(
        scenes=[HEAD["scenes"][0] | {"cast": ["widow", "wren"]}],
        maps=[HEAD["maps"][0] | {"tokens": tokens}],
        encounters=[HEAD["encounters"][0] | {"combatants": fighters}],
    )
    brought = bring(cast, file)
    cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part="characters")
    wren = by_name(cast, "characters")["Wren"]["id"]
    assert wren in json.dumps(by_name(cast, "scenes")["Crypt"])
    assert wren in json.dumps(cast.gm.get(f"encounters/{by_name(cast, 'encounters')['Ambush']['id']}/"))
    assert wren in json.dumps(cast.gm.get(f"maps/{by_name(cast, 'maps')['Cellar']['id']}/board/"))
    assert not {"Crypt", "Ambush", "Cellar"} & take_out(cast, brought).keys()


def test_arcana_traits_follow_from_the_origins_unless_they_are_written(db):
    cast = Cast("arcana")
    rules = {"races": {"giant": {"name": "Giant", "traits": {"body": 3, "reason": 1}}}}
    giant = {"id": "og", "name": "Og", "sheet": {"race": "giant", "traits": {"reason": 5}}}
    head = {"format": 1, "system": "arcana", "title": "Hills", "house_rules": rules, "characters": [giant]}
    bring(cast, zipped({"adventure.json": json.dumps(head)}))
    traits = cast.gm.get(at(by_name(cast, "characters")["Og"]["id"]))["derived"]["traits"]
    assert (traits["body"], traits["reason"]) == (4, 5)


def test_a_pasted_embed_finds_a_picture_by_its_name_for_the_gm_alone(cast):
    pages = f"{cast.campaign}pages/"
    bring(cast)
    uploaded = cast.gm.upload(f"{cast.campaign}images/", picture((9, 9)), "Door.png").json()["id"]
    cast.mei.upload(f"{cast.campaign}images/", picture((9, 8)), "Door.png")
    text = "![[well.png|300]] ![](art/Door.png) ![[None.png]] `![[Door.png]]`"
    body = cast.gm.post(pages, title="Pasted", body=text)["body"]
    assert body.startswith("![|300](image:")
    assert body.endswith(f"![](image:{uploaded}) ![[None.png]] `![[Door.png]]`")

    guess = cast.mei.post(pages, title="Guess", body="![[Well.png]]")
    assert "image:" not in cast.gm.patch(f"pages/{guess['id']}/", body="![[Well.png]] No.")["body"]


def test_the_link_picker_searches_what_the_writer_knows(cast):
    notes = {f"Room {number}.md": "Dust." for number in range(30)}
    bring(cast, zipped(notes))
    assert "Room 29" not in cast.gm.page(f"{cast.campaign}journal/new/")
    search = f"{cast.campaign}journal/links/?q="
    assert cast.gm.page(search + "room").count("data-link=") == 10
    assert cast.gm.page(search + "OOM 29").count("data-link=") == 1
    assert "Room" not in cast.mei.page(search + "room")


@pytest.mark.parametrize(
    ("system", "guess"),
    [
        ("alpha", {"archetype": "theirs"}),
        ("arcana", {"race": "theirs"}),
        ("infinity", {"weapons": [{"name": "Fang", "rider": {"condition": "theirs", "points": 2}}]}),
    ],
)
def test_a_guessed_key_of_a_secret_entry_is_like_any_unknown_key_before_and_after_it_arrives(db, system, guess):
    cast = Cast(system)
    hero = cast.hero(cast.mei)
    file = json.loads(cast.mei.request("get", f"{at(hero)}export/json/").getvalue())
    file["character"]["sheet"] |= guess
    commands = [{"type": "improve", "reason": "Study", "sheet": guess}]
    if system == "infinity":
        commands.append({"type": "add_row", "rows": "weapons", "values": guess["weapons"][0]})
        commands.append({"type": "afflict", "condition": "theirs", "points": 1})

    def refusals():
        replies = [cast.mei.upload(f"{cast.campaign}imports/", json.dumps(file).encode())]
        replies.append(cast.mei.request("patch", at(hero), {"sheet": guess}))
        replies += [cast.mei.request("post", f"{at(hero)}commands/", command) for command in commands]
        return [reply.content if reply.status_code >= 400 else None for reply in replies]

    before = refusals()
    bring(cast, with_own_content(cast))
    for character in cast.mei.get(f"{cast.campaign}characters/")["results"]:
        assert "Monk" not in cast.mei.page(at(character["id"])) + json.dumps(cast.mei.get(at(character["id"])))
    assert refusals() == before
