import io
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns import images
from sheets.models import SavedDraft
from tests.cast import STATS, at
from tests.pictures import picture


def test_the_gms_damage_and_a_players_notes_both_stay(cast):
    hero = cast.hero(cast.mei)
    version = cast.mei.get(at(hero))["notes_version"]
    cast.gm.do(at(hero), "damage", amount=5)
    cast.mei.patch(at(hero), notes="欠債", notes_version=version)
    assert (cast.hp(hero), cast.gm.get(at(hero))["notes"]) == (13, "欠債")


def test_a_stale_text_is_refused_with_the_rest_of_its_patch(cast):
    hero = cast.hero(cast.mei)
    cast.gm.patch(at(hero), notes="theirs", notes_version=0)
    assert cast.mei.refused(at(hero), "patch", name="new", notes="mine", notes_version=0) == (409, "stale_text")
    assert [cast.mei.get(at(hero))[field] for field in ("name", "notes")] == ["阿明", "theirs"]


def test_each_text_has_its_own_readers(cast):
    hero = cast.hero(cast.mei)
    cast.gm.patch(at(hero), background="b", notes="n", gm_notes="g")
    read = [
        [person.get(at(hero))[kind] for kind in ("background", "notes", "gm_notes")]
        for person in (cast.gm, cast.mei, cast.jun)
    ]
    assert read == [["b", "n", "g"], ["b", "n", None], ["b", None, None]]
    assert cast.mei.refused(at(hero), "patch", gm_notes="x") == (403, "gm_only")


def test_rows_are_added_edited_and_removed_one_at_a_time(cast):
    hero = at(cast.hero())
    rope = cast.gm.do(hero, "add_row", rows="items", template="rope")["row"]
    coal = cast.gm.do(hero, "add_row", rows="items", values={"name": "煤", "count": "１２"})["row"]
    cast.gm.do(hero, "edit_row", rows="items", row=coal, values={"note": "濕的"})
    cast.gm.do(hero, "remove_row", rows="items", row=rope)
    assert cast.gm.get(hero)["sheet"]["items"] == [
        {"id": coal, "name": "煤", "count": 12, "note": "濕的", "price": None}
    ]
    assert cast.gm.refused(f"{hero}commands/", type="remove_row", rows="items", row=rope) == (409, "row_gone")


def test_a_copy_has_the_notes_and_is_independent(cast):
    hero = cast.hero(cast.mei)
    cast.mei.patch(at(hero), notes="欠債")
    copy = cast.mei.do(at(hero), "copy")["character"]
    cast.mei.do(at(copy), "damage", amount=4)
    assert (cast.hp(hero), cast.hp(copy), cast.mei.get(at(copy))["notes"]) == (18, 14, "欠債")


def test_an_archived_character_is_put_away_and_can_be_brought_back(cast):
    hero = cast.hero(cast.mei)
    cast.mei.do(at(hero), "archive")
    assert cast.gm.get(f"{cast.campaign}characters/")["results"] == []
    assert "阿明" in cast.mei.page(f"{cast.campaign}characters/?archive")
    assert cast.gm.refused(f"{at(hero)}commands/", type="damage", amount=1) == (409, "archived")
    cast.mei.do(at(hero), "archive", archived=False)
    assert len(cast.gm.get(f"{cast.campaign}characters/")["results"]) == 1


def test_a_draft_is_kept_rolled_in_the_open_and_finished(cast):
    draft = f"{cast.campaign}draft/"
    cast.mei.patch(draft, archetype="gentry", weapon="cane")
    cast.mei.post(f"{draft}roll/", faces=[2] * 29)
    assert "Mind 8, Reason 17, Society 22, Instinct 6, Bless 10" in cast.said(cast.jun)[0]
    assert cast.mei.refused(f"{draft}finish/") == (400, "choose_shifts")
    cast.mei.patch(draft, shifted={"0": "AGI"}, name="千代")
    sheet = cast.mei.post(f"{draft}finish/")["sheet"]
    assert (sheet["stats"]["AGI"], sheet["weapons"][0]["name"]["hant"]) == (5, "杖中劍")
    assert cast.mei.get(draft)["draft"]["archetype"] is None


def test_a_sheet_typed_from_paper_is_taken_as_final(cast):
    cast.mei.patch(f"{cast.campaign}draft/", archetype="labourer", method="paper", typed=STATS, name="老巴")
    assert cast.mei.post(f"{cast.campaign}draft/finish/")["sheet"]["stats"] == STATS


def upload(person, character, content):
    return person.submit(f"{at(character)}portrait/", {"file": SimpleUploadedFile("a.png", content)})


def test_a_portrait_is_shrunk_and_is_as_secret_as_its_character(cast):
    foe = cast.foe()
    upload(cast.gm, foe, picture((600, 1200)))
    served = Image.open(io.BytesIO(cast.gm.browser.get(f"/{at(foe)}portrait/").content))
    assert (served.format, served.size) == ("WEBP", (512, 1024))
    assert cast.mei.browser.get(f"/{at(foe)}portrait/").status_code == 404


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"<svg onload='x'/>", "bad_image"), (picture()[:200], "bad_image"), (picture((2000, 600)), "too_many_pixels")],
    ids=["svg", "cut short", "huge"],
)
def test_a_bad_portrait_is_refused_by_name(cast, monkeypatch, content, code):
    monkeypatch.setattr(images, "MOST_PIXELS", 1_000_000)
    assert upload(cast.gm, cast.hero(), content).json()["code"] == code


def test_finishing_a_character_twice_with_one_key_makes_one_and_leaves_no_draft(cast):
    path = f"/{cast.campaign}characters/new/"
    typed = {f"typed.{stat}": score for stat, score in STATS.items()}
    form = urlencode({"name": "千代", "archetype": "scholar", "method": "paper", "_step": "finish", **typed})
    headers = {"HX-Request": "true", "Idempotency-Key": "once"}
    replies = [cast.mei.browser.post(path, form, "application/x-www-form-urlencoded", headers=headers) for _ in "12"]
    (made,) = cast.mei.get(f"{cast.campaign}characters/")["results"]
    assert [reply["HX-Redirect"] for reply in replies] == [f"/{at(made['id'])}"] * 2
    assert not SavedDraft.objects.exists()
