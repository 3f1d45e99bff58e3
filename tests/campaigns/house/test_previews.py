"""A change of the rules can be seen before it is saved."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import Cast, at

LUCK = {"own_values": {"fate": {"name": "Fate", "starts_at": 3}}}
DAYWALKER = {"archetypes": {"scholar": {"daywalker": True}}}


def preview(cast, **change):
    return cast.gm.post(f"{cast.campaign}ruleset/preview/", **change)


def numbers(answer):
    return {who["id"]: [(row["before"], row["after"]) for row in who["changes"]] for who in answer["characters"]}


def scholar(cast):
    hero = cast.hero(cast.mei)
    cast.mei.patch(at(hero), sheet={"archetype": "scholar"})
    return hero, cast.gm.get(at(hero))["derived"]["corruption"]["tolerance"]


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_every_game_has_a_preview_that_saves_nothing_and_is_the_gms(db, system):
    cast = Cast(system)
    hero = cast.hero(cast.mei) if system == "alpha" else cast.make({}, cast.mei)
    revision = cast.revision
    assert numbers(preview(cast, **LUCK)) == {hero: [(None, "3/10")]}
    assert preview(cast, items={"rope": {"name": "Rope"}}) == {"characters": [], "offered": []}
    assert cast.revision == revision
    for route in ("ruleset/preview/", "house-rules/preview/"):
        assert cast.mei.request("post", cast.campaign + route, {}).status_code == 403
    assert cast.mei.browser.post(f"/{cast.campaign}rules/?preview").status_code == 403
    assert cast.gm.request("post", f"{cast.campaign}ruleset/preview/", {"nonsense": 1}).status_code == 400


def test_a_trait_that_an_option_raises_is_named(db):
    cast = Cast("arcana")
    cast.make({}, cast.mei)
    (changed,) = preview(cast, least_trait=2)["characters"]
    names = [trait["name"] for trait in cast.gm.get(f"{cast.campaign}ruleset/")["traits"].values()]
    assert changed["changes"] == [{"name": name, "before": 1, "after": 2} for name in names]


def test_a_reset_a_pack_and_a_removal_are_previewed_too(cast):
    hero, tolerance = scholar(cast)
    cast.foe()
    assert numbers(preview(cast, **DAYWALKER))[hero] == [(tolerance, None)]
    plain_pack = cast.gm.get(f"{cast.campaign}house-rules/")
    cast.gm.patch(f"{cast.campaign}ruleset/", **DAYWALKER, **LUCK)
    revision = cast.revision

    for body in ({"section": "archetypes", "key": "scholar"}, {"pack": plain_pack}):
        assert numbers(cast.gm.post(f"{cast.campaign}house-rules/preview/", **body))[hero] == [(None, tolerance)]
    assert f"— → <b>{tolerance}</b>" in cast.gm.page(f"{cast.campaign}rules/reset/?section=archetypes")
    assert "3/10 → <b>—</b>" in cast.gm.page(f"{cast.campaign}library/own_values/fate/")
    file = SimpleUploadedFile("pack.json", json.dumps(plain_pack).encode())
    assert (
        f"— → <b>{tolerance}</b>" in cast.gm.browser.post(f"/{cast.campaign}rules/pack/?preview", {"file": file}).text
    )
    assert cast.revision == revision
