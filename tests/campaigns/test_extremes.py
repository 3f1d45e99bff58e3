"""Whatever is accepted can be shown to everyone, and whatever is refused has saved nothing.

Commands come from the registry and their fields from their schemas, so a new one is covered unasked.
"""

from contextlib import contextmanager
from functools import cache
from random import Random

import pytest
from django.db import transaction

from core.models import Campaign, Entry, Record
from core.storage import commands as storage
from core.storage.kinds import KINDS
from rules import registry
from rules.core.base import MILLION
from rules.dice.source import Dice
from tests.cast import Person, at
from tests.extremes import WIDE, Extremes
from tests.pictures import picture
from tests.routes import Atlas, fetch
from tests.sounds import add_sound

# Only PostgreSQL enforces the width of a column.
SORTS = (pytest.param("largest", marks=pytest.mark.postgres), "smallest", "emptiest")


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Demo:
    """A game's demo. If it has a fight, it is the turn of Mei's character."""

    def __init__(self, system):
        self.game, self.gm, self.mei, self.spectator = registry.GAMES[system], *map(Person, ("gm", "mei", "spectator"))
        self.people = {"gm": self.gm, "player": self.mei, "spectator": self.spectator}
        self.id = self.gm.post("campaigns/", system=system, demo=True)["id"]
        self.campaign = f"campaigns/{self.id}/"
        for role, person in (("player", self.mei), ("spectator", self.spectator)):
            person.post(f"invites/{self.gm.post(f'{self.campaign}invites/', role=role)['code']}/accept/")
        self.hero, self.ally = [row["id"] for row in self.listed("characters") if not row["npc"]][:2]
        self.gm.do(at(self.hero), "hand_over", user=self.mei.user.id)
        self.paths = {"campaign": self.campaign, "character": at(self.hero)}
        self.paths |= {kind.name: f"{self.campaign}{kind.path}/" for kind in KINDS.values() if kind.single}
        if self.game.tracker:
            self.reach_the_heros_turn()
        self.known = self.real_ids() | self.show_a_map()
        self.check_main_pages("the start")

    def listed(self, what):
        return self.gm.get(f"{self.campaign}{what}/")["results"]

    def reach_the_heros_turn(self):
        fight = self.paths["encounter"] = f"encounters/{self.listed('encounters')[0]['id']}/"
        for character in self.gm.get(fight)["to_declare"]:
            self.gm.do(fight, "declare", character=character, stance="steady", force=True)
        while (active := self.gm.get(fight)["active"]) != self.hero:
            self.gm.do(fight, "end_turn", character=active)

    def show_a_map(self):
        """Puts the hero on a lasting map and shows it. Returns the values that the map's commands take."""
        map_id = self.gm.post(f"{self.campaign}maps/", name="水塔")["id"]
        path = self.paths["board"] = f"maps/{map_id}/"
        self.gm.do(path, "draw_door", line=[0, 0, 9, 9])
        self.gm.do(path, "put", character=self.hero, cell=[2, 1])
        pin = self.gm.do(path, "add_pin", cell=[2, 1], title="甲")["pin"]
        self.gm.do(self.paths["stage"], "show_map", map=map_id)
        if self.game.tracker:
            self.gm.do(self.paths["stage"], "turn_to_play")
        return {"map": map_id, "pin": pin}

    def real_ids(self):
        route = self.paths["route"]
        places = [self.gm.do(route, "add_place", name=name, x=1, y=1)["place"] for name in "甲乙"]
        known = dict.fromkeys(("character", "characters", "earners", "cast", "slot"), self.hero)
        known |= dict.fromkeys(("target", "targets", "opponent", "ally", "other", "patient"), self.ally)
        known |= {"user": self.mei.user.id, "scene": self.listed("scenes")[0]["id"], "rows": "items"}
        known |= {"place": places[0], "to": places[1], "near": places[1]}
        known |= {"cell": [1, 1], "line": [0, 0, 9, 9], "box": [0, 0, 9, 9], "skill": "athletics"}
        known["values"] = {"name": WIDE * 40, "count": MILLION, "note": WIDE * 250}
        self.gm.do(route, "edit_place", place=places[0], market=True)
        self.gm.do(route, "set_at", place=places[0], force=True)
        self.gm.do(self.campaign, "say", text="hello")
        known["revision"] = self.gm.get(self.campaign)["revision"]
        self.gm.do(at(self.hero), "add_effect", name="dread")
        known["effect"] = self.gm.get(at(self.hero))["effects"][-1]["id"]
        known["leg"] = self.gm.do(route, "add_leg", between=places, minutes=60)["leg"]
        ruleset = self.gm.get(f"{self.campaign}ruleset/")
        for field, section in ruleset.items():
            if isinstance(section, dict) and section and field.endswith("s"):
                known.setdefault(field.removesuffix("s"), next(iter(section)))
        for field, rows in self.gm.get(at(self.hero))["sheet"].items():
            if isinstance(rows, list) and rows and isinstance(rows[0], dict) and rows[0].get("id"):
                known[field.removesuffix("s")] = rows[0]["id"]
        if self.game.id == "infinity":
            known["entry"] = self.listed("catalogue")[0]["id"]
            self.gm.do(self.paths["film"], "begin_film", title="霧港")
            known["mission"] = self.gm.do(self.paths["film"], "add_mission", name="甲", reward="1")["mission"]
        if self.game.id == "arcana":
            known |= {"skill": "acting"}
        return known | {"row": known.get("item", "none")}

    def stored(self):
        campaign = Campaign.objects.filter(id=self.id).values_list("revision", "house_rules").get()
        states = Record.objects.filter(campaign=self.id).values_list("key", "stamp")
        return campaign, list(states), Entry.objects.filter(campaign=self.id).count()

    def attempt(self, method, path, body):
        """Sends a request as the GM. Returns the refusal, or None if it is accepted."""
        before = self.stored()
        reply = self.gm.request(method, path, body)
        assert reply.status_code < 500
        if reply.status_code < 300:
            return None
        assert self.stored() == before, f"{reply.json()} saved something"
        return reply.json()

    def send_all_that_is_taken(self, method, path, wrap, fields, required=()):
        """Leaves out one refused field after another, and returns whether what is left is accepted."""
        fields = dict(fields)
        while True:
            refusal = self.attempt(method, path, wrap(fields))
            optional = [name for name in fields if name not in required]
            if refusal is None or not optional:
                return refusal is None
            for name in [name for name in optional if name in str(refusal["field"]).split(".")] or optional[-1:]:
                del fields[name]

    def check_main_pages(self, cause, on_map=False):
        table, sheet = f"/{self.campaign}table/", f"/{at(self.hero)}"
        pages = [(self.gm, table), (self.mei, table), (self.mei, sheet)]
        if on_map:
            # A fight is in front of the map, so each page is turned to the stage.
            stage = f"/{self.campaign}live/table_page/?poll&view=stage&as="
            pages = [(self.gm, f"{stage}gm"), (self.mei, f"{stage}player")]
        for person, path in pages:
            status, text = fetch(person, path)
            # A command may hide or archive the character, which is then gone for its player.
            assert status in (200, 404), f"after {cause}, {path} gives {status}: {text[-300:]}"

    def statuses(self):
        statuses = {}
        for role, person in self.people.items():
            for path in Atlas(self.id, [self.hero]).paths(role):
                statuses[role, path] = fetch(person, path)[0]
        return statuses

    def extremes(self, sort, schema):
        return Extremes(sort, schema.get("$defs", {}), self.known)


