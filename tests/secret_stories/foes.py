"""Stories of what players may not know of foes, NPCs and encounters."""

from tests.cast import STATS, at
from tests.pictures import picture


def hidden_foe(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret], INS=20 + secret, AGI=5 + secret)
    cast.start(foe, hero, other, hidden=[foe])
    cast.step("attack", character=foe, target=hero, damage="3", faces=[12, 12 + secret, 13], modifier=5)
    cast.gm.do(at(hero), "add_effect", name="dread", until={"slot": foe})
    cast.gm.do(at(foe), "damage", amount=1 + secret)
    cast.undo()
    return [foe]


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


def a_secret_encounter(cast, hero, other, secret):
    foe = cast.foe(["Lurker", "Stalker"][secret])
    cast.prepare(hero, foe, secret=True, scene=["ambush", "parley"][secret])
    cast.step("add_foes", foe="rat", count=1 + secret)
    return [foe]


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


def a_monsters_saves_and_guards(cast, hero, other, secret):
    guard = {"name": ["butler", "cook"][secret], "resists": {"cold": 1 + secret}}
    foe = cast.make({"attributes": {"resolve": 40 + secret}, "holdings": [guard]}, name="Ghoul", npc=True)
    power = {"id": "p", "name": "咒", "attribute": "presence", "against": "will_save", "deals": "L"}
    cast.mei.patch(at(hero), sheet={"powers": [power]})
    cast.start(hero, foe, other)
    cast.mei.do(at(hero), "use_power", power="p", targets=[foe], faces=[8])
    return [foe]


def a_hidden_rivals_gene_lock(cast, hero, other, secret):
    rival = cast.make({"gene_lock": 2, "gene_practice": 20, "attributes": {"strength": 3}}, name="Rival", npc=True)
    cast.gm.do(at(rival), "open_gene_lock")
    cast.gm.do(at(rival), "shift_gene_lock", raised=["dexterity", "stamina"][secret])
    return [rival]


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
