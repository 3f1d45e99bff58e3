"""Uploading, serving, keeping and erasing sounds."""

import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from campaigns import sounds
from campaigns.models import Sound, SoundPiece
from campaigns.upkeep import housekeeping
from tests.pictures import picture
from tests.sounds import add_sound, tone, wav

TWO_PIECES = wav(40)
SIZE = len(TWO_PIECES)
EDGE = sounds.PIECE_BYTES


def upload(cast, content, name="rain.wav", **options):
    return cast.gm.upload(f"{cast.campaign}sounds/", content, name, **options)


def names(cast):
    return [sound["name"] for sound in cast.gm.get(f"{cast.campaign}sounds/")["results"]]


def test_the_content_decides_what_a_sound_is(cast):
    by_type = {"audio/mpeg": tone("mp3"), "audio/ogg": tone("ogg"), "audio/mp4": tone("m4a"), "audio/wav": wav()}
    for media_type, content in by_type.items():
        added = upload(cast, content, "雨聲.MP3").json()
        served = cast.gm.request("get", f"{cast.campaign}sounds/{added['id']}/file/")
        assert (served["Content-Type"], served.getvalue()) == (media_type, content)
    assert names(cast) == ["雨聲", "雨聲 2", "雨聲 3", "雨聲 4"]
    assert upload(cast, tone("streamed.m4a")).json()["media_type"] == "audio/mp4"
    assert upload(cast, bytes(417) + tone("mp3")).json()["media_type"] == "audio/mpeg"


def test_what_only_begins_like_a_sound_is_refused(cast):
    beginnings = [b"ID3\3\0\0\0\0\0\0", b"OggS", tone("m4a")[:28], wav()[:12], b"fLaC", b"\0\0\xff", b""]
    texts = [beginning + b"<script>alert(1)</script>" * 20 for beginning in beginnings]
    for content in [*texts, "雨聲 rain\n".encode("utf-16") * 999, picture(), wav(0)]:
        reply = upload(cast, content, "rain.mp3")
        assert (reply.status_code, reply.json()["code"]) == (400, "bad_sound"), content[:20]
    assert names(cast) == []


def test_each_limit_refuses(cast, settings, monkeypatch):
    monkeypatch.setattr(sounds, "MOST_SOUNDS", 1)
    settings.CAMPAIGN_MEGABYTES = 1
    assert upload(cast, wav(140)).json()["code"] == "campaign_is_full"
    upload(cast, wav())
    assert upload(cast, wav()).json()["code"] == "too_many_sounds"
    settings.LARGEST_SOUND = 100
    assert upload(cast, wav()).status_code == 413
    assert names(cast) == ["rain"]


def test_an_upload_that_is_sent_again_is_stored_once(cast):
    first, second = (upload(cast, wav(), headers={"Idempotency-Key": "k"}).json() for _ in range(2))
    assert first == second
    assert names(cast) == ["rain"]


def test_ranges_are_served_exactly(cast):
    path = f"{cast.campaign}sounds/{add_sound(cast, seconds=40)}/file/"
    parts = {
        "0-1": (0, 1),
        "0-": (0, SIZE - 1),
        f"{EDGE - 2}-{EDGE + 1}": (EDGE - 2, EDGE + 1),
        f"{EDGE}-{SIZE + 9}": (EDGE, SIZE - 1),
        "-5": (SIZE - 5, SIZE - 1),
        f"-{SIZE + 9}": (0, SIZE - 1),
    }
    for asked, (first, last) in parts.items():
        reply = cast.gm.request("get", path, **{"Range": f"bytes={asked}", "Accept-Encoding": "gzip"})
        assert (reply.status_code, reply["Content-Range"]) == (206, f"bytes {first}-{last}/{SIZE}")
        assert int(reply["Content-Length"]) == last + 1 - first
        assert reply.getvalue() == TWO_PIECES[first : last + 1]
    for asked in (f"{SIZE}-", f"{SIZE}-{SIZE + 1}", "-0"):
        reply = cast.gm.request("get", path, Range=f"bytes={asked}")
        assert (reply.status_code, reply["Content-Range"]) == (416, f"bytes */{SIZE}")
    ignored = [{"Range": asked} for asked in ("bytes=5-2", "bytes=-", "bytes=0-1,4-5", "seconds=1-2")]
    for headers in [*ignored, {"Range": "bytes=0-1", "If-Range": '"other"'}]:
        reply = cast.gm.request("get", path, **headers)
        assert (reply.status_code, reply["Accept-Ranges"], reply.getvalue()) == (200, "bytes", TWO_PIECES)


