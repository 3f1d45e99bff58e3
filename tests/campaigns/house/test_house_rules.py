import json
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.house.forms import Forms
from rules.registry import GAMES
from tests.cast import STATS, Cast, at
from tests.sheets.test_pages import crawl


class Filled(HTMLParser):
    """What a browser would send for a form that is left as it was drawn."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.off, self.select, self.area = {}, [], None, None
        self.feed(html[html.index('class="nested outermost"') : html.index('class="primary"', html.index("outermost"))])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "fieldset":
            self.off.append("data-when" in given and given["data-when"].removesuffix("=on") not in self.fields)
        elif any(self.off):
            return
        elif tag == "textarea":
            self.area = self.fields.setdefault(given["name"], [])
        elif tag == "select":
            self.select = given["name"]
        elif tag == "option" and ("selected" in given or self.select not in self.fields):
            self.fields[self.select] = [given["value"]]
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.fields.setdefault(given["name"], []).append(given.get("value", "on"))

    def handle_data(self, data):
        if self.area is not None:
            self.area.append(data)

    def handle_endtag(self, tag):
        self.area = None
        if tag == "fieldset" and self.off:
            self.off.pop()


def house_rules(cast):
    return cast.gm.get(f"{cast.campaign}house-rules/")


@pytest.mark.parametrize("system", GAMES)
def test_saving_every_form_untouched_changes_nothing(db, system):
    cast, starter = Cast(system), GAMES[system].starter_ruleset
    cast.gm.browser.cookies["django_language"] = "zh-hant"
    sections, opening = Forms(GAMES[system], starter).sections, house_rules(cast)["rules"]
    for path in ["rules/", *(f"library/{section}/{key}/" for section in sections for key in getattr(starter, section))]:
        reply = cast.gm.submit(cast.campaign + path, Filled(cast.gm.page(cast.campaign + path)).fields)
        assert (path, reply.content.decode(), house_rules(cast)["rules"]) == (path, "沒有任何變更。", opening)


def test_a_change_is_the_campaigns_own_travels_as_a_pack_and_can_be_reset(cast):
    path = f"{cast.campaign}library/stances/aim/"
    cast.gm.submit(path, Filled(cast.gm.page(path)).fields | {"stances.aim.attack": "＋２"})
    cast.gm.patch(f"{cast.campaign}ruleset/", stances={"dash": None}, survival={"dawn_loss": 2})
    pack, other = json.loads(cast.gm.page(f"{cast.campaign}rules/pack/")), Cast()
    assert pack["rules"] == {
        "stances": {"aim": {"attack": 2}, "dash": None},
        "survival": {"dawn_loss": 2, "doses_are_counted": True},
    }
    assert house_rules(other)["rules"] == GAMES["alpha"].opening_rules
    assert other.gm.post(f"{other.campaign}house-rules/", **pack) == pack
    assert cast.gm.refused(f"{Cast('arcana').campaign}house-rules/", **pack) == (400, "other_game")
    cast.gm.call("delete", f"{cast.campaign}house-rules/?section=stances&key=dash")
    assert house_rules(cast)["rules"]["stances"] == {"aim": {"attack": 2}}
    assert cast.gm.call("delete", f"{cast.campaign}house-rules/")["rules"] == GAMES["alpha"].opening_rules


@pytest.mark.parametrize(
    ("system", "change", "code"),
    [
        ("alpha", {"weapons": {"axe": {"damage": "lots"}}}, "bad_formula"),
        ("alpha", {"locations": {"legs": {"effect": {"adjust": {"speed": 1}}}}}, "unknown_choice"),
        ("alpha", {"dice": {"PHY": None}}, "too_short"),
        ("alpha", {"daylight": {"dawn": 20}}, "dawn_after_dusk"),
        ("arcana", {"traits": {"body": None}}, "trait_in_use"),
        ("arcana", {"traits": dict.fromkeys(["body", "will", "craft"])}, "too_short"),
    ],
)
def test_rules_that_could_not_be_played_are_refused(db, system, change, code):
    cast = Cast(system)
    assert cast.gm.refused(f"{cast.campaign}ruleset/", "patch", **change) == (400, code)


@pytest.mark.parametrize("system", GAMES)
def test_emptying_the_library_breaks_no_sheet_and_no_page(cast, system):
    demo, starter = cast.gm.post("campaigns/", system=system, demo=True)["id"], GAMES[system].starter_ruleset
    people = [each["id"] for each in cast.gm.get(f"campaigns/{demo}/characters/")["results"]]
    before = [cast.gm.get(at(each))["sheet"] for each in people]
    sections = [each for each in Forms(GAMES[system], starter).sections if each != "traits"]
    kept = {"stances": -1, "archetypes": -1, "skills": -1}
    cast.gm.patch(
        f"campaigns/{demo}/ruleset/", **{s: dict.fromkeys(list(getattr(starter, s))[: kept.get(s)]) for s in sections}
    )
    assert len(crawl(cast.gm, demo)) > 20
    for each, sheet in zip(people, before, strict=True):
        assert cast.gm.patch(at(each), name="x")["sheet"] == sheet
        assert cast.gm.get(at(cast.gm.do(at(each), "copy")["character"]))["derived"] == cast.gm.get(at(each))["derived"]


def test_a_daywalker_stays_one_when_its_archetype_is_removed(cast):
    jade = cast.make({"archetype": "jade", "stats": cast.gm.get(at(cast.hero()))["sheet"]["stats"]})
    cast.gm.patch(f"{cast.campaign}ruleset/", archetypes={"jade": None})
    assert cast.gm.get(at(jade))["derived"]["corruption"] is None


def test_a_closed_encounter_is_used_again_with_new_unhurt_foes(cast):
    hero = cast.hero()
    cast.prepare(hero)
    (rat,) = cast.step("add_foes", foe="rat")["characters"]
    cast.step("start")
    cast.gm.do(at(rat), "damage", amount=99)
    cast.step("finish")
    cast.step("close")
    again = cast.gm.get(f"encounters/{cast.step('reuse')['encounter']}/")
    (new_rat,) = set(again["order"]) - {hero}
    assert (again["phase"], again["secret"], len(again["order"])) == ("preparation", True, 2)
    assert (cast.hp(new_rat), cast.hp(rat)) == (6, 0)


def test_removing_a_foe_and_resetting_the_numbers_say_so_and_can_be_taken_back(cast):
    boss = cast.gm.get(f"{cast.campaign}ruleset/")["foes"]["rat"] | {"name": "鼠王"}
    cast.gm.patch(f"{cast.campaign}ruleset/", foes={"boss": boss}, daylight={"dawn": 5})
    before, revisions = house_rules(cast), []
    for path, fields in (("library/foes/boss/", {"_remove": "1"}), ("rules/reset/", {"numbers": "1"})):
        toast = cast.gm.submit(cast.campaign + path, fields).content.decode()
        assert "The house rules have changed" in toast
        assert "Undo" in toast
        revisions.append(cast.revision)
    assert house_rules(cast)["rules"] == GAMES["alpha"].opening_rules
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=revisions[0]) == (409, "undo_blocked")
    rewound = cast.undo(revision=revisions[0], rewind=True)["revision"]
    assert house_rules(cast) == before
    assert not any("Foes" in line for line in cast.said(cast.mei))
    cast.undo(revision=rewound)
    assert house_rules(cast)["rules"] == GAMES["alpha"].opening_rules


def test_a_sheet_keeps_an_archetype_whose_adding_is_undone(cast):
    scholar = cast.gm.get(f"{cast.campaign}ruleset/")["archetypes"]["scholar"]
    cast.gm.patch(f"{cast.campaign}ruleset/", archetypes={"sage": scholar})
    added, hero = cast.revision, cast.make({"archetype": "sage", "stats": STATS})
    before = cast.gm.get(at(hero))["derived"]
    cast.undo(revision=added)
    assert "sage" not in cast.gm.get(f"{cast.campaign}ruleset/")["archetypes"]
    assert cast.gm.get(at(hero))["derived"] == before


@pytest.mark.parametrize(("system", "foe"), [("alpha", "rat"), ("infinity", "shambler")])
def test_a_foes_weapon_can_come_from_the_library(db, system, foe):
    cast = Cast(system)
    path, (key, weapon) = (
        f"{cast.campaign}library/foes/{foe}/",
        cast.gm.get(f"{cast.campaign}ruleset/")["weapons"].popitem(),
    )
    page = cast.gm.page(path)
    assert f'name="foes.{foe}.sheet.weapons.copy"' in page
    cast.gm.submit(path, Filled(page).fields | {f"foes.{foe}.sheet.weapons.copy": key})
    assert cast.gm.get(f"{cast.campaign}ruleset/")["foes"][foe]["sheet"]["weapons"][-1] == weapon


def test_taking_in_a_pack_on_the_page_says_what_it_did(cast):
    pack = cast.gm.get(f"{cast.campaign}house-rules/") | {"rules": {"allies_swap_freely": True}}

    def take_in():
        file = SimpleUploadedFile("x.json", json.dumps(pack).encode())
        return cast.gm.submit(f"{cast.campaign}rules/pack/", {"file": file}).content.decode()

    assert "Undo" in take_in()
    assert take_in() == "Nothing has changed."


def test_two_dialogs_on_one_entry_each_save_only_what_was_edited_in_them(cast):
    path = f"{cast.campaign}library/foes/hound/"
    first, second = (Filled(cast.gm.page(path)).fields for _ in range(2))
    damage = next(name for name in first if "weapons.0.damage" in name)
    name = next(name for name in second if name.startswith("foes.hound.name"))
    assert cast.gm.submit(path, first | {damage: ["7"]}).status_code == 200
    assert cast.gm.submit(path, second | {name: "Wolf"}).status_code == 200
    hound = cast.gm.get(f"{cast.campaign}ruleset/")["foes"]["hound"]
    assert (hound["name"], hound["sheet"]["weapons"][0]["damage"]) == ("Wolf", "7")
