import pytest

from campaigns import pictures
from rules.core.stage import commands
from rules.registry import GAMES
from tests.cast import at
from tests.pictures import picture
from tests.sheets.test_characters import upload


def prepare(cast, /, title="Church", **more):
    return cast.gm.post(f"{cast.campaign}scenes/", title=title, **more)["id"]


def direct(cast, type, /, **fields):
    cast.gm.do(f"{cast.campaign}stage/", type, **fields)


def on_stage(cast):
    return cast.mei.get(f"{cast.campaign}stage/")["scene"]


def centre(person, campaign, page="table/"):
    return person.page(campaign + page).partition("<main")[2].partition('data-view="')[2].partition('"')[0]


def test_a_scene_is_shown_with_its_cast_and_undo_hides_both_again(cast):
    foe = cast.foe("Priest")
    scene = prepare(cast, text="Candles.", backdrop="town", cast=[foe])
    assert on_stage(cast) is None
    direct(cast, "show", scene=scene)
    shown = on_stage(cast)
    assert (shown["title"], shown["text"], [each["name"] for each in shown["cast"]]) == (
        "Church",
        "Candles.",
        ["Priest"],
    )
    assert "Candles." in cast.gm.page(f"{cast.campaign}screen/")
    cast.undo()
    assert (on_stage(cast), cast.mei.refused(at(foe), "get")) == (None, (404, "not_found"))


def test_the_stage_follows_its_scene_through_an_edit_and_into_the_archive(cast):
    scene = prepare(cast, text="Candles.")
    direct(cast, "show", scene=scene)
    direct(cast, "edit_scene", scene=scene, title="Crypt")
    assert (on_stage(cast)["title"], on_stage(cast)["text"]) == ("Crypt", "Candles.")
    direct(cast, "edit_scene", scene=scene, archived=True)
    assert on_stage(cast) is None
    assert cast.gm.refused(f"{cast.campaign}stage/commands/", type="show", scene=scene) == (409, "scene_archived")
    assert [each["id"] for each in cast.gm.get(f"{cast.campaign}scenes/?archived=true")["results"]] == [scene]


def test_someone_who_is_hidden_again_leaves_the_stage(cast):
    foe = cast.foe()
    direct(cast, "show", scene=prepare(cast, cast=[foe]))
    cast.gm.do(at(foe), "expose", exposure="hidden")
    assert on_stage(cast)["cast"] == []


def test_a_scene_that_is_shown_cannot_be_unmade_from_under_the_stage(cast):
    scene, made = prepare(cast), cast.revision
    direct(cast, "show", scene=scene)
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=made)[0] == 409


def test_only_a_scene_can_be_shown_and_there_is_a_limit(cast, monkeypatch):
    assert cast.gm.refused(f"{cast.campaign}stage/commands/", type="show", scene=cast.hero()) == (404, "not_found")
    monkeypatch.setattr(commands, "MOST_SCENES", 1)
    prepare(cast)
    assert cast.gm.refused(f"{cast.campaign}scenes/", title="x") == (409, "too_many_scenes")


def test_a_running_fight_stays_in_front_and_a_finished_one_gives_way(cast):
    scene = prepare(cast)
    assert centre(cast.mei, cast.campaign) == "stage"
    cast.start(cast.hero(cast.mei), cast.foe())
    direct(cast, "show", scene=scene)
    assert centre(cast.mei, cast.campaign) == "play"
    cast.step("finish")
    direct(cast, "show", scene=scene)
    assert [centre(cast.mei, cast.campaign, page) for page in ("table/", "screen/")] == ["stage", "stage"]
    assert cast.said()[-1] == "Back to the scene: Church"
    direct(cast, "turn_to_play")
    assert centre(cast.mei, cast.campaign) == "play"


def test_the_portrait_of_the_last_speaker_stands_in_the_scene(cast):
    hero = cast.hero(cast.mei)
    upload(cast.mei, hero, picture())
    direct(cast, "show", scene=prepare(cast))
    stands = []
    for speech in ({"secret": True}, {}, {"channel": "aside", "character": None}, {"character": None}):
        cast.mei.do(cast.campaign, "say", **{"text": "hello", "character": hero} | speech)
        stands.append('class="figure"' in cast.gm.page(f"{cast.campaign}table/"))
    assert stands == [False, True, True, False]


