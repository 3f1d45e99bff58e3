"""A line that quotes another, and one that carries a picture."""

from campaigns.models import Image
from campaigns.upkeep import storage_use
from core.models import Campaign
from tests.campaigns.log.test_talk import regions, say
from tests.cast import at
from tests.pictures import picture


def quote_for(cast, person, revision):
    """Returns the quote that the API gives, and checks that the live page agrees with it."""
    (entry,) = [entry for entry in cast.log(person) if entry["revision"] == revision]
    role = "spectator" if person is cast.spectator else "player"
    row = "".join(regions(cast, person, role=role)["log"]["put"][str(revision)])
    if entry["quote"] is None:
        assert "data-quoted" not in row
        return None
    assert entry["quote"]["text"] in row
    return entry["quote"]["text"]


def show(cast, by, headers=None, **fields):
    return by.upload(f"{cast.campaign}lines/", picture(), headers=headers, **fields)


def fetched(cast, revision, *people):
    return [person.request("get", f"{cast.campaign}lines/{revision}/picture/").status_code for person in people]


def test_a_quote_follows_its_original(cast):
    original = say(cast, cast.jun, "first words", channel="aside")
    answer = say(cast, cast.mei, "indeed", quote=original)
    assert quote_for(cast, cast.spectator, answer) == "first words"
    cast.jun.do(cast.campaign, "amend", revision=original, text="other words")
    assert quote_for(cast, cast.spectator, answer) == "other words"
    cast.jun.do(cast.campaign, "retract", revision=original)
    assert quote_for(cast, cast.spectator, answer) is None
    cast.jun.do(cast.campaign, "retract", revision=original, retracted=False)
    assert quote_for(cast, cast.spectator, answer) == "other words"
    cast.mei.do(cast.campaign, "retract", revision=answer)
    assert quote_for(cast, cast.spectator, answer) is None


def test_a_quoted_whisper_shows_only_to_its_readers_and_nobody_else_can_quote_it(cast):
    whisper = say(cast, cast.gm, "the butler", to=[cast.mei.user.id])
    answer = say(cast, cast.mei, "I see", quote=whisper)
    assert [quote_for(cast, person, answer) for person in (cast.mei, cast.jun)] == ["the butler", None]
    for revision in (whisper, 10**6):
        refusal = cast.jun.refused(f"{cast.campaign}commands/", type="say", text="x", quote=revision)
        assert refusal == (400, "quote_missing")


def test_one_groups_line_and_picture_stay_its_own_when_they_are_quoted_later(cast):
    scout = cast.hero(cast.mei)
    cast.hero(cast.jun, "乙")
    group = cast.gm.do(cast.campaign, "split", name="地窖", characters=[scout])["group"]
    apart = show(cast, cast.mei, text="a door").json()["revision"]
    cast.gm.do(cast.campaign, "rejoin", group=group)
    answer = say(cast, cast.mei, "as I said", quote=apart)
    assert [quote_for(cast, person, answer) for person in (cast.mei, cast.jun)] == ["🖼️ a door", None]
    assert fetched(cast, apart, cast.mei, cast.jun) == [200, 404]
    assert cast.jun.get(f"{cast.campaign}unread/") == {"count": 1, "first": answer}


def test_a_quote_goes_when_an_undo_takes_its_line_back(cast):
    foe = cast.foe("Lurker")
    cast.gm.do(at(foe), "expose", exposure="seen")
    reveal = cast.revision
    answer = say(cast, cast.mei, "who?", quote=say(cast, cast.gm, "boo", character=foe))
    assert quote_for(cast, cast.jun, answer) == "boo"
    cast.undo(revision=reveal)
    assert quote_for(cast, cast.jun, answer) is None


def test_a_picture_is_served_only_while_its_line_can_be_read(cast):
    line = show(cast, cast.gm, **{"to[]": cast.mei.user.id}).json()["revision"]
    assert fetched(cast, line, cast.gm, cast.mei, cast.jun, cast.spectator) == [200, 200, 404, 404]
    # With the id, a player could put the picture into a page of their own.
    assert Image.objects.get().id not in str(cast.log(cast.mei)) + cast.mei.page(f"{cast.campaign}table/")
    cast.gm.do(cast.campaign, "retract", revision=line)
    assert fetched(cast, line, cast.gm, cast.mei) == [404, 404]
    assert storage_use.images_in_history(Campaign.objects.get(id=cast.id)) == {Image.objects.get().id}
    cast.gm.do(cast.campaign, "retract", revision=line, retracted=False)
    assert fetched(cast, line, cast.mei) == [200]


def test_a_picture_is_stored_once_or_not_at_all(cast, settings):
    answers = [show(cast, cast.mei, {"Idempotency-Key": "k"}, text="look").json() for _ in range(2)]
    assert answers[0] == answers[1]
    assert show(cast, cast.mei, text="1d6").json()["code"] == "picture_without_talk"
    assert cast.mei.upload(f"{cast.campaign}lines/", b"no picture").json()["code"] == "bad_image"
    settings.CAMPAIGN_MEGABYTES = 0
    assert show(cast, cast.mei).json()["code"] == "campaign_is_full"
    assert (Image.objects.count(), cast.said()) == (1, ["look"])


def test_replays_have_quotes_and_pictures_but_nothing_that_they_leave_out(cast):
    struck = say(cast, cast.jun, "struck-words")
    cast.gm.do(cast.campaign, "strike", revision=struck)
    for original in (struck, say(cast, cast.jun, "aside-words", channel="aside"), say(cast, cast.jun, "story")):
        show(cast, cast.mei, quote=original)
    for form, sign in (("html", "data:image/webp"), ("markdown", "![](data:image/webp"), ("bbcode", "/picture/[/img]")):
        replay = cast.mei.page(f"{cast.campaign}replay/?form={form}")
        assert (replay.count(sign), replay.count("story"), "-words" in replay.replace("\\", "")) == (3, 2, False)


def test_the_campaigns_file_keeps_quotes_and_pictures(cast):
    line = show(cast, cast.gm, quote=say(cast, cast.jun, "hello")).json()["revision"]
    cast.gm.do(cast.campaign, "retract", revision=line)
    file = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    cast.campaign = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"
    cast.gm.do(cast.campaign, "retract", revision=line, retracted=False)
    assert (cast.log()[1]["quote"]["text"], fetched(cast, line, cast.gm)) == ("hello", [200])
    assert cast.gm.get(f"{cast.campaign}unread/")["count"] == 0
