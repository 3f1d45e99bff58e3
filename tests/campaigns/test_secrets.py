"""Each case is played twice, differing only in a secret. All that a player can fetch must come out the same."""

import json

import pytest

from accounts.models import User
from tests.cast import STATS, Bot, at
from tests.combat.board.maps import ROOM
from tests.pictures import picture
from tests.routes import Atlas, fetch
from tests.sounds import add_sound
from tests.swapping import everything_for, played_both_ways, tries
from tests.table.adventures.test_bringing import HEAD, adventure, bring


def hidden_foe(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret], INS=20 + secret, AGI=5 + secret)
    cast.start(foe, hero, other, hidden=[foe])
    cast.step("attack", character=foe, target=hero, damage="3", faces=[12, 12 + secret, 13], modifier=5)
    cast.gm.do(at(hero), "add_effect", name="dread", until={"slot": foe})
    cast.gm.do(at(foe), "damage", amount=1 + secret)
    cast.undo()
    return [foe]


def a_notes_folder_properties_and_headings(cast, hero, other, secret):
    word = ["Cultist", "Vampire"][secret]
    pages = f"{cast.campaign}pages/"
    note = f"---\naliases: [{word}]\nrole: {word}\n---\n# Bar\nAle.\n:::gm\n# {word}\n:::"
    cast.gm.post(pages, title="Inn", body=note, folder=word, visibility="table")
    links = f"[[{word}/Inn]] [[Inn#{word}|there]] [[{word}]] [a note]({word}.md)\n\n![[Inn#Bar]]\n\n![[Inn#{word}]]"
    cast.gm.post(pages, title="Letter", body=links, visibility="table")
    return []


def seen_foes_numbers(cast, hero, other, secret):
    foe = cast.foe(AGI=12 + 3 * secret, VIT=13 + secret, INS=20 + secret, PHY=15 + 3 * secret)
    cast.gm.do(at(foe), "add_effect", name=["cursed", "blessed"][secret], adjust={"MOV": secret})
    cast.start(hero, foe, other)
    cast.step("attack", character=hero, target=foe, damage="2", faces=[13] * 3)
    cast.step("attack", character=foe, target=hero, damage="2", faces=[13] * 3, force=True)
    cast.gm.do(at(hero), "opposed", stat="PHY", opponent=foe, opponent_stat="AGI", faces=[20] * 3 + [1] * 3)
    cast.gm.post(f"{cast.campaign}rolls/", expression="1d6+{AGI}", character=foe, faces=[1])
    cast.gm.patch(at(foe), sheet={"stats": {"SOC": secret}}, background=str(secret))
    return [foe]


def what_a_foe_did_before_it_was_revealed(cast, hero, other, secret):
    foe = cast.foe()
    cast.start(foe, hero, other, hidden=[foe])
    cast.step("act", character=foe, kind="brief", text=["spits", "prays"][secret])
    cast.step("hide", character=foe, hidden=False)
    return [foe]


def faces(cast, hero, other, secret):
    """An NPC is known by sight while its archetype is secret, and a foe with a picture waits in the library."""
    npc = cast.make({"archetype": ["heretic", "scholar"][secret], "stats": STATS}, name="Priest", npc=True)
    cast.gm.do(at(npc), "expose", exposure="seen")
    cast.gm.do(cast.campaign, "say", text="Welcome", character=npc)
    cast.gm.upload(f"{cast.campaign}library/foes/{['rat', 'hound'][secret]}/picture/", picture((9, 9 + secret)))
    return [npc]


def notes_rolls_and_queues(cast, hero, other, secret):
    cast.start(hero, other)
    cast.gm.patch(at(hero), gm_notes=["traitor", "loyal"][secret])
    cast.jun.patch(at(other), notes=["in love", "in debt"][secret])
    cast.jun.post(f"{cast.campaign}rolls/", expression="S1d20", faces=[1 + secret])
    cast.gm.do(at(hero), "check", stat="INS", secret=True, faces=[1 + 19 * secret] * 3)
    cast.jun.do(cast.fight, "queue_stance", character=other, stance=["guard", "dash"][secret])
    return []


