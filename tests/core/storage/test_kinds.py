"""A kind of state that the product does not have, to show that one declaration is all it takes."""

from typing import Literal

import pytest

from campaigns import command_routes
from combat.models import Encounter
from core.storage.kinds import KINDS, Kind
from rules import registry
from rules.core.base import Frozen, Key
from rules.core.commands.base import Command
from rules.core.mentions import CharacterId
from sheets.models import Character
from tests.cast import at
from tests.pictures import picture


class Ship(Frozen):
    id: Key
    captain: CharacterId
    flag: str
    leagues: int = 0


class Launch(Command):
    type: Literal["launch"] = "launch"
    captain: CharacterId
    flag: str

    def run(self, play):
        ship = Ship(id=play.dice.new_id(), captain=self.captain, flag=self.flag)
        play.others[ship.id], play.result["ship"] = ship, ship.id


class Sail(Command):
    address = "ship"
    type: Literal["sail"] = "sail"
    ship: Key

    def run(self, play):
        ship = play.others[self.ship]
        play.others[ship.id] = ship.but(leagues=ship.leagues + 1)
        play.result |= {"leagues": ship.leagues + 1, "captain": play[ship.captain].name}


@pytest.fixture
def _ships(monkeypatch, settings):
    from alpha_site import urls

    kind = Kind("ship", Ship, collection=lambda ship: "fleet", path="ships", images=lambda ship: [ship.flag])
    monkeypatch.setitem(KINDS, "ship", kind)
    monkeypatch.setattr(registry, "COMMON_COMMANDS", (*registry.COMMON_COMMANDS, Launch, Sail))
    monkeypatch.setattr(registry, "commands", registry.commands.__wrapped__)
    monkeypatch.setattr("core.api.schema.DESCRIBED_MODELS", [])
    monkeypatch.setattr("core.api.schema.UNAPPLIED_DESCRIPTIONS", [])
    route = urls.path("api/v1/", urls.include([command_routes.api_route(kind)]))
    settings.ROOT_URLCONF = type("urls", (), {"urlpatterns": [route, *urls.urlpatterns]})


@pytest.mark.usefixtures("_ships")
def test_a_declared_kind_is_stored_addressed_undone_and_moved(cast):
    flag = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    ship = f"ships/{cast.gm.do(cast.campaign, 'launch', captain=cast.foe('Ahab'), flag=flag)['ship']}/"
    cast.gm.do(ship, "sail")
    cast.gm.do(ship, "sail")
    cast.undo()
    assert cast.outsider.refused(f"{ship}commands/", type="sail") == (404, "not_found")

    file = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    copy = Character.objects.exclude(campaign=cast.id)
    cast.outsider.upload("campaigns/import/", file)
    moved = copy.get().campaign
    key = moved.records.get(kind="ship").key
    assert cast.outsider.do(f"ships/{key}/", "sail") == {"leagues": 2, "captain": "Ahab"}
    assert moved.images.count() == 1


def test_each_apps_model_holds_its_own_records(cast):
    hero = cast.hero()
    cast.prepare(hero)
    cast.gm.do(at(hero), "archive")
    assert [(record.key, record.collection) for record in Character.objects.all()] == [(hero, "archive")]
    assert [f"encounters/{record.key}/" for record in Encounter.objects.all()] == [cast.fight]
