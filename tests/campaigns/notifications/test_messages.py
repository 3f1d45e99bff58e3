"""Who is told what by Web Push, and how often."""

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.notifications import push, watcher
from campaigns.notifications.models import Notice, Watch
from campaigns.notifications.sending import Sender
from core.live import looking
from tests.campaigns.notifications.watching import deliver, notice_changes, pass_the_grace, say, subscribe, whisper
from tests.cast import Cast, at
from tests.push import from_base64url
from tests.waiting import eventually


def test_a_turn_is_pushed_once_in_the_readers_language_and_only_they_can_read_it(cast, push_service):
    phone, other = subscribe(push_service, cast.mei, "zh-TW"), subscribe(push_service, cast.jun)
    hero = cast.hero(cast.mei)
    cast.start(hero, cast.hero(cast.jun, "Jin"))
    notice_changes()
    assert phone.requests == []
    deliver()
    cast.gm.post(f"{cast.campaign}rolls/", expression="1d6")
    deliver()

    [notification] = phone.notifications
    assert notification | {"tag": ""} == {
        "title": "篝火之夜",
        "body": "輪到你了 · 阿明",
        "url": f"/{cast.campaign}table/",
        "tag": "",
    }
    assert other.requests == []
    headers, content = phone.requests[0]
    assert (headers["Content-Encoding"], len(headers["Topic"])) == ("aes128gcm", 32)
    assert "阿明".encode() not in content

    key = cast.mei.post("me/push/key/")["key"]
    token, named_key = headers["Authorization"].removeprefix("vapid t=").split(", k=")
    public_key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), from_base64url(key))
    assert named_key == key
    assert jwt.decode(token, public_key, ["ES256"], options={"verify_aud": False})["sub"].startswith("mailto:")


def test_a_turn_that_is_undone_at_once_sends_nothing_and_one_that_comes_back_is_not_sent_again(cast, push_service):
    mei, jun = subscribe(push_service, cast.mei), subscribe(push_service, cast.jun, topics=["turn"])
    first, second = cast.hero(cast.mei), cast.hero(cast.jun, "Jin")
    cast.start(first, second)
    deliver()
    cast.step("end_turn", character=first)
    notice_changes()
    cast.undo()
    deliver()
    assert (mei.texts, jun.texts) == (["Your turn · 阿明"], [])

    cast.step("end_turn", character=first)
    deliver()
    cast.step("end_turn", character=second)
    cast.step("next_round")
    deliver()
    cast.declare_all()
    deliver()
    assert "Your turn · Jin" in jun.texts
    assert sum("declaration" in text for text in mei.texts + jun.texts) == 1
    assert sum("Your turn" in text for text in mei.texts + jun.texts) == 3


def test_two_processes_that_find_the_same_notice_send_it_once(cast, push_service):
    phone = subscribe(push_service, cast.mei)
    whisper(cast, cast.mei, "psst")
    notice_changes()
    sender = Sender()
    for notice in (Notice.objects.get(), Notice.objects.get()):
        watcher._settle(notice, sender)
    assert (sender.finish(), len(phone.requests)) == ([201], 1)


def test_someone_who_is_looking_is_sent_nothing_then_or_later(cast, push_service, monkeypatch):
    mei, jun = subscribe(push_service, cast.mei), subscribe(push_service, cast.jun)
    cast.hero(cast.mei), cast.hero(cast.jun, "Jin")
    cast.gm.do(cast.campaign, "call_check", stat="INS")
    with monkeypatch.context() as patch:
        patch.setattr(looking, "users", lambda campaign_id: {cast.mei.user.id})
        deliver()
    say(cast, cast.gm, "well?")
    deliver()
    assert (mei.texts, jun.texts) == ([], ["The GM calls for a check: Instinct · Jin"])


def test_each_called_check_is_one_message_and_nothing_from_before_subscribing_is_news(cast, push_service):
    cast.hero(cast.mei), cast.hero(cast.mei, "Second")
    cast.gm.do(cast.campaign, "call_check", stat="PHY")
    whisper(cast, cast.mei, "old")
    phone = subscribe(push_service, cast.mei)
    for _ in range(2):
        cast.gm.do(cast.campaign, "call_check", stat="INS", private=True)
    deliver()
    assert phone.texts == ["The GM calls for a check: Instinct · 阿明"] * 2


