"""Stories of what one group of a split party does without the other."""

from tests.cast import at
from tests.secret_stories.maps import lay_map, walks
from tests.swapping import tries


def split_off(cast, *characters):
    """Returns the id of a new group. Mei and the spectator stay with the rest."""
    return cast.gm.do(cast.campaign, "split", name="Cellar", characters=characters)["group"]


def another_group_on_the_same_map(cast, hero, other, secret):
    """Behind a shut door, Jun's group walks, springs a trap, meets foes and fights them, while Mei's walks about."""
    map_id, path = lay_map(cast, "Tower", hero)
    cast.gm.do(path, "draw_wall", line=[8, 0, 8, 8])
    cast.gm.do(path, "draw_door", line=[8, 4, 8, 5])
    cast.gm.do(path, "put", character=other, cell=[7, 4])
    pit = cast.gm.do(path, "add_pin", cell=[6, 1], title="Pit", trap=True)["pin"]
    guard = cast.foe("Guard")
    cast.gm.do(path, "put", character=guard, cell=[6, 7])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    rats = cast.gm.do(path, "place_foes", foe="rat", count=2, cell=[10, 4], name=["butler", "cook"][secret])
    group = split_off(cast, other)

    cast.jun.do(path, "move", character=other, to=[6, 1 + secret])
    cast.jun.do(path, "door", character=other, door=1, walk=True)
    if secret:
        cast.gm.do(path, "edit_pin", pin=pit, title="Darts", group=group)
    else:
        cast.gm.do(path, "rearm_trap", pin=pit, group=group)
    cast.gm.do(at(guard), "damage", amount=1 + 50 * secret, group=group)
    cast.gm.do(path, "hold", held=bool(secret), group=group)
    cast.fight = f"encounters/{rats['encounter']}/"
    cast.step("start")
    cast.declare_all()
    cast.gm.do(at(other), "damage", amount=1 + 9 * secret)
    cast.gm.do(at(other), "add_effect", name=["cursed", "blessed"][secret])

    own_rat = cast.gm.do(path, "place_foes", foe="rat", cell=[1, 1], group="rest")["characters"][0]
    assert walks(cast, path, hero, [0, 0], [6, 1], [10, 4]) == [200, 409, 409]
    tries(cast, "mei", f"{cast.fight}commands/", type="end_turn", character=hero)
    return [guard, own_rat, rats["characters"][0]]


def another_groups_map_and_fight(cast, hero, other, secret):
    """Jun's group takes the stairs to another map, and meets someone. It then fights, while Mei's has its own fight."""
    hall, path = lay_map(cast, "Hall", hero)
    far_end = {"map": cast.gm.post(f"{cast.campaign}maps/", name=["Crypt", "Attic"][secret])["id"], "cell": [secret, 3]}
    cast.gm.do(path, "put", character=other, cell=[9, 4])
    stairs = cast.gm.do(path, "add_pin", cell=[9, 5], title="Stairs", leads_to=far_end)["pin"]
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=hall)
    foe, own_foe = cast.foe(["Lurker", "Stalker"][secret]), cast.foe()
    group = split_off(cast, other)

    cast.jun.do(path, "take_way_out", character=other, pin=stairs)
    roof = {"map": cast.gm.post(f"{cast.campaign}maps/", name="Roof")["id"], "cell": [secret, 1]}
    far_path = f"maps/{far_end['map']}/"
    ladder = cast.gm.do(far_path, "add_pin", cell=[5, 5], title="Ladder", leads_to=roof)["pin"]
    cast.gm.do(far_path, "send_party", pin=ladder, group=group)
    cast.gm.do(cast.campaign, "rename_group", group=group, name=["Upstairs", "Downstairs"][secret])
    cast.gm.do(at(foe), "expose", exposure="open", group=group)
    cast.start(other, foe)
    cast.step("attack", character=other, target=foe, damage="3", faces=[12 + secret] * 3)
    cast.gm.do(at(other), "add_row", rows="items", values={"name": ["butler", "cook"][secret]})
    cast.gm.do(at(other), "damage", amount=1 + 50 * secret)
    cast.start(hero, own_foe)
    return [foe, own_foe]


def a_fight_that_was_not_told_of(cast, hero, other, secret):
    group = split_off(cast, other)
    cast.start(other)
    cast.step("set_scene", name=["butler", "cook"][secret])
    cast.step("finish")
    cast.step("close")
    cast.gm.do(cast.campaign, "rejoin", group=group)
    return []


def what_a_newcomer_knew(cast, hero, other, secret):
    """Jun's character meets someone and fights, and is then moved to Mei's group."""
    group = split_off(cast, other)
    cast.gm.do(at(cast.foe(["butler", "cook"][secret])), "expose", exposure="seen", group=group)
    cast.start(other)
    cast.step("set_scene", name=["pantry", "attic"][secret])
    cast.step("finish")
    cast.step("close")
    cast.gm.do(cast.campaign, "regroup", group="rest", characters=[other])
    return []


def another_groups_cards(cast, hero, other, secret):
    foe, cards = cast.make({}, name=["Lurker", "Stalker"][secret], npc=True), f"{cast.campaign}cards/"
    cast.gm.do(cards, "deal", character=hero, main=["cups-2"])
    cast.gm.do(cards, "deal", character=other, main=["cups-7", "coins-2"])
    split_off(cast, other)
    for _ in range(2):
        sides = {role: {"character": key, "skill": "acting"} for role, key in (("active", other), ("passive", foe))}
        cast.gm.do(cards, "contest", **sides)
        if not cast.jun.get(cards)["discard"]:
            cast.jun.do(cards, "play", character=other, main=[["cups-7", "coins-2"][secret]])
            cast.gm.do(cards, "play", character=foe)
            cast.gm.do(cards, "resolve")
    cast.gm.do(cards, "deal", character=other, main=["swords-3", "swords-4"][: 1 + secret])
    cast.gm.do(cards, "contest", active={"character": hero, "skill": "acting"}, passive={"values": [7]})
    return [foe]