@pytest.mark.parametrize("system", GAMES)
@pytest.mark.parametrize("language", ["en", "zh-Hant", "zh-Hans"])
def test_each_demo_opens_on_a_scene_whose_notes_are_all_live(cast, system, language):
    wanted = {"system": system, "demo": True, "opening": True}
    here = f"campaigns/{cast.gm.request('post', 'campaigns/', wanted, **{'Accept-Language': language}).json()['id']}/"
    page = cast.gm.page(f"{here}table/")
    assert centre(cast.gm, here) == "stage"
    notes = page.partition('id="live-notes"')[2].partition("</article>")[0]
    assert [part in notes for part in ("dialogs/call/", "tables/0/roll/", "tasks/0/", "Read it out")] == [True] * 4
    assert 'class="unlinked"' not in notes
    assert cast.gm.browser.get(cast.gm.get(f"{here}stage/")["scene"]["backdrop"]).status_code == 200


def test_the_campaigns_file_keeps_scenes_faces_channels_and_handouts(cast):
    hero, image = cast.hero(cast.mei), cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    notes = cast.gm.post(f"{cast.campaign}pages/", title="Letter", readers=[cast.mei.user.id])["id"]
    direct(cast, "show", scene=prepare(cast, image=image, cast=[hero], notes=notes))
    upload(cast.mei, hero, picture((50, 80)))
    cast.mei.do(cast.campaign, "say", text="hello", character=hero)
    cast.mei.call("delete", f"{at(hero)}portrait/")
    cast.mei.do(cast.campaign, "say", text="tea?", channel="aside")
    cast.gm.do(cast.campaign, "strike", revision=cast.revision)
    file = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    here = f"campaigns/{cast.gm.upload('campaigns/import/', file).json()['id']}/"

    replay = "replay/?asides=true"
    assert cast.gm.page(here + replay).count("data:image/webp") == 2
    assert "tea?" not in cast.gm.page(here + replay)
    scene, shown = cast.gm.get(f"{here}scenes/")["results"][0], cast.gm.get(f"{here}stage/")["scene"]
    assert (shown["id"], shown["cast"][0]["name"]) == (scene["id"], "阿明")
    assert cast.gm.request("get", shown["backdrop"].removeprefix("/api/v1/")).status_code == 200

    cast.outsider.post(f"invites/{cast.gm.post(f'{here}invites/')['code']}/accept/")
    assert cast.outsider.get(f"{here}pages/")["results"] == []
    mei = next(each for each in cast.gm.get(f"{here}former-members/")["results"] if each["name"] == "mei")
    cast.gm.post(f"{here}former-members/{mei['id']}/", user=cast.outsider.user.id)
    assert cast.outsider.get(f"pages/{scene['notes']}/")["title"] == "Letter"
    hello = next(
        entry for entry in cast.outsider.get(f"{here}log/")["results"] if entry["events"][0]["text"] == "hello"
    )
    cast.outsider.do(here, "amend", revision=hello["revision"], text="hi")


def test_an_edit_reveals_only_newcomers_and_an_undone_scene_loses_its_text(cast):
    priest, thief = cast.foe("Priest"), cast.foe("Thief")
    scene = prepare(cast, text="The butler did it.", cast=[priest])
    direct(cast, "show", scene=scene)
    shown = cast.revision
    cast.gm.do(at(priest), "expose", exposure="hidden")
    direct(cast, "edit_scene", scene=scene, cast=[priest, thief])
    assert [each["name"] for each in on_stage(cast)["cast"]] == ["Thief"]
    cast.undo(revision=shown, rewind=True)
    assert "did it" not in str(cast.log(cast.mei)) + cast.mei.page(f"{cast.campaign}search/?q=butler")


def test_a_scenes_text_takes_no_passage_of_the_gms(cast):
    assert cast.gm.refused(f"{cast.campaign}scenes/", title="x", text="a\n：：：GM\nb") == (400, "passage_in_scene")


def test_a_pictures_signature_holds_in_its_own_campaign_alone(cast):
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    elsewhere = pictures.address("a" * 16, image).replace("a" * 16, cast.id)
    assert cast.mei.browser.get(elsewhere).status_code == 404