def a_quoted_whisper_and_its_picture(cast, hero, other, secret):
    """Jun answers aloud, and whether that quotes the GM's whisper is as secret as the whisper and its picture."""
    fields = {"text": ["butler", "priest"][secret], "to[]": cast.jun.user.id}
    whisper = cast.gm.upload(f"{cast.campaign}lines/", picture((9, 9 + secret)), **fields).json()["revision"]
    cast.jun.do(cast.campaign, "say", text="I see", quote=[whisper, None][secret])
    cast.jun.post(f"{cast.campaign}read/", revision=whisper * secret)
    return []


def a_secret_encounter(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret])
    cast.prepare(hero, foe, secret=True, scene=["ambush", "parley"][secret])
    cast.step("add_foes", foe="rat", count=1 + secret)
    return [foe]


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


def a_monsters_pool_and_track(cast, hero, other, secret):
    sheet = {"attributes": {"dexterity": 3 + secret, "perception": 4, "stamina": 9 + secret}, "temporary": secret}
    foe = cast.make(sheet, name="Ghoul", npc=True)
    cast.start(foe, hero, other)
    cast.step("end_turn", character=foe)
    cast.mei.do(cast.fight, "attack", character=hero, target=foe, faces=[2, 2, 2])
    cast.gm.do(at(foe), "damage", L=2)
    cast.gm.do(at(foe), "check", attribute="dexterity", faces=[8] * (3 + secret))
    cast.jun.do(cast.fight, "brace", character=other, willpower=bool(secret))
    return [foe]


def the_journal(cast, hero, other, secret):
    pages, culprit = f"{cast.campaign}pages/", ["butler", "cook"][secret]
    cast.gm.post(pages, title=culprit, body=f"[[Church]] {culprit}", tags=[culprit])
    foe = cast.foe(["Lurker", "Stalker"][secret])
    image = cast.gm.upload(f"{cast.campaign}images/", picture((9, 9 + secret))).json()["markdown"]
    body = (
        f"A [[{culprit}|priest]], a [[{cast.gm.get(at(foe))['name']}\\|shadow]].\n\n:::gm {culprit} [[甲]] {image}:::"
    )
    page = cast.gm.post(pages, title="Church", body=body, visibility="table")["id"]
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page})
    cast.gm.patch(f"pages/{page}/", body=body.replace(culprit, "nobody") if secret else body)
    cast.gm.patch(f"{cast.campaign}ruleset/", foes={"rat": {"name": culprit}})
    return [foe]


def hands_and_whispers(cast, hero, other, secret):
    foe, cards = cast.make({}, name="Ghost", npc=True), f"{cast.campaign}cards/"
    cast.gm.do(cards, "deal", character=other, main=[["cups-7", "coins-2"][secret]])
    cast.gm.do(cards, "deal", character=foe, main=[["cups-8", "swords-3"][secret]])
    cast.gm.do(cast.campaign, "say", text=["traitor", "loyal"][secret], to=[cast.jun.user.id])
    return [foe]


