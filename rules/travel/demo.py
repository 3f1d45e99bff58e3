"""Building a demo's expedition from the game's demo data.

The expedition opens on a scene of its own. Its route leads to a station, where the demo's main scene waits.
"""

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
from rules.travel.state import change_caravan

DemoData = dict[str, Any]
"""This is a table of the demo's TOML file."""


def _with_translated_name(play: Play, fields: DemoData) -> DemoData:
    return fields | {"name": say(fields["name"], play.by.language)}


def _draw_chart(play: Play, demo: DemoData, table_page_id: str) -> dict[str, str]:
    """Adds the places and the legs. Returns the ids of the places, by their keys in the demo's data."""
    place_ids = {}
    for key, place in demo["places"].items():
        AddPlace(**_with_translated_name(play, place)).run(play)
        place_ids[key] = play.result["place"]
    for leg in demo["legs"]:
        one_end, other_end = leg["between"]
        between = (place_ids[one_end], place_ids[other_end])
        page_id = table_page_id if leg.get("rolled") else None
        AddLeg(between=between, minutes=leg["minutes"], by_day=page_id, by_night=page_id).run(play)
    return place_ids


def _stock_markets(play: Play, demo: DemoData, town_id: str, station_id: str) -> None:
    for library, template_ids in demo["market"].items():
        for template_id in template_ids:
            ListGoods(place=town_id, rows=library, template=template_id).run(play)
    # The station's salvage is a market in which the goods are free and nothing is paid for.
    ListGoods(place=station_id, template=demo["salvage"], price=0).run(play)
    EditPlace(place=station_id, pays=0).run(play)


def _equip_party(play: Play, demo: DemoData) -> None:
    """Gives the party its money, goods, supplies and vehicle."""
    items = play.ruleset.library("items")
    play.stash = play.stash.but(money=demo["money"])
    for item_id, count in demo["stash"].items():
        item = items[item_id].but(count=count)
        stash_goods.stow(play, "items", item.model_dump())
    for supply in demo["supplies"]:
        fields = dict(supply)
        item_id = fields.pop("item")
        AddSupply(name=say(items[item_id].name, play.by.language), **fields).run(play)
    SetVehicle(vehicle=_with_translated_name(play, demo["vehicle"])).run(play)


def _prepare_ambush(play: Play, ambush: DemoData) -> None:
    """Prepares the secret encounter that the road's table can lead to."""
    CreateEncounter(name=say(ambush["name"], play.by.language), secret=True, with_party=True).run(play)
    AddFoes(encounter=play.fight.id, foe=ambush["foe"], count=ambush["count"]).run(play)
    demo_of(play.game).ready_fight(play)
    # The commands that follow do not belong to the encounter.
    play.encounter_id = None


def _show_opening_scene(play: Play, scene: DemoData, notes_page_id: str) -> None:
    title = say(scene["title"], play.by.language)
    text = say(scene["text"], play.by.language)
    CreateScene(title=title, text=text, backdrop=scene["backdrop"], notes=notes_page_id, leads_to="route").run(play)
    Show(scene=play.result["scene"]).run(play)


def set_up_expedition(play: Play, demo: DemoData, notes_page_id: str, table_page_id: str) -> None:
    """Builds the expedition. The demo's main scene must be on the stage already.

    The two journal pages hold the GM's notes for the opening scene, and the table that is rolled on the road.
    """
    main_scene = get_stage(play).scene
    assert main_scene

    place_ids = _draw_chart(play, demo, table_page_id)
    station_id = place_ids["station"]
    _stock_markets(play, demo, place_ids["town"], station_id)
    SetClock(day=1, time=demo["time"]).run(play)
    _equip_party(play, demo)
    _prepare_ambush(play, demo["ambush"])

    encounter_ids = (main_scene.leads_to,) if main_scene.leads_to else ()
    EditPlace(place=station_id, scenes=(main_scene.id,), encounters=encounter_ids).run(play)
    change_caravan(play, bound=station_id)

    _show_opening_scene(play, demo["scene"], notes_page_id)
    # The log begins with the opening scene, and not with the making of the demo.
    del play.events[:-1]
