"""Stories of what the GM has prepared, and not yet shown."""

import json

from tests.cast import at
from tests.pictures import picture
from tests.sounds import add_sound
from tests.table.adventures.test_arriving_secret import with_own_content
from tests.table.adventures.test_bringing import HEAD, adventure, bring


def a_notes_folder_properties_and_headings(cast, hero, other, secret):
    word = ["Cultist", "Vampire"][secret]
    pages = f"{cast.campaign}pages/"
    note = f"---\naliases: [{word}]\nrole: {word}\n---\n# Bar\nAle.\n:::gm\n# {word}\n:::"
    cast.gm.post(pages, title="Inn", body=note, folder=word, visibility="table")
    links = f"[[{word}/Inn]] [[Inn#{word}|there]] [[{word}]] [a note]({word}.md)\n\n![[Inn#Bar]]\n\n![[Inn#{word}]]"
    cast.gm.post(pages, title="Letter", body=links, visibility="table")
    return []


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


def the_library_of_an_adventure(cast, hero, other, secret):
    """Its sheets need some of its entries, and others wait. All of them have other names in each telling."""
    bring(cast, with_own_content(cast, ["butler", "cook"][secret]))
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


def secret_entries_proposals_and_missions(cast, hero, other, secret):
    word, catalogue, film = ["butler", "cook"][secret], f"{cast.campaign}catalogue/", f"{cast.campaign}film/"
    cast.gm.post(catalogue, text=f"{word}\n價格：{1 + secret}分", secret=True)
    cast.jun.post(f"{catalogue}proposals/", text=f"{word}s\n價格：D+{1 + secret}")
    cast.gm.do(film, "begin_film", title="霧港")
    cast.gm.do(film, "add_mission", name=word, reward=str(1 + secret), secret=True)
    cast.gm.do(film, "return_home")
    return []
