"""The pictures of the foes in a library."""

from campaigns.models import Image
from campaigns.upkeep import storage_use
from core.models import Campaign
from tests.cast import Cast, at
from tests.pictures import picture
from tests.sheets.import_export.test_moving import exported

RAT = "library/foes/rat/picture/"


def rat(cast):
    return cast.gm.get(f"{cast.campaign}ruleset/")["foes"]["rat"]


def give_picture(cast):
    assert cast.gm.upload(cast.campaign + RAT, picture()).status_code == 200
    return rat(cast)["portrait"]


def status(person, path):
    return person.request("get", path).status_code


def test_players_get_the_picture_only_once_they_see_a_foe_that_wears_it(cast):
    give_picture(cast)
    cast.start(cast.hero(cast.mei))
    [foe] = cast.step("add_foes", foe="rat", hidden=True)["characters"]
    paths = [cast.campaign + RAT, f"{at(foe)}portrait/"]
    assert [status(cast.gm, path) for path in paths] == [200, 200]
    assert [status(cast.mei, path) for path in paths] == [404, 404]
    cast.step("hide", character=foe, hidden=False)
    assert [status(cast.mei, path) for path in paths] == [404, 200]


def test_a_removed_picture_comes_back_with_undo_and_is_in_use_again(cast):
    image = give_picture(cast)
    cast.gm.call("delete", cast.campaign + RAT)
    assert storage_use.images_in_use(Campaign.objects.get(id=cast.id)) == set()
    cast.undo(revision=cast.revision)
    assert storage_use.images_in_use(Campaign.objects.get(id=cast.id)) == {image}


def test_the_page_uploads_a_picture_and_chooses_a_drawing_and_an_edit_keeps_both(cast):
    cast.gm.submit(cast.campaign + RAT, {"drawing?": "moth"})
    assert "/moth.svg" in cast.gm.page(f"{cast.campaign}library/foes/").partition("Fleshwork hound")[0]
    image = give_picture(cast)
    cast.gm.patch(f"{cast.campaign}ruleset/", foes={"rat": {"name": "Mouse"}})
    assert (rat(cast)["drawing"], rat(cast)["portrait"]) == ("moth", image)
    assert image in cast.gm.page(cast.campaign + RAT)
    cast.gm.submit(cast.campaign + RAT, {})
    assert rat(cast)["portrait"] is None


def test_a_file_that_is_no_picture_and_an_unknown_foe_are_refused(cast):
    assert cast.gm.upload(cast.campaign + RAT, b"words").status_code >= 400
    assert cast.gm.upload(f"{cast.campaign}library/foes/unicorn/picture/", picture()).status_code == 404
    assert not Image.objects.exists()


def test_the_picture_moves_with_the_campaigns_file(cast):
    give_picture(cast)
    copy = cast.jun.upload("campaigns/import/", exported(cast.gm, cast.campaign)).json()["id"]
    assert status(cast.jun, f"campaigns/{copy}/{RAT}") == 200


def test_a_pack_carries_no_picture_and_takes_none_away(db):
    source, target = Cast(), Cast()
    foreign, own = give_picture(source), give_picture(target)
    pack = source.gm.get(f"{source.campaign}house-rules/")
    assert foreign not in str(pack)
    target.gm.post(f"{target.campaign}house-rules/", **pack)
    assert rat(target)["portrait"] == own


def test_a_foe_cannot_be_given_another_campaigns_picture(db):
    source, target = Cast(), Cast()
    patch = {"foes": {"rat": {"portrait": give_picture(source)}}}
    assert target.gm.request("patch", f"{target.campaign}ruleset/", patch).status_code == 404
