"""A page's posts act once for each key, and the page can ask what became of one."""

import pytest


def post(person, path, fields, key):
    return person.browser.post(f"/{path}", fields, headers={"HX-Request": "true", "Idempotency-Key": key})


def outcome(person, key):
    return person.browser.get(f"/sent/{key}/").json()["outcome"]


def test_only_the_sender_learns_that_a_post_was_saved(cast):
    assert outcome(cast.mei, "one") == "unknown"
    post(cast.mei, f"{cast.campaign}say/", {"text": "hello"}, "one")
    assert [outcome(cast.mei, "one"), outcome(cast.jun, "one")] == ["saved", "unknown"]


def test_a_refused_post_was_not_saved(cast):
    assert post(cast.mei, f"{cast.campaign}say/", {"text": "2d6!!"}, "one").status_code == 400
    assert outcome(cast.mei, "one") == "unknown"


def test_a_post_that_is_not_logged_acts_once_too(cast):
    first, second = (post(cast.gm, f"{cast.campaign}bots/", {"name": "骰子"}, "one") for _ in range(2))
    assert (first.status_code, second.status_code, second["HX-Refresh"]) == (200, 204, "true")
    assert len(cast.gm.get(f"{cast.campaign}bots/")["results"]) == 1
    assert outcome(cast.gm, "one") == "saved"


def test_a_repeat_of_leaving_is_answered_as_the_first_was(cast):
    first, second = (post(cast.mei, f"{cast.campaign}leave/", {}, "one") for _ in range(2))
    assert second["HX-Redirect"] == first["HX-Redirect"]


@pytest.mark.parametrize("text", ["S1d100 is he lying", ".rh 1d100", "dr 1d100"])
def test_the_narrators_secret_roll_is_secret(cast, text):
    cast.gm.submit(f"{cast.campaign}say/", {"text": text, "speaker": "narrator"})
    assert [event["code"] for entry in cast.log() for event in entry["events"]][-1] == "rolled"
    assert not any("1d100" in line for line in cast.said(cast.mei))


@pytest.mark.parametrize("text", ["/check Instinct 5", ":HP-3", "/w gm 1d20"])
def test_a_command_that_the_narrator_cannot_follow_is_not_read_out(cast, text):
    before = cast.said(cast.mei)
    assert cast.gm.submit(f"{cast.campaign}say/", {"text": text, "speaker": "narrator"}).status_code == 400
    assert cast.said(cast.mei) == before


def test_a_player_cannot_narrate(cast):
    assert cast.mei.submit(f"{cast.campaign}say/", {"text": "Night falls.", "speaker": "narrator"}).status_code == 403
