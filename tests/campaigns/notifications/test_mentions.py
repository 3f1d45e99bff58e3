"""Mentions on Discord, which the whole channel sees."""

import pytest
from django.utils import timezone

from campaigns.models import Webhook
from tests.campaigns.notifications.watching import deliver, say, whisper
from tests.cast import at
from tests.discord import ADDRESS

MEI = "123456789012345678"


@pytest.fixture
def channel(cast, discord, settings):
    settings.DISCORD_ORIGIN = discord.origin
    cast.gm.call("put", f"{cast.campaign}discord/", {"url": ADDRESS, "talk": True})
    cast.mei.call("put", f"{cast.campaign}discord/mention/", {"discord_id": MEI})
    deliver()
    return discord


def mentions(channel):
    return [body["content"] for _path, body in channel.requests if body["allowed_mentions"] != {"parse": []}]


def test_someone_who_asked_is_mentioned_once_and_nobody_else_can_be(cast, channel):
    cast.start(cast.hero(cast.mei), cast.hero(cast.jun, "Jin"))
    deliver()
    assert channel.requests[-1][1]["allowed_mentions"] == {"parse": [], "users": [MEI]}
    cast.gm.do(cast.campaign, "call_check", stat="INS")
    say(cast, cast.jun, f"<@{MEI}> @everyone 阿明!")
    deliver()
    expected = ["Your turn", "The GM calls for a check: Instinct", "Someone said your name."]
    assert mentions(channel) == [f"<@{MEI}> {text}" for text in expected]

    cast.mei.call("delete", f"{cast.campaign}discord/mention/")
    say(cast, cast.jun, "mei?")
    deliver()
    assert len(mentions(channel)) == 3


@pytest.mark.parametrize("body", [{"discord_id": "mei#1234"}, {"discord_id": MEI, "topics": ["whisper"]}])
def test_what_is_no_id_or_no_public_topic_is_refused(cast, body):
    assert cast.mei.refused(f"{cast.campaign}discord/mention/", "put", **body)[0] == 400


def whispered(cast, hero):
    whisper(cast, cast.mei, "mei, psst")


def private_check(cast, hero):
    cast.gm.do(cast.campaign, "call_check", stat="INS", private=True)


def hidden_turn(cast, hero):
    cast.start(hero, cast.foe(), hidden=[hero])


def hidden_character(cast, hero):
    cast.hero(cast.jun, "Jin")
    cast.gm.do(at(hero), "expose", exposure="hidden")
    cast.gm.do(cast.campaign, "call_check", stat="INS")
    say(cast, cast.jun, "阿明?")


def in_a_group(cast, hero):
    cast.hero(cast.jun, "Jin")
    group = cast.gm.do(cast.campaign, "split", name="地窖", characters=[hero])["group"]
    say(cast, cast.gm, "mei!", group=group)
    cast.gm.do(cast.campaign, "call_check", stat="INS", characters=[hero])
    cast.start(hero, cast.foe())


@pytest.mark.parametrize("secret", [whispered, private_check, hidden_turn, hidden_character, in_a_group])
def test_nothing_secret_brings_a_mention_not_even_with_a_nudge(cast, channel, secret):
    secret(cast, cast.hero(cast.mei))
    deliver()
    reply = cast.gm.request("post", f"{cast.campaign}awaited/{cast.mei.user.id}/nudge/").json()
    deliver()
    assert reply.get("code") == "not_awaited" if secret is whispered else reply["discord"] == "none"
    assert mentions(channel) == []


def test_a_mention_waits_out_a_rate_limit_unless_its_wait_ends_meanwhile(cast, channel):
    hero = cast.hero(cast.mei)
    cast.gm.do(cast.campaign, "call_check", stat="INS")
    deliver()
    for answered in (False, True):
        channel.posted.clear()
        channel.script = [(429, {}, {"retry_after": 600})]
        cast.gm.do(cast.campaign, "call_check", stat="PHY")
        deliver()
        for _ in range(3 if answered else 0):
            cast.mei.do(at(hero), "answer_call", roll=False)
        Webhook.objects.update(not_before=timezone.now())
        deliver()
        assert sum("<@" in content for content in channel.posted) == (0 if answered else 1)