def scenes_in_waiting(cast, hero, other, secret):
    scenes, foe = f"{cast.campaign}scenes/", cast.foe(["Lurker", "Stalker"][secret])
    image = cast.gm.upload(f"{cast.campaign}images/", picture((9, 9 + secret))).json()["id"]
    notes = cast.gm.post(f"{cast.campaign}pages/", title=["butler", "cook"][secret])["id"]
    cast.gm.post(scenes, title=["traitor", "loyal"][secret], text=str(secret), image=image, cast=[foe][:secret])
    shown = cast.gm.post(scenes, title="Church", backdrop="town", notes=[notes, None][secret])["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=shown)
    return [foe]


def sounds_in_waiting(cast, hero, other, secret):
    """Rain is heard, but not its name. The other sound is a scene's music, and was played only by mistake."""
    stage = f"{cast.campaign}stage/"
    rain, scream = add_sound(cast, ["Rain", "Tears"][secret]), add_sound(cast, ["butler", "cook"][secret], 1 + secret)
    cast.gm.do(stage, "create_scene", title="Attic", music=[scream, None][secret])
    cast.gm.do(stage, "play_sound", sound=rain)
    cast.gm.do(stage, "play_sound", sound=scream, once=bool(secret))
    cast.undo()
    return []


def an_adventure_that_was_brought_in(cast, hero, other, secret):
    """Everything in it has another name in each telling, and none of its parts has been shared."""
    word = ["butler", "cook"][secret]
    head = json.dumps(HEAD)
    for name in ("The dry well", "Ada", "Leech", "Bucket", "Widow", "Wren", "Crypt", "Cellar", "Ambush", "Town"):
        head = head.replace(f'"{name}"', f'"{name} {word}"')
    bring(cast, adventure({f"pages/{word}.md": f"---\ntags: {word}\n---\n{word}"}, **json.loads(head)))
    characters = cast.gm.get(f"{cast.campaign}characters/")["results"]
    return [character["id"] for character in characters if word in character["name"]]


def who_else_is_awaited(cast, hero, other, secret):
    """In one telling the table also waits for Jun, whom the GM nudges."""
    cast.gm.do(cast.campaign, "call_check", stat="INS", characters=[hero], private=True)
    cast.jun.call("put", f"{cast.campaign}discord/mention/", {"discord_id": str(10**17 + secret)})
    if secret:
        cast.gm.do(cast.campaign, "call_check", stat="PHY", characters=[other], private=True)
        cast.gm.post(f"{cast.campaign}awaited/{cast.jun.user.id}/nudge/")
    else:
        cast.gm.do(at(other), "check", stat="PHY", secret=True)
    return []


def what_one_player_alone_is_told(cast, hero, other, secret):
    """In one telling Jun is whispered to, and in the other something else is done in secret."""
    word, jun = ["butler", "cook"][secret], [cast.jun.user.id]
    body = f"{word}\n\n|1d2|{word}|\n|-|-|\n|1-2|{word}|"
    page = cast.gm.post(f"{cast.campaign}pages/", title=word, body=body, readers=jun)["id"]
    cast.jun.post(f"pages/{page}/tables/0/roll/")
    cast.gm.do(cast.campaign, "call_check", stat=["INS", "PHY"][secret], why=word, characters=[other], private=True)
    if secret:
        cast.gm.do(cast.campaign, "narrate", text=word, to=jun)
    else:
        cast.jun.do(cast.campaign, "say", text="1d6", secret=True)
    cast.gm.do(
        cast.campaign, "amend" if secret else "strike", revision=cast.revision, **({"text": word} if secret else {})
    )
    return []


def words_that_were_taken_back(cast, hero, other, secret):
    for command, more in (("amend", {"text": "nothing"}), ("retract", {})):
        cast.jun.do(cast.campaign, "say", text=["traitor", "loyal"][secret], character=other)
        cast.jun.do(cast.campaign, command, revision=cast.revision, **more)
    return []


def the_values_of_a_called_check(cast, hero, other, secret):
    cast.gm.do(cast.campaign, "call_check", skill="acting", values=[[7], [12, 9]][secret])
    return []


def secret_entries_proposals_and_missions(cast, hero, other, secret):
    word, catalogue, film = ["butler", "cook"][secret], f"{cast.campaign}catalogue/", f"{cast.campaign}film/"
    cast.gm.post(catalogue, text=f"{word}\n價格：{1 + secret}分", secret=True)
    cast.jun.post(f"{catalogue}proposals/", text=f"{word}s\n價格：D+{1 + secret}")
    cast.gm.do(film, "begin_film", title="霧港")
    cast.gm.do(film, "add_mission", name=word, reward=str(1 + secret), secret=True)
    cast.gm.do(film, "return_home")
    return []


def a_monsters_saves_and_guards(cast, hero, other, secret):
    guard = {"name": ["butler", "cook"][secret], "resists": {"cold": 1 + secret}}
    foe = cast.make({"attributes": {"resolve": 40 + secret}, "holdings": [guard]}, name="Ghoul", npc=True)
    power = {"id": "p", "name": "咒", "attribute": "presence", "against": "will_save", "deals": "L"}
    cast.mei.patch(at(hero), sheet={"powers": [power]})
    cast.start(hero, foe, other)
    cast.mei.do(at(hero), "use_power", power="p", targets=[foe], faces=[8])
    return [foe]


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


def vaults_the_bin_and_bots(cast, hero, other, secret):
    """The spectator runs the server here, and so gets the owner's page too."""
    User.objects.filter(id=cast.spectator.user.id).update(owner=True)
    word = ["butler", "priest"][secret]
    own = cast.jun.post("vault/", system="alpha", name=word, sheet={"stats": STATS})["id"]
    foe, page = cast.foe(word), cast.gm.post(f"{cast.campaign}pages/", title=word)["id"]
    cast.gm.patch(at(foe), metadata={"role": word})
    cast.gm.do(at(foe), "archive")
    cast.gm.patch(f"pages/{page}/", archived=True)
    for kind, key in (("character", foe), ("page", page)):
        cast.gm.post(f"{cast.campaign}bin/", kind=kind, id=key)
    bot = Bot(cast, acting_for=cast.jun)
    bot.post(f"{cast.campaign}rolls/", expression="S1d20", faces=[1 + secret])
    cast.jun.call("put", f"{cast.campaign}bots/{bot.id}/link/", {"handle": word})
    return [own, foe]


def reveals_that_were_undone(cast, hero, other, secret):
    word, route, stage = ["butler", "cook"][secret], f"{cast.campaign}route/", f"{cast.campaign}stage/"
    foe = cast.foe(["Lurker", "Stalker"][secret])
    scene = cast.gm.post(f"{cast.campaign}scenes/", title=word, text=word, cast=[foe])["id"]
    town = cast.gm.do(route, "add_place", name="鎮", x=1, y=1)["place"]
    lair = cast.gm.do(route, "add_place", name=word, x=9, y=1, secret=True)["place"]
    cast.gm.do(route, "add_leg", between=[town, lair], minutes=1)
    mistakes = [
        (stage, "show", {"scene": scene}),
        (route, "edit_place", {"place": lair, "secret": False}),
        (route, "set_at", {"place": lair}),
        (at(foe), "expose", {"exposure": "open"}),
        (at(hero), "add_effect", {"name": word}),
        (at(hero), "add_row", {"rows": "items", "values": {"name": word}}),
    ]
    for path, command, fields in mistakes:
        cast.gm.do(path, command, **fields)
        undone = cast.undo()["revision"]
        cast.undo(revision=cast.undo(revision=undone)["revision"])
    return [foe]


def a_foe_that_acted_before_its_reveal_was_rewound(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret])
    cast.start(foe, hero, other, hidden=[foe])
    cast.step("hide", character=foe, hidden=False)
    revealed = cast.revision
    cast.gm.do(at(foe), "damage", amount=1)
    cast.undo()
    cast.step("attack", character=foe, target=hero, damage="3", faces=[12] * 3)
    for aloud in (True, False):
        cast.gm.do(cast.campaign, "say", text="Boo", character=foe, aloud=aloud)
    cast.undo(revision=revealed, rewind=True)
    return [foe]


