"""When a campaign moves, all that names a person goes by id and follows them."""

import json

import pytest

from accounts.models import User
from tests.cast import Cast, Person, at
from tests.pictures import picture
from tests.sheets.import_export.test_moving import exported, moved, repacked


def join(gm, here, person):
    person.post(f"invites/{gm.post(f'{here}invites/')['code']}/accept/")
    return person


def waiting(gm, here):
    return {former["name"]: former for former in gm.get(f"{here}former-members/")["results"]}


def match(gm, here, name, person):
    gm.post(f"{here}former-members/{waiting(gm, here)[name]['id']}/", user=person.user.id)


def own_lines(person, here):
    entries = person.get(f"{here}log/")["results"]
    return [entry["events"][0]["text"] for entry in entries if entry["mine"] and entry["events"][0]["code"] == "said"]


def rename(person, name):
    User.objects.filter(id=person.user.id).update(name=name)


@pytest.mark.parametrize("moves", [1, 2])
def test_lines_follow_their_author_through_a_change_of_name_and_not_a_namesake(cast, moves):
    cast.mei.do(cast.campaign, "say", text="first")
    rename(cast.mei, "美")
    rename(cast.jun, "mei")
    cast.mei.do(cast.campaign, "say", text="second")
    cast.jun.do(cast.campaign, "say", text="third")
    gm, here = cast.outsider, moved(cast)
    if moves == 2:
        here = moved(cast, exported(gm, here))
    new_mei, new_jun = join(gm, here, Person("a")), join(gm, here, Person("b"))
    match(gm, here, "美", new_mei)
    match(gm, here, "mei", new_jun)
    assert (own_lines(new_mei, here), own_lines(new_jun, here)) == (["first", "second"], ["third"])


def test_lines_in_a_file_that_names_no_authors_are_given_to_nobody(cast):
    def without_authors(parts):
        entries = [json.loads(line) for line in parts["log.jsonl"].splitlines()]
        for entry in entries:
            del entry["author"]
        parts["log.jsonl"] = "\n".join(map(json.dumps, entries))

    cast.mei.do(cast.campaign, "say", text="first")
    here = moved(cast, repacked(exported(cast.gm, cast.campaign), without_authors))
    match(cast.outsider, here, "mei", join(cast.outsider, here, cast.jun))
    assert own_lines(cast.jun, here) == []
    assert "first" in cast.jun.page(f"{here}log/")


def test_a_name_is_suggested_only_if_nobody_shares_it(cast):
    rename(cast.jun, "mei")
    cast.hero(cast.jun)
    gm, here = cast.outsider, moved(cast)
    namesake, only_one = join(gm, here, Person("a")), join(gm, here, Person("b"))
    rename(namesake, "mei")
    rename(only_one, "spectator")
    likely = {name: former["likely"] for name, former in waiting(gm, here).items()}
    assert likely == {"mei": None, "mei (2)": None, "spectator": only_one.user.id}
    assert waiting(gm, here)["mei (2)"]["characters"] == ["阿明"]
    match(gm, here, "mei (2)", namesake)
    assert waiting(gm, here)["mei"]["likely"] is None


def test_on_the_same_server_whispers_go_only_where_the_gm_says(cast):
    cast.gm.do(cast.campaign, "say", text="for mei", to=[cast.mei.user.id])
    cast.gm.do(cast.campaign, "say", text="for jun", to=[cast.jun.user.id])
    gm, here = cast.outsider, moved(cast)
    join(gm, here, cast.mei)
    join(gm, here, cast.jun)
    assert waiting(gm, here)["mei"]["likely"] == cast.mei.user.id
    match(gm, here, "mei", cast.jun)
    match(gm, here, "jun", cast.mei)
    for person, expected in ((cast.jun, [True, False]), (cast.mei, [False, True])):
        page = person.page(f"{here}log/")
        assert ["for mei" in page, "for jun" in page] == expected


