"""Stories of what maps and the route keep from players."""

from random import Random
from unittest.mock import patch

from rules.dice.source import Dice
from tests.cast import at
from tests.combat.board.maps import ROOM
from tests.pictures import picture
from tests.sounds import add_sound
from tests.swapping import tries


def lay_map(cast, name, hero, **plan):
    """Returns the id and the path of a new map with two rooms. The hero stands at the door, in the left one."""
    map_id = cast.gm.post(f"{cast.campaign}maps/", name=name)["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", **ROOM | plan)
    cast.gm.do(path, "put", character=hero, cell=[4, 4])
    return map_id, path


def walks(cast, path, hero, *goals):
    """Has Mei preview and then try a move to each cell. Returns the statuses of the moves."""
    statuses = []
    for goal in goals:
        tries(cast, "mei", f"{path}preview/", type="move", character=hero, to=goal)
        statuses.append(tries(cast, "mei", f"{path}commands/", type="move", character=hero, to=goal))
    return statuses


def foes_that_wait_on_a_map(cast, hero, other, secret):
    """The party meets one rat. What else waits, and what its encounter and the other maps are called, is secret."""
    cast.gm.post(f"{cast.campaign}maps/", name=["Crypt", "Attic"][secret])
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Tower")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", width=12, height=8, walls=[[5, 0, 5, 8]], fog=True)
    cast.gm.do(path, "put_party", cell=[1, 1])
    rats = cast.gm.do(path, "place_foes", foe="rat", count=1 + secret, cell=[9, 4], name=["Nest", "Den"][secret])
    lurker = cast.foe(["Lurker", "Stalker"][secret])
    cast.gm.do(path, "put", character=lurker, cell=[3, 3 + secret], hidden=True)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    met = cast.gm.do(path, "place_foes", foe="rat", cell=[4, 7], encounter=rats["encounter"])
    return [lurker, *met["characters"]]


def secret_places_legs_and_road_tables(cast, hero, other, secret):
    route, word = f"{cast.campaign}route/", ["butler", "cook"][secret]
    scene = cast.gm.post(f"{cast.campaign}scenes/", title=word)["id"]
    page = cast.gm.post(f"{cast.campaign}pages/", title=word, body=f"|1d{6 + secret}|{word}|\n|-|-|\n|1+|[[{word}]]|")[
        "id"
    ]
    town, bridge, tower = (cast.gm.do(route, "add_place", name=name, x=1, y=1)["place"] for name in "鎮橋塔")
    lair = cast.gm.do(route, "add_place", name=word, x=secret, y=1, secret=True)["place"]
    cast.gm.do(route, "edit_place", place=tower, page=page, scenes=[scene])
    cast.gm.do(route, "list_goods", place=tower, name=word, price=secret)
    cast.gm.do(route, "add_leg", between=[town, bridge], minutes=60, by_night=page)
    cast.gm.do(route, "add_leg", between=[bridge, tower], minutes=60, by_day=[page, None][secret], rolls=1 + secret)
    cast.gm.do(route, "add_leg", between=[town, tower], minutes=1 + secret, secret=True)
    for end in (town, [bridge, tower][secret]):
        cast.gm.do(route, "add_leg", between=[end, lair], minutes=1)
    cast.gm.do(f"{cast.campaign}stage/", "show_route")
    assert cast.gm.do(route, "travel", to=tower)["met"] == scene
    return []


def pins_traps_and_ways_out(cast, hero, other, secret):
    """A trap is sprung and some stairs are taken, and both are undone. Another trap lies on the way, or off it."""
    hall = cast.gm.post(f"{cast.campaign}maps/", name="Hall")["id"]
    far_end = {"map": cast.gm.post(f"{cast.campaign}maps/", name=["Crypt", "Attic"][secret])["id"], "cell": [secret, 3]}
    path = f"maps/{hall}/"
    page = cast.gm.post(f"{cast.campaign}pages/", title="Notes")["id"]
    cast.gm.do(path, "put", character=hero, cell=[0, 0])
    cast.gm.do(path, "paint", layer="fog", cell=[9, 9])
    cast.gm.do(path, "add_pin", cell=[9, 9], title=["Altar", "Well"][secret])
    cast.gm.do(path, "add_pin", cell=[1, 1], title=["Gold", "Bones"][secret], secret=True)
    cast.gm.do(path, "add_pin", cell=[1, 0], title=["Pit", "Darts"][secret], trap=True)
    cast.gm.do(path, "add_pin", cell=[0, 1 + secret], title="Net", trap=True)
    stairs = cast.gm.do(path, "add_pin", cell=[1, 1], title="Stairs", leads_to=far_end, page=[page, None][secret])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=hall)
    cast.mei.do(path, "move", character=hero, to=[1, 0])
    cast.undo()
    cast.mei.do(path, "take_way_out", character=hero, pin=stairs["pin"])
    cast.undo()
    return []


def a_map_that_was_shown_by_mistake(cast, hero, other, secret):
    map_id, path = lay_map(cast, ["butler", "cook"][secret], hero, width=12 + secret)
    foe = cast.foe(["Lurker", "Stalker"][secret])
    cast.gm.do(path, "put", character=foe, cell=[1, 1])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.undo()
    cast.gm.do(path, "move", character=hero, to=[4, secret])
    assert walks(cast, path, hero, [12, 0]) == [404]
    return [foe]