def missions_and_entries_that_were_undone(cast, hero, other, secret):
    word, film = ["butler", "cook"][secret], f"{cast.campaign}film/"
    cast.gm.post(f"{cast.campaign}catalogue/", text=f"{word}\n價格：1分")
    cast.undo()
    cast.gm.do(film, "begin_film", title=word)
    cast.undo()
    cast.gm.do(film, "begin_film", title="霧港")
    mission = cast.gm.do(film, "add_mission", name=word, reward="1", secret=True)["mission"]
    for change in ({"secret": False}, {"secret": False, "done": True}):
        cast.gm.do(film, "edit_mission", mission=mission, **change)
        cast.undo()
    return []


def a_hidden_companion(cast, hero, other, secret):
    """In one telling the hidden character is with the party, and in the other it is archived."""
    route, stash, clock = (f"{cast.campaign}{part}/" for part in ("route", "stash", "clock"))
    companion = cast.hero(cast.jun, "丙")
    cast.gm.do(at(companion), "expose", exposure="hidden")
    if secret:
        cast.gm.do(at(companion), "archive")
    else:
        cast.gm.do(at(companion), "add_row", rows="items", values={"name": "口糧"})
    town = cast.gm.do(route, "add_place", name="鎮", x=1, y=1)["place"]
    tower = cast.gm.do(route, "add_place", name="塔", x=9, y=9, near=town, hours=8)["place"]
    cast.gm.do(stash, "stock", name="口糧", count=5)
    cast.gm.do(route, "add_supply", name="口糧", amount=1, every=480, per="person")
    cast.gm.do(route, "travel", to=tower, shelter="large_bonfire")
    cast.gm.do(clock, "advance", hours=8, rest=True, force=True)
    cast.gm.do(cast.campaign, "call_check", stat="INS", characters=[hero, other])
    return [companion]


