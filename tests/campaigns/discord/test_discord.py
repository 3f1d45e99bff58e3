import re

import pytest
from django.utils import timezone

from campaigns.discord import client
from campaigns.discord.courier import Courier
from campaigns.models import Webhook
from tests.campaigns.discord.delivering import deliver
from tests.cast import at
from tests.discord import ADDRESS
from tests.pictures import picture


@pytest.fixture
def channel(cast, discord, settings):
    settings.DISCORD_ORIGIN = discord.origin
    cast.gm.call("put", f"{cast.campaign}discord/", {"url": f"{ADDRESS}?thread_id=7"})
    deliver()
    assert discord.posted.pop() == "Rolls and turns are now posted to Discord"
    discord.channel.clear()
    return discord


def wait_out():
    """How long the courier meant to wait."""
    left = (Webhook.objects.get().not_before - timezone.now()).total_seconds()
    Webhook.objects.update(not_before=timezone.now())
    return round(left)


def roll(cast, text, **fields):
    cast.mei.post(f"{cast.campaign}rolls/", expression=text, **fields)


def test_public_rolls_and_turns_are_posted_outside_the_request_and_nothing_secret_is(cast, channel):
    hero, foe, lurker = cast.hero(cast.mei, "@everyone *x*"), cast.foe(), cast.foe("Lurker")
    cast.start(lurker, hero, foe, hidden=[lurker])
    cast.step("attack", character=lurker, target=hero, faces=[1] * 3)
    cast.step("end_turn", character=lurker)
    cast.step("attack", character=hero, target=foe, faces=[1, 2, 3])
    cast.gm.do(at(hero), "check", stat="INS", secret=True)
    cast.mei.do(cast.campaign, "say", text="hello")
    roll(cast, "S1d6")
    roll(cast, "1d6 [a](b)", faces=[4])
    assert channel.posted == []
    deliver()
    assert channel.lines == [
        r"**@everyone \*x\*'s turn**",
        r"@everyone \*x\* attacks Brute with Fists \[1 2 3\] Miss",
        r"mei: 1d6 \[a\](b) \[4\] = 4",
    ]
    path, body = channel.requests[-1]
    assert re.fullmatch(r"DiscordBot \(\S+, [0-9.]+\)", channel.agent)
    assert (path, body["allowed_mentions"]) == ("/api/v10/webhooks/123/s3cret?wait=true&thread_id=7", {"parse": []})
    assert "s3cret" not in cast.gm.page(f"{cast.campaign}settings/") + str(cast.gm.get(f"{cast.campaign}discord/"))


def test_a_backlog_goes_in_order_within_the_length_limit_through_waits_and_failures(cast, channel, monkeypatch):
    for number in range(3):
        roll(cast, f"x60 10d6 {'😀' * 9} {number}")
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    limited = (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "9.2"}, {})
    channel.script = [(429, {}, {"retry_after": 30.4}), limited, (502, {}, {}), (503, {}, {})]
    for seconds in (30, 9, 1, 2):
        deliver()
        assert wait_out() == seconds
    assert cast.gm.get(f"{cast.campaign}discord/")["state"] == "retrying"
    deliver()
    assert [line.split()[3] for line in channel.lines] == ["0"] * 60 + ["1"] * 60 + ["2"] * 60
    assert max(len(content.encode("utf-16-le")) for content in channel.posted) <= 4000
    assert cast.gm.get(f"{cast.campaign}discord/")["state"] == "on"


@pytest.mark.parametrize("status", [302, 401, 403, 404])
def test_it_stops_for_good_when_refused_and_follows_no_redirect(cast, channel, status):
    channel.script, before = [(status, {"Location": f"{channel.origin}/elsewhere"}, {})], len(channel.requests)
    for _ in range(2):
        roll(cast, "1d6")
        deliver()
    assert len(channel.requests) == before + 1
    assert f"refused the webhook ({status})" in cast.gm.page(f"{cast.campaign}settings/")


