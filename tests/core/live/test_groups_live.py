"""What is never stored, or never logged, keeps to its group too: typing, sounds, and a page that polls."""

from tests.campaigns.test_groups import say, split
from tests.sockets import page_socket
from tests.sounds import add_sound


def test_a_socket_hears_who_is_here_but_not_another_groups_typing(live_cast, site):
    cast = live_cast
    cast.hero(cast.mei)
    group = split(cast, cast.hero(cast.jun))

    def socket_of(person):
        # Asking for a group that is not one's own must change nothing.
        path = f"{cast.campaign}live/table_page/?as=player&group={group}"
        return page_socket(site, path, person.browser.session.session_key)

    with socket_of(cast.mei) as mei, socket_of(cast.jun):
        signals = (message["signal"] for message in mei if "signal" in message)
        here = next(signal["values"] for signal in signals if len(signal["values"]["people"]) == 2)
        assert set(here) == {"people", "unnamed", "arrival"}

        typing = f"/{cast.campaign}typing/"
        cast.jun.browser.post(typing, {"audience": "main"})
        cast.gm.browser.post(typing, {"audience": "main"}, headers={"X-Group": group})
        cast.jun.browser.post(typing, {"audience": "aside"})
        first = next(signal for signal in signals if signal["name"] == "typing")
        assert first["values"]["channel"] == "aside"


def test_a_poll_and_a_sound_give_nothing_of_a_group_that_is_not_ones_own(cast):
    cast.hero(cast.mei)
    group = split(cast, cast.hero(cast.jun))
    sounds = [add_sound(cast, name) for name in ("Rain", "Scream")]

    def poll(person):
        return person.browser.get(f"/{cast.campaign}live/table_page/?as=player&poll&group={group}").json()["regions"]

    before = poll(cast.mei)
    say(cast, cast.jun, "down-here")
    for sound, once in zip(sounds, (False, True), strict=True):
        cast.gm.do(f"{cast.campaign}stage/", "play_sound", sound=sound, once=once, group=group)
    assert poll(cast.mei) == before
    assert all(word in str(poll(cast.jun)) for word in ("down-here", *sounds))

    stage = cast.jun.get(f"{cast.campaign}stage/")
    for address in (stage["sound"]["url"], stage["played_once"]["url"]):
        path = f"{address.removeprefix('/api/v1/')}?group={group}"
        assert cast.jun.request("get", path).status_code == 200
        assert cast.mei.request("get", path).status_code in (403, 404)
