import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core import log
from core.models import Record
from core.storage import formats
from core.storage.state_cache import STATES
from tests.cast import at


def test_racing_writes_all_count(live_cast):
    hero = live_cast.hero(live_cast.mei, VIT=95)

    def hit(person):
        try:
            return person.post(f"{at(hero)}commands/", type="damage", amount=1)["revision"]
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        revisions = list(pool.map(hit, [live_cast.gm, live_cast.mei] * 20))
    assert (live_cast.hp(hero), len(set(revisions))) == (60, 40)


def test_a_retry_gets_the_first_answer_and_a_key_cannot_serve_another_request(cast):
    def roll(person, expression):
        return person.request("post", f"{cast.campaign}rolls/", {"expression": expression}, **{"Idempotency-Key": "k"})

    first = roll(cast.mei, "100d1000").json()
    assert roll(cast.mei, "100d1000").json() == first
    assert cast.revision == first["revision"]
    assert roll(cast.mei, "1d6").json()["code"] == "key_reused"
    assert roll(cast.jun, "1d6").status_code == 200


def test_a_command_for_several_is_refused_whole_if_it_is_refused_for_one(cast):
    own, other = cast.hero(cast.mei), cast.hero(cast.jun)
    before = cast.revision, cast.state()
    each = f"{cast.campaign}characters/commands/"
    assert cast.mei.refused(each, type="damage", amount=1, characters=[own, other]) == (403, "not_yours")
    assert (cast.revision, cast.state()) == before


@pytest.mark.parametrize(
    ("body", "code", "field"),
    [
        ({"type": "damage"}, "missing", "amount"),
        ({"type": "damage", "amount": -1}, "greater_than_equal", "amount"),
        ({"type": "damage", "amount": 1_000_001}, "less_than_equal", "amount"),
        ({"type": "damage", "amount": True}, "not_a_number", "amount"),
        ({"type": "damage", "amount": 1.5}, "not_a_number", "amount"),
        ({"type": "damage", "amount": 1, "amont": 1}, "extra_forbidden", "amont"),
        ({"type": "explode"}, "unknown_choice", "type"),
        ({"type": ["damage"]}, "missing", "type"),
        ({"type": "edit", "name": "a\0b"}, "control_character", "name"),
        ({"type": "edit", "sheet": {"stats": {"PHY": 1000}}}, "less_than_equal", "sheet.stats.PHY"),
        ({"type": "add_effect", "name": {"en": "x" * 501, "hant": "", "hans": ""}}, "not_text", "name"),
        ({"type": "add_effect", "name": "x", "fire": {"damage": "101d2"}}, "bad_formula", "fire.damage"),
        ({"type": "add_effect", "name": "x", "until": {}}, "one_duration", "until"),
        ({"type": "add_effect", "name": "x", "fire": {"damage": "1d6/0"}}, "bad_formula", "fire.damage"),
        ({"type": "check", "stat": "PHY", "faces": [1, 2]}, "too_few_faces", "faces"),
        (b'{"type": "\\ud800"}', "bad_json", None),
        (b"[" * 100_000, "bad_json", None),
        (b"[]", "not_an_object", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_refused_by_its_cause_and_field(cast, body, code, field):
    reply = cast.gm.request("post", f"{at(cast.hero())}commands/", body)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (400, code, field)


def test_a_body_past_the_limit_is_refused(cast):
    assert cast.gm.refused(f"{cast.campaign}rolls/", expression="1" * 2**20) == (413, "too_large")


@pytest.mark.parametrize(
    ("language", "detail"),
    [("zh-TW", "只有 GM 可以這麼做。"), ("zh-CN", "只有 GM 可以这么做。"), ("fr", "Only the GM can do that.")],
)
def test_a_refusal_is_in_the_readers_language(cast, language, detail):
    assert (
        cast.mei.request("post", f"{cast.campaign}invites/", {}, **{"Accept-Language": language}).json()["detail"]
        == detail
    )


def test_the_log_is_read_in_pages_oldest_first(cast, monkeypatch):
    monkeypatch.setattr(log, "PAGE", 2)
    for number in range(5):
        cast.mei.do(cast.campaign, "say", text=f"line {number}")
    heard, path = [], f"{cast.campaign}log/"
    while path:
        page = cast.jun.get(path.split("/api/v1/")[-1])
        heard, path = heard + [entry["events"][0]["text"] for entry in page["results"]], page["next"]
    assert heard == [f"line {number}" for number in range(5)]


def test_states_before_images_and_events_are_upgraded_as_they_are_read(cast, monkeypatch):
    hero = cast.hero(name="old name")
    cast.gm.do(at(hero), "damage", amount=3)
    upgrades = [*formats.UPGRADES, lambda kind, stored: json.loads(json.dumps(stored).replace("old name", kind))]
    monkeypatch.setattr(formats, "UPGRADES", upgrades)
    STATES.clear()
    assert cast.gm.get(at(hero))["name"] == "character"
    assert cast.said()[-1] == "event takes 3 damage"
    cast.undo()
    assert (cast.gm.get(at(hero))["name"], cast.hp(hero)) == ("character", 18)
    assert Record.objects.get(key=hero).format == len(upgrades) + 1


def test_state_from_a_newer_version_is_refused_clearly(cast):
    hero = cast.hero()
    Record.objects.filter(key=hero).update(format=formats.current_version() + 1)
    assert cast.gm.refused(at(hero), "get") == (409, "newer_format")
