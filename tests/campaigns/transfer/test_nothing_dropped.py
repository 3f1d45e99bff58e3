"""An import names what its file lacks, and a person's data holds all that deleting them would erase."""

import io
import json
from zipfile import ZipFile

import pytest

from campaigns.models import Image
from tests.cast import at
from tests.pictures import picture
from tests.sheets.import_export.test_moving import exported, repacked
from tests.sheets.test_characters import upload


def without_images(parts):
    for name in list(parts):
        if name.startswith("images/"):
            del parts[name]


def as_released_without_images(parts):
    without_images(parts)
    head = json.loads(parts["campaign.json"])
    del head["images"]
    parts["campaign.json"] = json.dumps(head)


@pytest.mark.parametrize("change", [without_images, as_released_without_images])
def test_each_missing_image_is_named_with_what_shows_it(cast, change):
    upload(cast.mei, cast.hero(cast.mei), picture())
    portrait = Image.objects.get().id
    image = cast.gm.upload(f"{cast.campaign}images/", picture((9, 9))).json()
    cast.gm.post(f"{cast.campaign}pages/", title="地圖", body=image["markdown"])
    file = repacked(exported(cast.gm, cast.campaign), change)
    expected = {
        f"The campaign's file lacks images/{key}.webp, so a picture will not show in: {name}"
        for key, name in ((portrait, "阿明"), (image["id"], "地圖"))
    }
    for _ in ("first try", "retry"):
        made = cast.gm.upload("campaigns/import/", file, headers={"Idempotency-Key": "k"}).json()
        assert set(made["warnings"]) == expected
    assert f"images/{portrait}.webp" in cast.gm.page(f"campaigns/{made['id']}/log/")


def test_an_image_that_the_gm_deleted_for_good_is_not_missed(cast):
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()
    page = cast.gm.post(f"{cast.campaign}pages/", title="x", body=image["markdown"])["id"]
    cast.gm.patch(f"pages/{page}/", body="none")
    for step in ("bin/", "bin/erase/"):
        cast.gm.post(cast.campaign + step, kind="image", id=image["id"])
    assert cast.gm.upload("campaigns/import/", exported(cast.gm, cast.campaign)).json()["warnings"] == []


@pytest.mark.parametrize("part", ["log.jsonl", "pages.jsonl", "notes.jsonl"])
def test_a_missing_part_is_refused_by_name(cast, part):
    file = repacked(exported(cast.gm, cast.campaign), lambda parts: parts.pop(part))
    reply = cast.gm.upload("campaigns/import/", file)
    assert (reply.status_code, reply.json()["detail"]) == (400, f"file: The campaign's file lacks {part}.")


@pytest.mark.parametrize(
    ("part", "old", "new", "place"),
    [
        ("campaign.json", b'"name":', b'"name":,', "campaign.json"),
        ("pages.jsonl", b'"title":"second"', b'"title":7', "pages.jsonl:2 title"),
        ("log.jsonl", b'"entered":false', b'"entered":null', "log.jsonl:1 entered"),
    ],
)
def test_a_slip_in_an_edited_file_is_refused_with_its_place(cast, part, old, new, place):
    def edited(parts):
        parts[part] = parts[part].replace(old, new)

    cast.mei.do(cast.campaign, "say", text="hi")
    for title in ("first", "second"):
        cast.gm.post(f"{cast.campaign}pages/", title=title)
    reply = cast.gm.upload("campaigns/import/", repacked(exported(cast.gm, cast.campaign), edited))
    assert reply.json()["detail"] == f"file: That campaign file is damaged or incomplete ({place})."


def test_a_name_that_is_too_long_to_store_is_refused_and_not_cut(cast):
    def lengthened(parts):
        parts["log.jsonl"] = parts["log.jsonl"].replace(b'"mei"', b'"' + b"m" * 41 + b'"')

    cast.mei.do(cast.campaign, "say", text="hi")
    assert (
        cast.gm.upload("campaigns/import/", repacked(exported(cast.gm, cast.campaign), lengthened)).status_code == 400
    )


def campaigns_in_data_of(person):
    with ZipFile(io.BytesIO(person.request("get", "me/data/").getvalue())) as archive:
        return [archive.read(name) for name in archive.namelist() if name.endswith(".zip")]


def test_the_campaigns_that_end_with_an_account_import_from_its_data(cast):
    alone = cast.outsider
    for name in ("kept", "binned"):
        here = f"campaigns/{alone.post('campaigns/', name=name, system='alpha')['id']}/"
        alone.post(f"{here}scenes/", title=f"{name} crypt")
    alone.call("delete", here)
    files = campaigns_in_data_of(alone)
    alone.submit("account/erase/", {"proof": "outsider"})
    copies = [cast.jun.upload("campaigns/import/", file).json()["id"] for file in files]
    titles = [cast.jun.get(f"campaigns/{copy}/scenes/")["results"][0]["title"] for copy in copies]
    assert titles == ["kept crypt", "binned crypt"]


def test_a_player_who_is_left_alone_in_a_campaign_does_not_get_its_secrets(cast):
    for person in (cast.jun, cast.spectator):
        cast.gm.call("delete", f"{cast.campaign}members/{person.user.id}/")
    cast.gm.call("delete", cast.campaign)
    assert len(campaigns_in_data_of(cast.gm)) == 1
    assert cast.gm.submit("account/erase/", {"proof": "gm"}).status_code == 200
    assert campaigns_in_data_of(cast.mei) == []


def test_my_data_holds_my_unfinished_character(cast):
    cast.mei.patch(f"{cast.campaign}draft/", name="未完成")
    with ZipFile(io.BytesIO(cast.mei.request("get", "me/data/").getvalue())) as archive:
        draft = json.loads(archive.read(f"campaigns/篝火之夜 {cast.id}/unfinished character.json"))
    assert draft["name"] == "未完成"


def test_the_storage_page_lists_every_spare_image(cast):
    Image.objects.bulk_create(Image(campaign_id=cast.id, webp=b"x") for _ in range(101))
    assert cast.gm.page(f"{cast.campaign}storage/").count('class="thumbnail"') == 101


def test_the_gm_is_told_of_every_difference_on_a_character_that_is_brought(cast):
    sheet = cast.mei.get(at(cast.hero(cast.mei)))["sheet"]
    sheet["items"] = [{"name": f"怪東西{number}"} for number in range(30)]
    own = cast.mei.post("vault/", system="alpha", name="旅人", sheet=sheet)["id"]
    brought = cast.mei.post(f"vault/{own}/bring/", campaign=cast.id)
    assert len(brought["differences"]) == 30
    assert "怪東西29" in cast.gm.get(at(brought["character"]))["gm_notes"]
