"""Stories of what was shown, and then taken back."""

from tests.cast import at


def words_that_were_taken_back(cast, hero, other, secret):
    for command, more in (("amend", {"text": "nothing"}), ("retract", {})):
        cast.jun.do(cast.campaign, "say", text=["traitor", "loyal"][secret], character=other)
        cast.jun.do(cast.campaign, command, revision=cast.revision, **more)
    return []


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