def test_a_proposal_and_an_unfinished_character_follow_their_maker(db):
    cast = Cast("infinity")
    cast.mei.post(f"{cast.campaign}catalogue/proposals/", text="桃木劍")
    cast.mei.patch(f"{cast.campaign}draft/", name="未完成")
    gm, here = cast.outsider, moved(cast)
    mei = join(gm, here, Person("美"))
    assert mei.get(f"{here}catalogue/")["results"] == []
    match(gm, here, "mei", mei)
    assert [(ware["name"], ware["proposed_by"]) for ware in mei.get(f"{here}catalogue/")["results"]] == [
        ("桃木劍", "美")
    ]
    assert mei.get(f"{here}draft/")["draft"]["name"] == "未完成"


def test_no_undo_takes_a_proposal_from_its_maker_again(db):
    cast = Cast("infinity")
    cast.mei.post(f"{cast.campaign}catalogue/proposals/", text="桃木劍")
    gm, here = cast.outsider, moved(cast)
    [proposal] = gm.get(f"{here}catalogue/")["results"]
    gm.patch(f"{here}catalogue/{proposal['id']}/", name="鐵劍")
    mei = join(gm, here, Person("美"))
    match(gm, here, "mei", mei)
    assert gm.refused(f"{here}undo/") == (409, "nothing_to_undo")
    assert [ware["name"] for ware in mei.get(f"{here}catalogue/")["results"]] == ["鐵劍"]


def test_private_notes_follow_each_of_a_characters_players(cast):
    hero = cast.hero(cast.mei)
    cast.mei.patch(at(hero), notes="美的日記")
    cast.gm.do(at(hero), "hand_over", user=cast.jun.user.id)
    cast.jun.patch(at(hero), notes="俊的日記")
    gm, here = cast.outsider, moved(cast)
    mei, jun = join(gm, here, Person("a")), join(gm, here, Person("b"))
    match(gm, here, "mei", mei)
    match(gm, here, "jun", jun)
    copy = at(gm.get(f"{here}characters/")["results"][0]["id"])
    assert (jun.get(copy)["notes"], jun.get(copy)["earlier_notes"]) == ("俊的日記", None)
    assert [notes["text"] for notes in mei.get(copy)["earlier_notes"]] == ["美的日記"]


def test_the_gm_keeps_their_character_lines_and_pages_and_the_handout_stays_shown(cast):
    cast.gm.patch(at(cast.hero()), notes="mine")
    cast.gm.do(cast.campaign, "say", text="hello")
    page = cast.gm.post(f"{cast.campaign}pages/", title="信", visibility="table")["id"]
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": page})
    gm, here = cast.outsider, moved(cast)
    [own] = gm.get("characters/")["results"]
    assert gm.get(at(own["id"]))["notes"] == "mine"
    assert own_lines(gm, here) == ["hello"]
    [copy] = gm.get(f"{here}pages/")["results"]
    assert gm.get(f"{here}handout/")["page"] == copy["id"]
    assert gm.user.memberships.get().campaign.pages.get().author == gm.user


def test_a_player_who_imports_the_gms_file_does_not_become_the_gm_of_old(cast):
    cast.gm.do(cast.campaign, "say", text="the GM's")
    cast.mei.do(cast.campaign, "say", text="hers")
    here = f"campaigns/{cast.mei.upload('campaigns/import/', exported(cast.gm, cast.campaign)).json()['id']}/"
    assert own_lines(cast.mei, here) == ["hers"]
    assert "gm" in waiting(cast.mei, here)


def test_the_bin_moves_with_its_dates_and_goes_back_to_its_owners(cast):
    page, hero = cast.mei.post(f"{cast.campaign}pages/", title="舊日記")["id"], cast.hero(cast.mei)
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    cast.mei.patch(f"pages/{page}/", archived=True)
    cast.mei.do(at(hero), "archive")
    for kind, key in (("page", page), ("character", hero), ("image", image)):
        cast.gm.post(f"{cast.campaign}bin/", kind=kind, id=key)

    def in_the_bin(person, here):
        return [(thing["kind"], thing["name"], thing["until"]) for thing in person.get(f"{here}bin/")["results"]]

    gm, here = cast.outsider, moved(cast)
    assert in_the_bin(gm, here) == in_the_bin(cast.gm, cast.campaign)
    mei = join(gm, here, Person("美"))
    match(gm, here, "mei", mei)
    assert [name for _, name, _ in in_the_bin(mei, here)] == ["阿明", "舊日記"]