def table_results_that_were_withdrawn(cast, hero, other, secret):
    word = ["butler", "cook"][secret]
    body = f"|1d2|{word}|\n|-|-|\n|1-2|{word}|"
    for withdrawal in ({"visibility": "gm"}, {"archived": True}):
        page = cast.gm.post(f"{cast.campaign}pages/", title="Omens", body=body, visibility="table")["id"]
        roll = cast.gm.post(f"pages/{page}/tables/0/roll/", faces=[1])["revision"]
        cast.undo(revision=cast.undo(revision=roll)["revision"])
        cast.gm.patch(f"pages/{page}/", **withdrawal)
    return []


def a_rename_that_was_undone(cast, hero, other, secret):
    npc = cast.foe("Stranger")
    cast.gm.do(at(npc), "expose", exposure="seen")
    cast.gm.do(at(npc), "edit", name=["Lurker", "Stalker"][secret])
    renamed = cast.revision
    for aloud in (True, False):
        cast.gm.do(cast.campaign, "say", text="Boo", character=npc, aloud=aloud)
    line = cast.revision
    cast.gm.do(cast.campaign, "retract", revision=line)
    cast.undo(revision=renamed)
    cast.gm.do(cast.campaign, "retract", revision=line, retracted=False)
    return [npc]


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


def split_off(cast, *characters):
    """Returns the id of a new group. Mei and the spectator stay with the rest."""
    return cast.gm.do(cast.campaign, "split", name="Cellar", characters=characters)["group"]


def another_group_on_the_same_map(cast, hero, other, secret):
    """Behind a shut door, Jun's group walks, springs a trap, meets foes and fights them, while Mei's walks about."""
    map_id, path = lay_map(cast, "Tower", hero)
    cast.gm.do(path, "draw_wall", line=[8, 0, 8, 8])
    cast.gm.do(path, "draw_door", line=[8, 4, 8, 5])
    cast.gm.do(path, "put", character=other, cell=[7, 4])
    cast.gm.do(path, "add_pin", cell=[6, 1], title="Pit", trap=True)
    guard = cast.foe("Guard")
    cast.gm.do(path, "put", character=guard, cell=[6, 7])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    rats = cast.gm.do(path, "place_foes", foe="rat", count=2, cell=[10, 4], name=["butler", "cook"][secret])
    group = split_off(cast, other)

    cast.jun.do(path, "move", character=other, to=[6, 1 + secret])
    cast.jun.do(path, "door", character=other, door=1, walk=True)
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


