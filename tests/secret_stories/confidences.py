"""Stories of what is between the GM and one player, or is one person's own."""

from accounts.models import User
from tests.cast import STATS, Bot, at
from tests.pictures import picture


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


def hands_and_whispers(cast, hero, other, secret):
    foe, cards = cast.make({}, name="Ghost", npc=True), f"{cast.campaign}cards/"
    cast.gm.do(cards, "deal", character=other, main=[["cups-7", "coins-2"][secret]])
    cast.gm.do(cards, "deal", character=foe, main=[["cups-8", "swords-3"][secret]])
    cast.gm.do(cast.campaign, "say", text=["traitor", "loyal"][secret], to=[cast.jun.user.id])
    return [foe]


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


def the_values_of_a_called_check(cast, hero, other, secret):
    cast.gm.do(cast.campaign, "call_check", skill="acting", values=[[7], [12, 9]][secret])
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