def test_a_range_reads_only_its_own_piece_and_not_before_it_is_sent(cast, django_assert_num_queries):
    reply = cast.gm.request("get", f"{cast.campaign}sounds/{add_sound(cast, seconds=40)}/file/", Range="bytes=-2")
    with django_assert_num_queries(1):
        assert next(iter(reply)) == TWO_PIECES[-2:]


def test_a_sound_is_renamed_counted_binned_and_erased(cast):
    rain, bell = add_sound(cast), add_sound(cast, "Bell")
    path = f"{cast.campaign}sounds/{rain}/"
    assert cast.gm.refused(path, "patch", name="bell") == (400, "sound_name_taken")
    assert cast.gm.patch(path, name="Storm")["name"] == "Storm"
    assert cast.gm.get(f"{cast.campaign}storage/")["used"]["sounds"] == 2 * len(wav())

    cast.gm.call("delete", path)
    assert names(cast) == ["Bell"]
    assert cast.mei.get(f"{cast.campaign}bin/")["results"] == []
    cast.gm.post(f"{cast.campaign}bin/restore/", kind="sound", id=rain)
    assert names(cast) == ["Bell", "Storm"]

    cast.gm.call("delete", path)
    cast.gm.post(f"{cast.campaign}bin/erase/", kind="sound", id=rain)
    assert {piece.sound_id for piece in SoundPiece.objects.all()} == {bell}
    Sound.objects.update(binned=timezone.now() - timedelta(days=31))
    housekeeping.tidy()
    assert not SoundPiece.objects.exists()


def test_sounds_go_into_the_campaigns_file_and_are_erased_with_their_campaign(cast):
    rain = add_sound(cast, seconds=40)
    cast.gm.call("delete", f"{cast.campaign}sounds/{add_sound(cast, 'Bell')}/")
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Inn", music=rain)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    exported = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    cast.gm.call("delete", cast.campaign)
    cast.gm.post(f"{cast.campaign}erase/")
    assert not SoundPiece.objects.exists()

    copy = f"campaigns/{cast.gm.upload('campaigns/import/', exported).json()['id']}/"
    url = cast.gm.get(f"{copy}stage/")["sound"]["url"]
    assert rain not in url
    assert cast.gm.request("get", url.removeprefix("/api/v1/")).getvalue() == TWO_PIECES
    assert [thing["name"] for thing in cast.gm.get(f"{copy}bin/")["results"]] == ["Bell.wav"]


@pytest.mark.parametrize(("content", "code"), [(b"<script>", "bad_sound"), (None, "campaign_part_missing")])
def test_a_campaigns_file_with_a_false_or_missing_sound_adds_nothing(cast, content, code):
    add_sound(cast)
    edited = io.BytesIO()
    exported = io.BytesIO(cast.gm.request("get", f"{cast.campaign}export/").getvalue())
    with ZipFile(exported) as source, ZipFile(edited, "w") as target:
        for name in source.namelist():
            if not name.startswith("sounds/"):
                target.writestr(name, source.read(name))
            elif content:
                target.writestr(name, content)
    assert cast.gm.upload("campaigns/import/", edited.getvalue()).json()["code"] == code
    assert Sound.objects.count() == 1


def test_a_sound_that_most_browsers_cannot_play_is_refused_with_advice(cast):
    # Byte 20 of a WAV says how it is encoded, and these two are ADPCM.
    compressed_wavs = [wav()[:20] + bytes([encoding]) + wav()[21:] for encoding in (2, 17)]
    for content in [tone("lossless.m4a"), *compressed_wavs]:
        reply = upload(cast, content)
        assert (reply.status_code, reply.json().get("code")) == (400, "unplayable_sound")