# One crawl checks all the stories of a campaign, so none may cover up what another leaves on show.
# A campaign therefore has at most one story with a fight, one with the stage or a handout, and one with a film.
CAMPAIGNS = [
    ("alpha", [words_that_were_taken_back, hidden_foe]),
    ("alpha", [what_one_player_alone_is_told, seen_foes_numbers]),
    ("alpha", [vaults_the_bin_and_bots, what_a_foe_did_before_it_was_revealed]),
    ("alpha", [a_secret_encounter, the_journal, a_notes_folder_properties_and_headings]),
    ("alpha", [scenes_in_waiting, sounds_in_waiting, who_else_is_awaited]),
    ("alpha", [notes_rolls_and_queues, faces, a_quoted_whisper_and_its_picture]),
    ("alpha", [a_map_that_was_shown_by_mistake, what_is_beyond_a_shut_door]),
    ("arcana", [what_darkness_and_hiding_keep]),
    ("arcana", [where_a_hidden_character_has_gone]),
    ("alpha", [foes_that_wait_on_a_map]),
    ("alpha", [pins_traps_and_ways_out]),
    ("alpha", [an_adventure_that_was_brought_in]),
    ("alpha", [secret_places_legs_and_road_tables]),
    ("alpha", [reveals_that_were_undone]),
    ("alpha", [a_foe_that_acted_before_its_reveal_was_rewound]),
    ("alpha", [a_hidden_companion, table_results_that_were_withdrawn, a_rename_that_was_undone]),
    ("alpha", [a_fight_that_was_not_told_of, another_group_on_the_same_map]),
    ("alpha", [another_groups_map_and_fight]),
    ("alpha", [what_a_newcomer_knew]),
    ("arcana", [another_groups_cards]),
    ("arcana", [hands_and_whispers, the_values_of_a_called_check]),
    ("infinity", [secret_entries_proposals_and_missions, a_monsters_pool_and_track]),
    ("infinity", [missions_and_entries_that_were_undone, a_monsters_saves_and_guards]),
]
STORIES = [(system, story) for system, stories in CAMPAIGNS for story in stories]


def names_of(stories):
    return "+".join(story.__name__ for story in stories)


def leaks(monkeypatch, system, stories):
    """Returns the first few lines that give a secret away, by the person who receives them."""
    differences = played_both_ways(monkeypatch, system, stories, ["mei", "spectator"])
    return {name: lines[:3] for name, lines in differences.items() if lines}


@pytest.mark.parametrize(("system", "stories"), CAMPAIGNS, ids=[names_of(stories) for _, stories in CAMPAIGNS])
def test_swapping_a_secret_changes_nothing_that_a_player_or_a_spectator_receives(db, monkeypatch, system, stories):
    leaked = leaks(monkeypatch, system, stories)
    if leaked and len(stories) > 1:
        for story in stories:
            assert leaks(monkeypatch, system, [story]) == {}, f"{story.__name__} leaks"
    assert leaked == {}


LEFT_OUT = ("/export/", "/me/data/", "/breakdown/", "/server/")
"""Files and figures that add nothing here. Some of them differ between any two campaigns, secret or no secret."""


def plain_api_replies(name, cast, characters):
    """Yields a small part of what a person can fetch, which is enough to show that the tellings differ."""
    for path in Atlas(cast.id, characters).paths("gm"):
        if path.startswith("/api/") and not any(part in path for part in LEFT_OUT):
            status, text = fetch(getattr(cast, name), path)
            assert status < 500
            yield text


@pytest.mark.parametrize(("system", "story"), STORIES)
def test_each_story_has_a_secret_that_the_gm_can_see(db, monkeypatch, system, story):
    assert played_both_ways(monkeypatch, system, [story], ["gm"], plain_api_replies)["gm"]