def test_a_webhook_that_hangs_holds_up_no_other_and_keeps_its_own_order(cast, channel, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", None)
    other = f"campaigns/{cast.gm.post('campaigns/', name='Other', system='alpha')['id']}/"
    cast.gm.call("put", f"{other}discord/", {"url": ADDRESS.replace("123", "456")})
    deliver()
    channel.posted.clear()

    release = channel.hang("/api/v10/webhooks/123/s3cret?wait=true&thread_id=7")
    courier = Courier()
    roll(cast, "1d6 first", faces=[1])
    courier.start_due()
    roll(cast, "1d6 second", faces=[2])
    cast.gm.post(f"{other}rolls/", expression="1d6 other", faces=[3])
    # Even when its lease has run out, a webhook gets no second request.
    Webhook.objects.update(not_before=timezone.now())
    assert courier.start_due() == 1
    courier.record_answers(wait_seconds=None)
    release.set()
    courier.record_answers(wait_seconds=None)
    deliver()
    assert [line.split()[2] for line in channel.lines] == ["other", "first", "second"]


def test_a_deleted_campaign_posts_nothing_more(cast, channel):
    before = len(channel.requests)
    roll(cast, "1d6")
    cast.gm.request("delete", cast.campaign)
    deliver()
    assert len(channel.requests) == before


@pytest.mark.parametrize(
    "url",
    [ADDRESS.replace("https", "http"), ADDRESS.replace(".com", ".com.example"), f"{ADDRESS}/../x", f"{ADDRESS}?a=b"],
)
def test_only_discords_own_addresses_are_taken(cast, url):
    assert cast.gm.refused(f"{cast.campaign}discord/", "put", url=url) == (400, "not_a_webhook")


def test_public_talk_is_posted_once_it_is_asked_for(cast, channel):
    cast.gm.patch(f"{cast.campaign}discord/", talk=True)
    cast.mei.do(cast.campaign, "say", text="**hello** [a](b)")
    cast.mei.do(cast.campaign, "say", text="tea?", channel="aside")
    cast.mei.do(cast.campaign, "say", text="psst", to=[cast.jun.user.id])
    cast.gm.do(cast.campaign, "narrate", text="😀" * 2000)
    deliver()
    assert channel.lines[0] == r"mei: **hello** \[a\](b)"
    assert "".join(channel.lines[1:]) == "😀" * 2000
    assert max(len(content.encode("utf-16-le")) for content in channel.posted) <= 4000


@pytest.fixture
def talk(cast, channel):
    cast.gm.patch(f"{cast.campaign}discord/", talk=True)

    def say(*texts):
        revisions = []
        for text in texts:
            cast.mei.do(cast.campaign, "say", text=text)
            revisions.append(cast.revision)
        deliver()
        return revisions

    return say


def standing(channel):
    deliver()
    return list(channel.channel.values())


def test_an_amended_line_is_edited_and_a_retracted_one_is_deleted(cast, channel, talk):
    first, second = talk("one", "two")
    cast.mei.do(cast.campaign, "amend", revision=first, text="uno")
    assert standing(channel) == ["mei: uno\nmei: two"]
    assert channel.requests[-1][0].endswith("?thread_id=7")
    cast.mei.do(cast.campaign, "retract", revision=second)
    assert standing(channel) == ["mei: uno"]
    cast.mei.do(cast.campaign, "retract", revision=first)
    assert standing(channel) == []


def test_a_quote_is_posted_only_if_it_is_public_and_follows_its_original(cast, channel, talk):
    [original] = talk("one")
    whisper = cast.mei.post(f"{cast.campaign}commands/", type="say", text="psst", secret=True)["revision"]
    cast.mei.do(cast.campaign, "say", text="two", quote=original)
    cast.mei.upload(f"{cast.campaign}lines/", picture(), quote=whisper)
    assert standing(channel) == ["mei: one", "> ↪ mei: one\nmei: two\nmei: 🖼️"]
    cast.mei.do(cast.campaign, "amend", revision=original, text="uno")
    assert standing(channel) == ["mei: uno", "> ↪ mei: uno\nmei: two\nmei: 🖼️"]
    cast.mei.do(cast.campaign, "retract", revision=original)
    assert standing(channel) == ["mei: two\nmei: 🖼️"]


def test_a_line_that_is_retracted_during_an_outage_is_never_posted(cast, channel, talk):
    channel.script = [(502, {}, {})]
    [line] = talk("oops")
    cast.mei.do(cast.campaign, "retract", revision=line)
    wait_out()
    assert (standing(channel), channel.posted) == ([], [])


def test_a_line_that_outgrows_its_message_is_posted_again_whole(cast, channel, talk):
    first, *_ = talk("short", "a" * 900, "b" * 900)
    cast.mei.do(cast.campaign, "amend", revision=first, text="c" * 1500)
    messages = standing(channel)
    assert max(map(len, messages)) <= 2000
    assert ["".join(messages).count(text) for text in ("short", "a" * 900, "b" * 900, "c")] == [0, 1, 1, 1500]


def test_a_message_that_someone_deleted_on_discord_does_not_stop_the_webhook(cast, channel, talk):
    [line] = talk("one")
    channel.channel.clear()
    cast.mei.do(cast.campaign, "amend", revision=line, text="uno")
    talk("two")
    assert standing(channel) == ["mei: two"]


def test_a_scene_that_is_undone_leaves_discord_even_after_the_address_is_pasted_again(cast, channel, talk):
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Crypt")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    assert "Crypt" in "".join(standing(channel))
    cast.gm.call("put", f"{cast.campaign}discord/", {"url": f"{ADDRESS}?thread_id=7", "talk": True})
    cast.undo()
    assert "Crypt" not in "".join(standing(channel))


def test_the_webhook_keeps_its_own_name_and_a_long_roll_is_posted_whole(cast, channel):
    roll(cast, "500d6", faces=[3] * 500)
    deliver()
    assert "".join(channel.lines).count("3") == 500
    assert "username" not in channel.requests[-1][1]


def test_a_correction_that_is_refused_is_tried_again_after_the_next_post(cast, channel, talk):
    [line] = talk("oops")
    channel.script = [(400, {}, {})]
    cast.mei.do(cast.campaign, "retract", revision=line)
    assert standing(channel) == ["mei: oops"]
    talk("next")
    assert standing(channel) == ["mei: next"]


def test_a_roll_that_is_undone_before_or_after_it_is_posted_is_there_only_once_it_is_redone(cast, channel):
    roll(cast, "1d6", faces=[4])
    rolled = cast.revision
    for _ in range(2):
        undo = cast.undo(revision=rolled)["revision"]
        assert standing(channel) == []
        cast.undo(revision=undo)
        assert standing(channel) == ["mei: 1d6 \\[4\\] = 4"]