@pytest.fixture(params=registry.GAMES)
def demo(request, db, monkeypatch):
    random = Random(0)
    monkeypatch.setattr(storage, "new_dice", lambda: Dice(random))
    return Demo(request.param)


@cache
def schema_of(model):
    return model.model_json_schema()


def every_command(demo):
    for address, path in demo.paths.items():
        for name, command in registry.commands(demo.game, address).items():
            yield name, f"{path}commands/", schema_of(command)


def send_command(demo, sort, name, path, schema):
    extremes = demo.extremes(sort, schema)
    fields = extremes.fields(extremes.resolved(schema))
    for field in ("type", "force", "faces"):
        fields.pop(field, None)
    fixed = {"type": name} | ({"force": True} if "force" in schema["properties"] else {})
    return demo.send_all_that_is_taken("post", path, lambda some: some | fixed, fields, schema.get("required", ()))


def sheet_schema(demo):
    return schema_of(demo.game.character_type.model_fields["sheet"].annotation)


def sheet_fields(demo):
    return sheet_schema(demo)["properties"]


def fill_field(demo, sort, field):
    """Gives a field of the hero's sheet an extreme value, or one more row of them. Returns whether that is taken."""
    schema = sheet_schema(demo)
    extremes, sheet, its_schema = demo.extremes(sort, schema), at(demo.hero), schema["properties"][field]
    row = extremes.resolved(its_schema.get("items", {}))
    if "properties" not in row:
        return demo.attempt("patch", sheet, {"sheet": {field: extremes.value(its_schema, field)}}) is None

    def add_row(values):
        return {"type": "add_row", "rows": field, "values": values}

    required = row.get("required", ())
    return demo.send_all_that_is_taken("post", f"{sheet}commands/", add_row, extremes.fields(row), required)