def test_each_contest_of_cards_is_a_new_wait(db, push_service):
    cast = Cast("arcana")
    phone, hero = subscribe(push_service, cast.mei), cast.hero(cast.mei)
    cards = f"{cast.campaign}cards/"
    for count in (1, 2):
        cast.gm.do(cards, "contest", active={"character": hero, "skill": "melee"}, passive={"values": [5]})
        deliver()
        assert phone.texts == ["Play your cards · 阿明"] * count
        assert [row["what"] for row in cast.mei.get("me/waiting/")["results"]] == ["cards"]
        cast.gm.do(cards, "cancel_contest")


def test_whispers_and_names_reach_only_those_whom_they_are_for_and_who_may_read_them(cast, push_service):
    mei, jun, gm = (subscribe(push_service, person) for person in (cast.mei, cast.jun, cast.gm))
    only_turns = subscribe(push_service, cast.mei, topics=["turn"])
    cast.hero(cast.mei), cast.hero(cast.jun, "明")
    say(cast, cast.jun, "about *MEI*", secret=True)
    say(cast, cast.jun, "psst", to=[cast.mei.user.id])
    say(cast, cast.mei, "明天 I, mei, go to the jungle")
    say(cast, cast.gm, "@明，你看到阿明了")
    deliver()
    assert sorted(mei.texts) == ["Whisper · jun: psst", "gm: @明，你看到阿明了"]
    assert (jun.texts, gm.texts) == (["gm: @明，你看到阿明了"], ["Whisper · jun: about MEI"])
    assert only_turns.texts == []


def test_a_line_is_sent_as_it_reads_when_it_is_due(cast, push_service):
    phone = subscribe(push_service, cast.mei)
    retracted, amended = whisper(cast, cast.mei, "oops"), whisper(cast, cast.mei, "tpyo")
    notice_changes()
    cast.gm.do(cast.campaign, "retract", revision=retracted)
    cast.gm.do(cast.campaign, "amend", revision=amended, text="字" * 1500)
    deliver()
    assert phone.texts == [f"Whisper · gm: {'字' * 199}…"]


def test_a_name_that_is_said_in_another_group_is_not_sent(cast, push_service):
    mei, jun = subscribe(push_service, cast.mei), subscribe(push_service, cast.jun)
    scout, _guard = cast.hero(cast.mei), cast.hero(cast.jun, "Jin")
    group = cast.gm.do(cast.campaign, "split", name="地窖", characters=[scout])["group"]
    say(cast, cast.gm, "mei misses jun", group=group)
    cast.start(scout, cast.foe())
    deliver()
    cast.gm.do(at(scout), "damage", amount=1)
    deliver()
    assert (sorted(mei.texts), jun.texts) == (["Your turn · 阿明", "gm: mei misses jun"], [])
    assert [len(person.get("me/waiting/")["results"]) for person in (cast.mei, cast.jun)] == [1, 0]


def test_a_service_that_hangs_holds_up_no_command_and_nobody_elses_message(cast, push_service, monkeypatch):
    monkeypatch.setattr(push, "TIMEOUT_SECONDS", None)
    stuck, phone = subscribe(push_service, cast.mei), subscribe(push_service, cast.jun)
    stuck.answering.clear()
    sender = Sender()
    for number in range(12):
        whisper(cast, cast.mei, str(number))
    pass_the_grace(sender)
    eventually(lambda: len(stuck.requests) == 12)

    whisper(cast, cast.jun, "through")
    pass_the_grace(sender)
    eventually(lambda: phone.requests)
    assert cast.mei.get("me/push/")["results"][0]["last_status"] is None
    stuck.answering.set()
    sender.finish()


def test_a_command_does_no_work_for_notifications_and_an_unasked_table_is_not_watched(cast, push_service):
    def queries_of_a_whisper():
        with CaptureQueriesContext(connection) as queries:
            whisper(cast, cast.mei, "psst")
        return [query["sql"] for query in queries if "notifications_" in query["sql"]]

    subscribe(push_service, cast.outsider)
    assert queries_of_a_whisper() == []
    deliver()
    assert not Watch.objects.exists()
    subscribe(push_service, cast.mei)
    assert queries_of_a_whisper() == []