def test_two_tellings_without_a_secret_are_the_same_for_the_gm(db, monkeypatch):
    assert played_both_ways(monkeypatch, "alpha", [], ["gm"], plain_api_replies)["gm"] == []


@pytest.mark.urls("tests.leaky_urls")
def test_the_swap_finds_a_leak_in_a_route_that_nobody_told_it_of(db, monkeypatch):
    [(one, other)] = played_both_ways(monkeypatch, "alpha", [hidden_foe], ["spectator"])["spectator"]
    assert (one.partition("/leak/")[2], other.partition("/leak/")[2]) == (" 200 Lurker", " 200 Stalker")


def test_a_hidden_foe_that_rolls_and_acts_is_in_nothing_a_player_receives(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    cast.prepare(hero, foe, hidden=[foe])
    cast.step("initiative", character=foe, faces=[20] * 3)
    cast.step("initiative", character=hero, faces=[1] * 3)
    cast.step("start")
    cast.declare_all()
    cast.step("attack", character=foe, target=hero, damage="3", faces=[12] * 3)
    seen = "".join(everything_for("mei", cast, [hero])).replace("q=Lurker", "").replace('value="Lurker"', "")
    assert "Lurker" not in seen
    assert foe not in seen
    assert "阿明 takes 3 damage" in cast.said(cast.mei)
    assert not any(row["active"] or row["done"] for row in cast.mei.get(cast.fight)["combatants"])


def test_naming_a_hidden_foe_is_answered_as_naming_nobody(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe, hidden=[foe])
    answers = [
        cast.mei.request("post", f"{cast.fight}commands/", {"type": "attack", "character": hero, "target": target})
        for target in (foe, "nobody")
    ]
    assert answers[0].status_code == 404
    assert answers[0].content == answers[1].content


def test_the_shared_screen_shows_no_secret_even_to_the_gm(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    cast.start(hero, foe, hidden=[foe])
    assert "Lurker" in cast.gm.page(f"{cast.campaign}table/")
    assert "Lurker" not in cast.gm.page(f"{cast.campaign}screen/")


def test_a_known_villain_can_lie_in_ambush(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Villain")
    cast.gm.do(at(foe), "expose", exposure="seen")
    before = cast.mei.get(at(foe))
    cast.start(hero, foe, hidden=[foe])
    assert cast.mei.get(at(foe)) == before
    assert cast.mei.post(f"{at(hero)}odds/", type="check", stat="PHY", opponent=foe)["chance"] is None
    assert not any("Villain" in line for line in cast.said(cast.mei))


def test_a_foe_that_is_hidden_again_is_gone_for_players(cast):
    foe = cast.foe()
    cast.start(foe)
    cast.step("hide", character=foe)
    assert cast.mei.refused(at(foe), "get") == (404, "not_found")


def test_what_users_type_stays_text_on_every_page(cast):
    trap = '<img src=x onerror="alert(1)">{character}'
    hero = cast.hero(cast.mei, name=trap)
    cast.mei.do(at(hero), "add_effect", name=trap)
    cast.mei.do(at(hero), "add_row", rows="items", values={"name": trap, "note": trap})
    cast.mei.do(cast.campaign, "say", text=trap, character=hero)
    cast.mei.do(cast.campaign, "say", text=f"1d6 for {trap}")
    cast.mei.patch(at(hero), notes=f"</textarea>{trap}")
    cast.gm.patch(cast.campaign, name=trap)
    cast.start(hero, cast.foe(trap))
    for path in (
        cast.campaign,
        f"{cast.campaign}table/",
        f"{cast.campaign}members/",
        at(hero),
        f"{at(hero)}dialogs/check/",
    ):
        html = cast.mei.page(path)
        assert "&lt;img src=x" in html
        assert "<img src=x" not in html
