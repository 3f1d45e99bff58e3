import json
import re

from tests.cast import Cast, at

HOUSE_MARK = 'class="tag house"'


def rewrite(cast, **formulas):
    cast.gm.patch(f"{cast.campaign}ruleset/", formulas=formulas)


def test_a_circle_is_refused_at_the_field_that_closes_it_and_in_a_pack(cast):
    rewrite(cast, HP="ST+1")
    problem = cast.gm.request("patch", f"{cast.campaign}ruleset/", {"formulas": {"ST": "HP"}}).json()
    assert (problem["field"], problem["code"]) == ("formulas.ST", "circular_formula")
    assert "ST → HP → ST" in problem["detail"]

    pack = cast.gm.get(f"{cast.campaign}house-rules/")
    pack["rules"]["formulas"]["ST"] = "HP"
    assert cast.gm.refused(f"{cast.campaign}house-rules/", **pack) == (400, "circular_formula")


def test_a_pack_replaces_all_the_formulas_so_two_campaigns_halves_make_no_circle(cast):
    other = Cast()
    rewrite(other, ST="HP", FRS="SOC")
    rewrite(cast, HP="ST+1")
    hero = cast.hero(cast.mei)
    cast.gm.post(f"{cast.campaign}house-rules/", **other.gm.get(f"{other.campaign}house-rules/"))
    numbers = cast.mei.get(at(hero))["derived"]
    assert (numbers["hp"]["max"], numbers["stress"]["max"], numbers["FRS"]) == (18, 18, numbers["stats"]["SOC"])


def test_the_rules_follow_a_formula_until_it_is_reset(cast):
    hero = cast.hero(cast.mei)

    def explained(term):
        return cast.mei.page(f"{cast.campaign}explain/?term={term}&character={hero}")

    assert HOUSE_MARK not in explained("HP")
    rewrite(cast, HP="10+PHY*2", MOV="AGI")
    assert "10 + Physique × 2" in explained("HP")
    assert HOUSE_MARK in explained("HP")
    assert "It counts towards: HP." in explained("PHY")
    assert "10 + Physique × 2" in cast.mei.page(f"{cast.campaign}reference/?topic=make-a-character")

    cast.gm.submit(f"{cast.campaign}rules/reset/", {"section": "formulas", "key": "HP"})
    assert cast.gm.get(f"{cast.campaign}house-rules/")["rules"]["formulas"] == {"MOV": "AGI"}
    assert "5 + Vitality 13" in explained("HP")


def test_a_maximum_that_falls_below_zero_in_a_fight_stops_nothing_and_is_undone_without_loss(cast):
    hero, foe, other = cast.hero(cast.mei, VIT=30), cast.foe(), cast.foe("Other", VIT=30)
    cast.start(foe, hero, other)
    cast.gm.do(at(foe), "damage", amount=4)
    hit = cast.revision
    rewrite(cast, HP="VIT-20")
    rewritten = cast.revision
    assert cast.gm.get(at(foe))["derived"]["hp"] == {"current": 0, "max": -7}
    for person in (cast.gm, cast.mei):
        person.page(cast.campaign)
    cast.gm.page(at(foe))
    cast.step("end_turn", character=foe)
    assert cast.gm.get(cast.fight)["active"] == hero

    cast.undo(revision=rewritten)
    assert cast.hp(foe) == 14
    cast.undo(revision=cast.revision)
    assert cast.hp(foe) == 0

    # A rewind takes back the fight, and leaves the rules as they are.
    cast.undo(revision=hit, rewind=True)
    assert (cast.hp(foe), cast.gm.get(cast.fight)["active"]) == (0, foe)
    rewrite(cast, HP=None)
    assert cast.hp(foe) == 18


def test_the_chinese_form_names_the_stats_in_chinese_and_saving_it_rewrites_only_what_was_edited(cast):
    rules, chinese = f"/{cast.campaign}rules/", {"Accept-Language": "zh-TW", "HX-Request": "true"}
    page = cast.gm.browser.get(rules, headers=chinese).content.decode()
    boxes = dict(re.findall(r'name="(formulas\.\w+)" value="([^"]*)"', page))
    assert (boxes["formulas.ST"], boxes["formulas.INI"]) == ("5+精神", "敏捷加成")

    shown = json.dumps({"formulas": cast.gm.get(f"{cast.campaign}ruleset/")["formulas"]})
    cast.gm.browser.post(rules, boxes | {"formulas.HP": "10+生命", "_shown": shown}, headers=chinese)
    assert cast.gm.get(f"{cast.campaign}house-rules/")["rules"]["formulas"] == {"HP": "10+生命"}


def test_an_abilitys_check_is_shown_in_the_readers_words(cast):
    hero = cast.hero(cast.mei)
    cast.mei.do(at(hero), "add_row", rows="abilities", template="climbing")
    for path in (at(hero), f"{at(hero)}dialogs/abilities/"):
        assert "/判定 敏捷 2" in cast.mei.browser.get(f"/{path}", headers={"Accept-Language": "zh-TW"}).content.decode()
