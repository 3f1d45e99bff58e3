"""A demo's expedition, from its data. It leads from a scene of its own to the one that is on the stage."""

from typing import Any

from rules.core.commands.clock import SetClock
from rules.core.game import demo_of
from rules.core.goods import stash_goods
from rules.core.play import Play
from rules.core.stage.commands import CreateScene, Show, get_stage
from rules.core.text import say
from rules.tracker.commands.roster import AddFoes
from rules.tracker.commands.scene import CreateEncounter
from rules.travel.commands.chart import AddLeg, AddPlace, EditPlace
from rules.travel.commands.equipment import AddSupply, SetVehicle
from rules.travel.commands.market import ListGoods
from rules.travel.state import caravan_of


def _draw(play: Play, demo: dict[str, Any], table: str) -> dict[str, str]:
    """Returns the places' ids."""
    ids = {}
    for key, place in demo["places"].items():
        AddPlace(**place | {"name": say(place["name"], play.by.language)}).run(play)
        ids[key] = play.result["place"]
    for leg in demo["legs"]:
        (one, other), page = leg["between"], table if leg.get("rolled") else None
        AddLeg(between=(ids[one], ids[other]), minutes=leg["minutes"], by_day=page, by_night=page).run(play)
    for rows, templates in demo["market"].items():
        for template in templates:
            ListGoods(place=ids["town"], rows=rows, template=template).run(play)
    ListGoods(place=ids["station"], template=demo["salvage"], price=0).run(play)
    EditPlace(place=ids["station"], pays=0).run(play)
    return ids


def _fit_out(play: Play, demo: dict[str, Any]) -> None:
    items, language = play.ruleset.library("items"), play.by.language
    SetClock(day=1, time=demo["time"]).run(play)
    play.stash = play.stash.but(money=demo["money"])
    for key, count in demo["stash"].items():
        stash_goods.stow(play, "items", items[key].but(count=count).model_dump())
    for supply in map(dict, demo["supplies"]):
        AddSupply(name=say(items[supply.pop("item")].name, language), **supply).run(play)
    SetVehicle(vehicle=demo["vehicle"] | {"name": say(demo["vehicle"]["name"], language)}).run(play)


def _lay_ambush(play: Play, ambush: dict[str, Any]) -> None:
    CreateEncounter(name=say(ambush["name"], play.by.language), secret=True, with_party=True).run(play)
    AddFoes(encounter=play.fight.id, foe=ambush["foe"], count=ambush["count"]).run(play)
    demo_of(play.game).ready_fight(play)
    play.encounter_id = None


def set_out(play: Play, demo: dict[str, Any], notes: str, table: str) -> None:
    """`notes` and `table` are the ids of its pages. The log begins with its scene."""
    last, scene, language = get_stage(play).scene, demo["scene"], play.by.language
    assert last
    places = _draw(play, demo, table)
    _fit_out(play, demo)
    _lay_ambush(play, demo["ambush"])
    EditPlace(place=places["station"], scenes=(last.id,), encounters=tuple(filter(None, [last.leads_to]))).run(play)
    play.others["route"] = caravan_of(play).but(bound=places["station"])
    texts = {name: say(scene[name], language) for name in ("title", "text")}
    CreateScene(backdrop=scene["backdrop"], notes=notes, leads_to="route", **texts).run(play)
    Show(scene=play.result["scene"]).run(play)
    del play.events[:-1]
