from random import Random

import pytest

from rules.core.text import say
from rules.errors import RuleError
from rules.games.infinity.paste import entries, stat_blocks
from rules.games.infinity.paste.lines import normalise
from rules.games.infinity.ruleset import starter
from tests.entries import CRANE, HOUND, PISTOL, TIDES, page


def read(text):
    return entries.read(text, starter())


def one(text):
    [entry] = read(text).found
    return entry


def all_text(entry):
    return "\n".join([entry.name, entry.text, *(tier.text for tier in entry.tiers)])


def test_a_gun_is_read_from_its_labelled_lines():
    gun = one(PISTOL)
    [tier], [weapon] = gun.tiers, gun.tiers[0].weapons
    assert (gun.name, gun.kind, tier.price, tier.requires) == ("霜鴉短銃", "weapon", "C+1500", "需求力量2")
    assert weapon.model_dump(exclude_defaults=True) == {
        "name": "霜鴉短銃",
        "form": "gun",
        "damage": 4,
        "piercing": 2,
        "high_speed": 5,
        "range": 30,
        "magazine": 8,
        "again": 9,
        "bursts": ("short_burst",),
    }


def test_a_spell_has_its_action_cost_roll_and_duration():
    [power] = one(CRANE).tiers[0].powers
    assert (power.action, power.cost, power.pool, power.potency) == ("standard", 1, "魔力", 2)
    assert (power.attribute, power.skill, power.per_success) == ("intelligence", "occult", True)
    assert power.effect.until.round_end == 1


def test_a_ranked_tree_is_one_entry_with_its_powers_at_their_ranks():
    tree = one(TIDES)
    assert (tree.kind, [(tier.rank, tier.title, tier.price) for tier in tree.tiers]) == (
        "bloodline",
        [("D", "聽潮者", "D+600"), ("C", "弄潮者", "C+1200")],
    )
    assert [tier.grants.adjust for tier in tree.tiers] == [
        {"perception": 2, "presence": 2},
        {"perception": 2, "stamina": 2},
    ]
    powers = {power.name: power for tier in tree.tiers for power in tier.powers}
    assert list(powers) == ["退潮之聲", "鹽膚", "浪頭", "回流", "暗湧", "霧笛", "月引", "大潮"]
    assert (powers["退潮之聲"].against, powers["退潮之聲"].condition) == ("will_save", "fear")
    assert (powers["回流"].heals, powers["回流"].amount, powers["暗湧"].targets) == ("L", 2, 3)
    assert (powers["霧笛"].once, powers["月引"].willpower_cost, powers["月引"].cost) == ("a_scene", 1, 0)
    assert [(pool.name, pool.first, pool.second) for pool in tree.tiers[0].energies] == [
        ("潮力", "perception", "presence")
    ]


@pytest.mark.parametrize(
    ("text", "price", "other"),
    [
        ("燈芯 D+500\n會發光。", "D+500", None),
        ("燈芯：D+500\n會發光。", "D+500", None),
        ("燈芯（D+500）\n會發光。", "D+500", None),
        ("燈芯\n價格：Ｄ+８００", "D+800", None),
        ("燈芯\n價格：A8000", "A+8000", None),
        ("燈芯\n價格：C級：1200分", "C+1200", None),
        ("燈芯\n售價：A+5000或46XP", "A+5000", "46XP"),
        ("燈芯\n價格：300分", "300", None),
    ],
)
def test_a_price_is_found_however_it_is_written(text, price, other):
    entry = one(text)
    assert (entry.name, entry.tiers[0].price, entry.tiers[0].other_price) == ("燈芯", price, other)


def test_a_ladder_of_prices_is_a_tier_for_each():
    assert [tier.price for tier in one("夜視\n價格：D+500/C+1000\n效果：看得見。").tiers] == ["D+500", "C+1000"]


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("\n", " \n\u3000"),
        lambda text: text.replace("\n", "\n\n"),
        normalise,
    ],
    ids=["windows", "spaces", "blank lines", "simplified and half width"],
)
def test_how_a_page_was_typed_changes_no_number(retyped):
    def numbers(text):
        without = {"text": True, "requires": True, "powers": {"__all__": {"text"}}}
        return [normalise(tier.model_dump_json(exclude=without)) for each in read(text).found for tier in each.tiers]

    assert numbers(retyped(page(PISTOL, CRANE, TIDES))) == numbers(page(PISTOL, CRANE, TIDES))


def test_prose_is_never_guessed_at_and_is_kept_with_a_warning():
    reading = read("無名的歌\n唱了之後力量大概+3，還會造成5L傷害。")
    [entry] = reading.found
    assert (entry.tiers[0].powers, entry.tiers[0].weapons, entry.tiers[0].grants.adjust) == ((), (), {})
    assert "力量大概+3" in all_text(entry)
    assert ["無名的歌" in say(warning, "en") for warning in reading.warnings] == [True]


def test_no_line_of_any_jumble_is_lost_and_none_breaks_the_reader():
    random, lines = Random(5), page(PISTOL, CRANE, TIDES, HOUND, "價格：D+99999999\n威力：9999\n：\nS級：").split("\n")
    for _ in range(150):
        chosen = random.choices(lines, k=random.randint(1, 30))
        try:
            kept = "\n".join(map(all_text, read("\n".join(chosen)).found))
        except RuleError:
            continue
        assert [line for line in chosen if line.strip("=") and line not in kept] == []
        stat_blocks.read("\n".join(chosen))


def test_a_stat_block_becomes_a_foe():
    [foe] = stat_blocks.read(HOUND).found
    sheet, [block] = foe.sheet, foe.sheet.holdings
    assert (foe.name, list(dict(sheet.attributes).values())) == ("鐘樓獵犬", [4, 5, 3, 1, 4, 2, 1, 1, 2])
    assert (sheet.size, sheet.health_max, sheet.overrides) == (4, 9, {"will": 4, "initiative": 7, "speed": 16})
    assert (sheet.skills, [each.name for each in sheet.specialties]) == ({"athletics": 3, "brawl": 4}, ["跳躍"])
    assert [(feat.name, feat.level) for feat in sheet.feats] == [("快速反射", 2), ("追蹤", 1)]
    assert [(each.name, each.form, each.damage, each.piercing) for each in sheet.weapons] == [("牙齒", "unarmed", 3, 1)]
    assert (block.natural_defence, block.toughness, block.bypass, block.resists) == (2, 3, "silver", {"heat": 4})
    assert block.text == HOUND


def test_blocks_with_nothing_between_them_are_told_apart_and_other_text_is_named():
    reading = stat_blocks.read(page(f"{HOUND}\n{HOUND.replace('鐘樓', '地窖')}", "後記：都是編的。"))
    assert [foe.name for foe in reading.found] == ["鐘樓獵犬", "地窖獵犬"]
    assert ["後記" in say(warning, "en") for warning in reading.warnings] == [True]


def test_a_price_past_all_reason_is_a_warning_that_names_its_entry():
    reading = read(page(PISTOL, "月球\n价格：10,000,000"))
    assert ([each.price(0) for each in reading.found], "月球" in reading.warnings[0].hant) == (["C+1500", None], True)


def test_a_semicolon_after_the_price_label_is_a_slip_for_a_colon():
    assert one(PISTOL.replace("價格：", "價格；")).price(0) == "C+1500"