@pytest.mark.parametrize("sort", SORTS)
def test_each_command_with_extreme_fields_is_refused_or_leaves_the_main_pages_standing(demo, sort):
    accepted = []
    for name, path, schema in every_command(demo):
        with rolled_back():
            if send_command(demo, sort, name, path, schema):
                accepted.append(name)
                demo.check_main_pages(name, on_map=path.startswith("maps/"))
    assert len(accepted) > len(list(every_command(demo))) / 3


@pytest.mark.parametrize("sort", SORTS)
def test_each_field_of_a_sheet_refuses_an_extreme_value_or_shows_it(demo, sort):
    accepted = []
    for field in sheet_fields(demo):
        with rolled_back():
            if fill_field(demo, sort, field):
                accepted.append(field)
                demo.check_main_pages(field)
    assert len(accepted) > len(sheet_fields(demo)) * 3 / 4


def send_all_the_largest_values(demo):
    for field in sheet_fields(demo):
        if field not in ("dead", "unconscious", "object"):
            fill_field(demo, "largest", field)
    for name, path, schema in every_command(demo):
        if name.startswith(("add_", "set_", "edit", "create_", "say", "narrate", "stock", "fund", "begin_")):
            send_command(demo, "largest", name, path, schema)


def test_every_page_that_opened_still_opens_after_all_the_largest_values_at_once(demo):
    # Everyone signs in first, so that their sessions outlast the rollback.
    for person in demo.people.values():
        person.page(demo.campaign)
    with rolled_back():
        send_all_the_largest_values(demo)
        statuses = demo.statuses()
    assert [key for key, status in statuses.items() if status >= 500] == []
    refused = [key for key, status in statuses.items() if status == 400]
    opened_before = [(role, path) for role, path in refused if fetch(demo.people[role], path)[0] == 200]
    assert opened_before == []


