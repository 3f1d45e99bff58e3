"""Each case is played twice, differing only in a secret. All that a player can fetch must come out the same."""

import re
from itertools import zip_longest
from random import Random

import pytest
from django.db import transaction

from accounts.models import User
from core.storage import commands
from rules.dice.source import Dice
from tests.cast import STATS, Bot, Cast, at
from tests.pictures import picture
from tests.routes import Atlas, fetch

ROLES = {"gm": "gm", "mei": "player", "spectator": "spectator"}
SECRET_WORDS = ("Lurker", "traitor", "butler", "priest")
STORED = re.compile(r'"stored":\d+|[\d.]+\s(KB|bytes)')


def everything_for(name, cast, characters):
    person = getattr(cast, name)
    for path in Atlas(cast.id, characters, SECRET_WORDS).paths(ROLES[name]):
        status, text = fetch(person, path)
        assert status < 500
        # The owner of the server is told how much each campaign stores, secrets and all.
        yield f"{path} {status} {STORED.sub('', text) if path.endswith('/server/') else text}"
    for place in Atlas(cast.id).places:
        yield person.request("post", f"{cast.campaign}route/preview/", {"to": place}).content.decode()
        yield person.submit(f"{cast.campaign}route/plan/", {"to": place}).content.decode()
    for target in characters if hasattr(cast, "fight") else ():
        attack = {"type": "attack", "character": characters[0], "target": target}
        yield person.request("post", f"{cast.fight}odds/", attack).content.decode()


def normalised(text):
    """Without what differs between any two campaigns: ids, times and CSRF tokens."""
    text = re.sub(r'.at.: ?["\'][^"\']+.|\b[A-Za-z0-9]{64}\b|\d{4}-\d\d-\d\d([T ][\d:.+Z]+)?', "", text)
    ids = {}
    return re.sub(r"\b[a-z2-9]{16}\b", lambda found: ids.setdefault(found[0], f"id{len(ids)}"), text)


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


def notes_rolls_and_queues(cast, hero, other, secret):
    cast.start(hero, other)
    cast.gm.patch(at(hero), gm_notes=["traitor", "loyal"][secret])
    cast.jun.patch(at(other), notes=["in love", "in debt"][secret])
    cast.jun.post(f"{cast.campaign}rolls/", expression="S1d20", faces=[1 + secret])
    cast.gm.do(at(hero), "check", stat="INS", secret=True, faces=[1 + 19 * secret] * 3)
    cast.jun.do(cast.fight, "queue_stance", character=other, stance=["guard", "dash"][secret])
    return []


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


STORIES = {
    "alpha": [
        hidden_foe,
        seen_foes_numbers,
        what_a_foe_did_before_it_was_revealed,
        notes_rolls_and_queues,
        a_secret_encounter,
        the_journal,
        scenes_in_waiting,
        what_one_player_alone_is_told,
        words_that_were_taken_back,
        secret_places_legs_and_road_tables,
        vaults_the_bin_and_bots,
        reveals_that_were_undone,
        a_foe_that_acted_before_its_reveal_was_rewound,
    ],
    "arcana": [hands_and_whispers, the_values_of_a_called_check],
    "infinity": [
        a_monsters_pool_and_track,
        secret_entries_proposals_and_missions,
        a_monsters_saves_and_guards,
        missions_and_entries_that_were_undone,
    ],
}


def played_both_ways(monkeypatch, system, story, people):
    """For each person, the lines that they receive in one telling and not in the other."""
    received = {name: [] for name in people}
    for secret in (0, 1):
        with transaction.atomic():
            random = Random(secret)
            monkeypatch.setattr(commands, "new_dice", lambda random=random: Dice(random))
            cast = Cast(system)
            party = [cast.hero(cast.mei, "甲"), cast.hero(cast.jun, "乙")]
            characters = party + story(cast, *party, secret)
            for name, seen in received.items():
                seen.append(normalised("\n".join(everything_for(name, cast, characters))).splitlines())
            transaction.set_rollback(True)
    return {name: [pair for pair in zip_longest(*seen) if pair[0] != pair[1]] for name, seen in received.items()}


@pytest.mark.parametrize(("system", "story"), [(system, each) for system in STORIES for each in STORIES[system]])
def test_swapping_a_secret_changes_nothing_that_a_player_or_a_spectator_receives(db, monkeypatch, system, story):
    differences = played_both_ways(monkeypatch, system, story, ROLES)
    assert (differences["mei"][:3], differences["spectator"][:3]) == ([], [])
    assert differences["gm"]


@pytest.mark.urls("tests.leaky_urls")
def test_the_swap_finds_a_leak_in_a_route_that_nobody_told_it_of(db, monkeypatch):
    [(one, other)] = played_both_ways(monkeypatch, "alpha", hidden_foe, ["spectator"])["spectator"]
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