def what_is_beyond_a_shut_door(cast, hero, other, secret):
    """The party has seen the far room and its guard. Then the room is redrawn, and an encounter waits in it."""
    map_id, path = lay_map(cast, "Tower", hero)
    guard, foe = cast.foe("Guard"), cast.foe(["Lurker", "Stalker"][secret])
    cast.gm.do(path, "put", character=guard, cell=[9, 4])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    for is_open in (True, False):
        cast.mei.do(path, "door", character=hero, door=0, open=is_open)

    cast.gm.do(path, ["draw_wall", "draw_window"][secret], line=[7 + secret, 0, 7 + secret, 8])
    cast.gm.do(path, "draw_door", line=[7 + secret, 4, 7 + secret, 5], secret=bool(secret))
    cast.gm.do(path, "paint", layer=["cover", "rough"][secret], cell=[6, 4])
    cast.gm.do(path, "add_pin", cell=[6, 4], title=["traitor", "loyal"][secret], secret=True)
    cast.gm.do(at(guard), "damage", amount=1 + 50 * secret)
    cast.prepare(foe, secret=True, map=map_id)
    cast.step("put", character=foe, cell=[10, secret])
    assert walks(cast, path, hero, [10, 0], [9, 4], [0, 0]) == [409, 409, 200]
    for number in (1, 2):
        tries(cast, "mei", f"{path}commands/", type="door", character=hero, door=number)
    tries(cast, "mei", f"{path}commands/", type="move", character=foe, to=[1, 1])
    return [guard, foe]


def what_darkness_and_hiding_keep(cast, hero, other, secret):
    """One NPC is in the dark, and another hides in the light. Jun's character scouts the far room in secret."""
    map_id, path = lay_map(cast, "Cellar", hero)
    cast.gm.do(path, "edit_board", darkness_hides=True)
    cast.gm.do(path, "set_light", cell=[3, 4], radius=2)
    in_the_dark, hiding = (cast.make({}, name=name, npc=True) for name in (["Lurker", "Stalker"][secret], "Ghost"))
    cast.gm.do(path, "put", character=in_the_dark, cell=[secret, 0])
    cast.gm.do(path, "put", character=hiding, cell=[3, 3 + 2 * secret])
    cast.gm.do(path, "hide_token", character=hiding)
    cast.gm.do(path, "paint", layer="rough", cell=[secret, 7])
    cast.gm.do(path, "add_pin", cell=[2 + secret, 5], title="Pit", trap=True)
    cast.gm.do(at(other), "expose", exposure="hidden")
    cast.gm.do(path, "put", character=other, cell=[9, 4])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.jun.do(path, "move", character=other, to=[9, 3 + 2 * secret])
    tries(cast, "mei", f"{path}preview/", type="move", character=hero, to=[3, 5])
    assert walks(cast, path, hero, [0, 0], [9, 4], [2, 4]) == [409, 409, 200]
    return [in_the_dark, hiding]


def where_a_hidden_character_has_gone(cast, hero, other, secret):
    """Jun's character takes the stairs while it hides, and walks about on the far map."""
    map_id, path = lay_map(cast, "Hall", hero)
    far_id = cast.gm.post(f"{cast.campaign}maps/", name=["Crypt", "Attic"][secret])["id"]
    stairs = cast.gm.do(path, "add_pin", cell=[1, 1], title="Stairs", leads_to={"map": far_id, "cell": [secret, 3]})
    cast.gm.do(at(other), "expose", exposure="hidden")
    cast.gm.do(path, "put", character=other, cell=[1, 1])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.jun.do(path, "take_way_out", character=other, pin=stairs["pin"])
    cast.jun.do(f"maps/{far_id}/", "move", character=other, to=[5, secret])
    return []


def what_is_reworked_out_of_sight(cast, hero, other, secret):
    """The GM reworks the room behind the shut door, with its pins and its foes, and a map that nobody has seen."""
    word = ["butler", "cook"][secret]
    map_id, path = lay_map(cast, "Tower", hero)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.mei.do(path, "follow", character=hero, follows=False)
    lines = [[8, 1, 8, 2], [8, 5, 8, 6]]
    for line in lines:
        cast.gm.do(path, "draw_door", line=line)
        cast.gm.do(path, "make_windows", line=line)
    cast.gm.do(path, "make_door", line=lines[secret])
    pins = [cast.gm.do(path, "add_pin", cell=[10, row], title="Well")["pin"] for row in (1, 2)]
    cast.gm.do(path, "edit_pin", pin=pins[secret], title=word)
    cast.gm.do(path, "remove_pin", pin=pins[1 - secret])

    nests = [cast.gm.do(path, "place_foes", foe="rat", cell=[9, row], name=f"{word} {row}") for row in (3, 6)]
    rats = [nest["characters"][0] for nest in nests]
    cast.gm.do(path, "set_peaceful", character=rats[secret])
    cast.gm.do(path, "set_dark_sight", character=rats[secret], metres=9)
    cast.gm.do(path, "set_size", character=rats[secret], cells=2)
    cast.gm.do(f"encounters/{nests[secret]['encounter']}/", "draw_in", other=nests[1 - secret]["encounter"])

    unseen = f"maps/{cast.gm.do(cast.campaign, 'create_map', name='Attic', width=9 + secret)['map']}/"
    cast.gm.upload(f"{unseen}board/", picture((600, 400)))
    cast.gm.do(unseen, "remove_picture")
    cast.gm.do(unseen, "edit_map", name=word, music=[add_sound(cast), None][secret])
    assert walks(cast, path, hero, [9, 3], [0, 0]) == [409, 200]

    # A fight with the foes in sight must not take in the one behind the door.
    cast.gm.do(path, "put", character=cast.foe("Porter"), cell=[2, 2])
    cast.gm.do(path, "put", character=cast.foe(word), cell=[7, 3 + secret])
    # Its rolls for initiative are public, so both tellings get the same ones.
    with patch("core.storage.commands.new_dice", lambda: Dice(Random(7))):
        cast.gm.do(path, "fight_here")
    return rats