@pytest.mark.parametrize("demo", ["alpha"], indirect=True)
@pytest.mark.parametrize("formula", ["VIT*999*999", "0-VIT*999", "VIT/(AGI-AGI)"])
def test_the_main_pages_stand_after_the_workbenchs_most_extreme_changes(demo, formula):
    rules, hero = f"{demo.campaign}ruleset/", at(demo.hero)
    row = demo.gm.do(hero, "add_row", rows="weapons", template="revolver")["row"]
    formulas = dict.fromkeys(demo.gm.get(rules)["formulas"], formula)
    demo.gm.patch(rules, formulas=formulas, skills={"wide": {"name": WIDE * 40, "stat": "DEX"}})
    demo.gm.patch(hero, sheet={"skills": {"wide": 999}})
    demo.gm.do(hero, "check", skill="wide")
    demo.gm.do(demo.campaign, "call_check", skill="wide")
    demo.gm.patch(rules, weapons={"revolver": {"name": WIDE * 40, "range": 999}})
    demo.check_main_pages("the offer")
    demo.mei.do(hero, "take_update", row=row, entry="revolver")
    demo.gm.patch(rules, weapons={"revolver": {"range": 1}})
    demo.gm.do(demo.campaign, "update_holders", library="weapons", entry="revolver")
    demo.check_main_pages("the updates")


def send_largest(demo, address, name, **fixed):
    """Sends one command with these fields, and with the largest values in the others. It must be accepted."""
    schema = schema_of(registry.commands(demo.game, address)[name])
    extremes = demo.extremes("largest", schema)
    fields = extremes.fields(extremes.resolved(schema))
    fields.pop("group", None)
    fixed |= {"type": name, "force": True}
    path, required = f"{demo.paths[address]}commands/", schema.get("required", ())
    is_accepted = demo.send_all_that_is_taken("post", path, lambda some: some | fixed, fields, required)
    assert is_accepted, (name, demo.attempt("post", path, fields | fixed))
    demo.check_main_pages(name, on_map=address == "board")


@pytest.mark.parametrize("demo", ["infinity"], indirect=True)
def test_the_commands_that_need_something_done_first_leave_the_main_pages_standing(demo):
    gm, here, line = demo.gm, demo.paths["board"], demo.known["line"]
    gm.patch(at(demo.hero), sheet={"gene_lock": 2, "gene_practice": 20, "attributes": {"strength": 9}})
    gm.do(at(demo.hero), "open_gene_lock", force=True)
    send_largest(demo, "character", "shift_gene_lock", raised="dexterity")
    for command in ("finish", "close"):
        gm.do(demo.paths["encounter"], command)

    send_largest(demo, "stage", "play_sound", sound=add_sound(demo, WIDE * 40))
    send_largest(demo, "board", "make_windows", line=line)
    send_largest(demo, "board", "make_door", line=line)
    trap = gm.do(here, "add_pin", cell=[3, 1], title=WIDE * 20, trap=True)["pin"]
    demo.mei.do(here, "move", character=demo.hero, to=[3, 1])
    send_largest(demo, "board", "rearm_trap", pin=trap)
    attic = gm.post(f"{demo.campaign}maps/", name=WIDE * 20)["id"]
    stairs = gm.do(here, "add_pin", cell=[4, 1], title=WIDE * 20, leads_to={"map": attic, "cell": [29, 19]})["pin"]
    for command in ("take_way_out", "send_party"):
        with rolled_back():
            send_largest(demo, "board", command, pin=stairs)

    nests = [gm.do(here, "place_foes", foe="shambler", cell=[row, row + 9], name=WIDE * row) for row in (1, 9)]
    send_largest(demo, "board", "set_peaceful", character=nests[0]["characters"][0])
    demo.paths["encounter"] = f"encounters/{nests[0]['encounter']}/"
    send_largest(demo, "encounter", "draw_in", other=nests[1]["encounter"])
    gm.upload(f"{here}board/", picture((600, 400)))
    send_largest(demo, "board", "remove_picture")

    group = gm.do(demo.campaign, "split", name="甲", characters=[demo.hero])["group"]
    for command in ("rename_group", "regroup", "rejoin"):
        moving = {"characters": [demo.ally]} if command == "regroup" else {}
        send_largest(demo, "campaign", command, group=group, **moving)
