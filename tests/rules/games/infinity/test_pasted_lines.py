"""Each labelled line of a paste is either read or named in a warning."""

import pytest

from rules.games.infinity.paste import entries, stat_blocks
from rules.games.infinity.ruleset import starter
from rules.games.infinity.shop.state import MOST_OF_A_TIER
from tests.entries import HOUND


def paste(*lines):
    """Returns the one entry that the lines make, and its warnings as one text."""
    reading = entries.read("\n".join(lines), starter())
    [entry] = reading.found
    return entry, " ".join(warning.hant for warning in reading.warnings)


def priced(*lines):
    """Returns the first tier of an entry with these lines under its price, and the warnings."""
    entry, warnings = paste("燈火", "價格：D+500", *lines)
    return entry.tiers[0], warnings


@pytest.mark.parametrize("condition", ["狀態：燃燒2", "狀態：燃燒二點", "状态：2点燃烧"])
def test_a_condition_has_its_own_points_beside_the_damage(condition):
    tier, warnings = priced("傷害：3L", condition)
    [power] = tier.powers
    assert (power.amount, power.condition, power.condition_points, warnings) == (3, "burning", 2, "")


def test_a_pasted_power_deals_its_damage_and_its_condition_apart(film):
    hero, foe = film.person(), film.person(npc=True)
    film.do("buy_entry", hero, entry=film.stock("燈火\n價格：0\n目標：1個\n傷害：3L\n狀態：燃燒2"))
    film.do("use_power", hero, power=film.row(hero, "powers", "燈火").id, targets=[foe])
    assert (film.track(foe), film.ailments(foe)) == ("17P 3L", {"burning": 2})


def test_a_rank_keeps_its_bonus():
    tree, warnings = paste("石血統", "D級：石膚 D+600", "屬性：力量+1", "加值：防禦+2")
    assert (tree.tiers[0].grants.adjust, warnings) == ({"strength": 1, "defence": 2}, "")


@pytest.mark.parametrize("lines", [["燈火", "價格：D+500/D+800/C+1000"], ["燈火 D+500／D+800／C+1000", "效果：發光。"]])
def test_a_ladder_may_have_two_prices_of_one_rank(lines):
    entry, warnings = paste(*lines)
    assert ([tier.price for tier in entry.tiers], warnings) == (["D+500", "D+800", "C+1000"], "")


@pytest.mark.parametrize("line", ["價格：D+500或C+200", "價格：C+1000/D+500", "價格：500/800", "價格：D/C/B"])
def test_prices_that_are_no_ladder_are_named(line):
    entry, warnings = paste("燈火", line)
    assert len(entry.tiers) == 1
    assert line in warnings


def test_a_rule_drawn_within_an_entry_does_not_part_the_weapon_from_its_price():
    spear, warnings = paste(
        "長夜矛", "價格：B+3000", "分類：長矛", "——————", "本體屬性：", "武器基本屬性：傷害6L，破甲1"
    )
    [tier] = spear.tiers
    assert (tier.price, tier.weapons[0].damage, tier.weapons[0].piercing, warnings) == ("B+3000", 6, 1, "")


@pytest.mark.parametrize(
    "lines",
    [
        ["價格：C+1000"],
        ["傷害：3L", "狀態：燃燒"],
        ["傷害：3L", "狀態：燃燒2，恐懼1"],
        ["傷害：3L", "治療：2L"],
        ["傷害：3L", "傷害：1A"],
        ["傷害：3L，2B"],
        ["傷害：3L火焰和寒冷"],
        ["傷害：力量+2L"],
        ["狀態：燃燒十二點"],
        ["檢定：智力+神秘學+風度"],
        ["對抗：意志或反射"],
        ["能耗：1點魔力或內力"],
        ["動作：標準", "持續：999天"],
        ["動作：標準", "目標：60個"],
        ["動作：標準", "次數：每天3次"],
        ["加值：對亡靈攻擊+2"],
        ["屬性：力量+1，運氣+1"],
        ["武器基本屬性：3L", "射程：20米"],
        ["盔甲防禦：3/2"],
        ["冷卻：3輪"],
        ["冷卻：三輪"],
        ["能量池：燈油（耐力+決心）", "恢復方式：冥想一小時後檢定"],
        ["能量池：燈油（耐力+決心）", "燈油：只有在月光下靜坐，它才會慢慢恢復。"],
    ],
)
def test_a_line_that_is_not_read_in_full_is_named(lines):
    assert lines[-1] in priced(*lines)[1]


@pytest.mark.parametrize("line", ["能耗：無", "對抗：接觸防禦", "描述：3盞燈。", "燈芯：它在風裡也不會熄滅。"])
def test_prose_and_lines_that_are_read_bring_no_warning(line):
    assert priced(line)[1] == ""


@pytest.mark.parametrize(
    ("lines", "refills", "points"),
    [
        (["能量池：燈油（耐力+決心）"], "each_long_rest", None),
        (["能量池：燈油（耐力+決心），短休息後回滿"], "each_short_rest", None),
        (["能量池：燈油（耐力+決心）", "恢復方式：每小時恢復1點"], "each_hour", 1),
        (["能量池：燈油（耐力+決心）", "恢復：不會自行恢復"], "by_hand", None),
    ],
)
def test_a_pool_is_read_with_its_recovery(lines, refills, points):
    tier, warnings = priced(*lines)
    [pool] = tier.energies
    assert (pool.name, pool.refills, pool.refills_by, warnings) == ("燈油", refills, points, "")


def test_a_long_prerequisite_is_kept_whole():
    requirement = "曾在燈塔守過一整夜，" * 70
    assert priced(f"前提：{requirement}")[0].requires == requirement


def test_powers_past_what_a_rank_holds_are_named():
    powers = [f"第{number}式\n動作：標準" for number in range(MOST_OF_A_TIER + 1)]
    tier, warnings = priced(*powers)
    assert len(tier.powers) == MOST_OF_A_TIER
    assert f"第{MOST_OF_A_TIER}式" in warnings


def test_a_stat_block_names_a_number_that_it_did_not_read():
    name, rest = HOUND.strip().split("\n", 1)
    attributes, rest = rest.split("\n", 1)
    warnings = stat_blocks.read(f"{name}\n{attributes}\n偏斜：77\n{rest}").warnings
    assert any("偏斜：77" in warning.hant for warning in warnings)
