"""無限恐怖 in other tools."""

import re
from typing import Any, get_args

from rules.core.base import half_width
from rules.core.effects import total
from rules.core.figures import Meter
from rules.core.import_export.slots import ImportExport, Macro, Slot
from rules.core.text import COMMON_WORDS, Language, Name, phrase, say
from rules.games.infinity.checks import dice_pool, pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import powers
from rules.games.infinity.combat.weapon_stats import traits_of
from rules.games.infinity.derived import totals, vitals
from rules.games.infinity.economy import sums
from rules.games.infinity.economy.sums import Sum
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import effects
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import (
    ATTRIBUTES,
    RANKS,
    SAVES,
    SKILLS,
    SKILLS_WITH_FIELDS,
    Attribute,
    Vice,
    Virtue,
    skill_name,
    without_field,
)
from rules.games.infinity.words import WORDS

MOST_BCDICE = 200
MOST_HKTRPG = 600
USUAL_ATTRIBUTE: dict[str, Attribute] = {"physical": "dexterity", "mental": "intelligence", "social": "presence"}
TRACK = re.compile(r"([0-9]{1,7}) *([PBLA])", re.IGNORECASE)
OLDER_NAMES = {
    "dexterity": ("靈巧", "灵巧"),
    "stamina": ("體質", "体质", "體魄", "体魄"),
    "perception": ("反應", "反应"),
    "resolve": ("堅毅", "坚毅"),
    "presence": ("儀態", "仪态"),
    "manipulation": ("操縱", "操纵"),
    "composure": ("冷靜", "冷静"),
    "survival": ("生存",),
    "empathy": ("理解",),
    "animal_ken": ("馴獸", "驯兽"),
    "stealth": ("躲藏",),
    "intimidation": ("脅迫", "胁迫"),
    "larceny": ("手上功夫",),
}
"""What other editions of the rules call them."""
OTHER_LABELS: dict[str, tuple[Name, ...]] = {
    "size": ("體型", "体型"),
    "morality": ("道德值", "道德", "品行"),
    "gene_lock": (WORDS["the_gene_lock"], "基因鎖等級", "基因锁等级", "基因鎖階段", "基因锁阶段"),
    "points": (WORDS["ledger"], "獎勵點", "奖励点", "分數", "分数", "積分", "积分", "剩餘點數", "剩余点数"),
    "xp": ("經驗", "经验", "經驗值", "经验值"),
    "D": (WORDS["plots"], "支線劇情", "支线剧情", "劇情支線", "剧情支线"),
}
NOTHING = re.compile(r"[-—無无]|未開[啟鎖]?|未开[启锁]?|未解[鎖锁]|沒有|没有")
STAGE = re.compile(r"第?([零一二三四五0-5])[階阶級级層层][初中高]?")
COUNTED_PLOTS = re.compile(r"([0-9]{1,3})[個个]? ?([DCBAS])(?![×*X0-9])|([DCBAS]) ?[×*X] ?([0-9]{1,3})")


def _sum_in(text: str) -> Sum | None:
    """Also `2D 1C` and `D級支線×2`."""
    typed = re.sub("[級级]|支[線线]|[劇剧]情", "", half_width(text).upper())
    typed = COUNTED_PLOTS.sub(lambda found: f" ({found[1] or found[4]}{found[2] or found[3]}) ", typed)
    try:
        return sums.parse_sum(re.sub(r"[\s、;]+|,(?![0-9]{3})", " ", typed).strip())
    except ValueError:
        return None


def _holdings_in(slot: str, text: str) -> dict[str, str]:
    """A gene lock's stage in words, and side plots and points as the game writes them."""
    if NOTHING.fullmatch(text.strip()):
        return {slot: "0"}
    if slot == "gene_lock":
        found = STAGE.fullmatch(half_width(text))
        return {slot: str("零一二三四五012345".index(found[1]) % 6) if found else text}
    held = _sum_in(text) if re.search("[A-Za-zＡ-Ｚ]", text) else None
    if held is None:
        return {slot: text}
    amounts = {"points": held.points, "xp": held.xp, **{f"plots.{rank}": count for rank, count in held.plots.items()}}
    return {key: str(amount) for key, amount in amounts.items() if amount}


def _from_holdings(character: InfinityCharacter, name: Attribute) -> int:
    return total(effects.granted_terms(character.at_rest().boons, "adjust", name))


def _written(character: InfinityCharacter, name: Attribute) -> int:
    return int(getattr(character.sheet.attributes, name)) + _from_holdings(character, name)


def _chance_die(name: str) -> Macro:
    return Macro(name, "1R10[10]>=10", ".rr 1d10!>9>9")


def _macro(name: str, pool: Pool, language: Language, named: dict[str, int] | None = None) -> Macro:
    """`named` are the exported values that the pool is made of, so that the palette follows edits to them."""
    if pool.is_chance:
        return _chance_die(name)
    size = str(min(pool.size, MOST_BCDICE))
    if named and pool.size <= MOST_BCDICE:
        others = pool.size - sum(named.values())
        size = "+".join(f"{{{label}}}" for label in named) + (f"{others:+d}" if others else "")
    # BCDice would read a trailing `+2` as a higher target, so bonus successes can only be named in the comment.
    remarks: list[Name] = []
    if pool.lost:
        remarks.append(WORDS["untrained"])
    if pool.bonus:
        remarks.append(phrase(WORDS["bonus_successes"], count=pool.bonus))
    if pool.size > MOST_BCDICE:
        remarks.append(phrase(COMMON_WORDS["part_of_pool"], rolled=MOST_BCDICE, size=pool.size))
    note = f"{name} ({say(remarks, language)})" if remarks else None
    hktrpg, added = None, pool.bonus - pool.lost
    if pool.lost < dice_pool.LOST_WHEN_UNTRAINED["mental"]:
        hktrpg = f".{min(pool.size, MOST_HKTRPG)}wd{pool.again}" + (f"{added:+d}" if added else "")
    if pool.size > MOST_HKTRPG:
        name += f" ({say(phrase(COMMON_WORDS['part_of_pool'], rolled=MOST_HKTRPG, size=pool.size), language)})"
    return Macro(name, f"({size})R10[{pool.again}]>=8", hktrpg, note)


def _skill_macro(character: InfinityCharacter, skill: str, language: Language) -> Macro:
    attribute = USUAL_ATTRIBUTE[SKILLS[without_field(skill)]]
    attribute_name, name = say(WORDS[attribute], language), say(skill_name(skill), language)
    named = {attribute_name: _written(character, attribute)}
    if skill in SKILLS:
        named[name] = character.sheet.skills[skill]
    return _macro(f"{attribute_name}+{name}", pools.pool_for(character, attribute, skill), language, named)


class InfinityImportExport(ImportExport[InfinityCharacter, InfinityRuleset]):
    gauge_fields = {"willpower": "willpower_spent"}

    def slots(self, ruleset: InfinityRuleset) -> list[Slot]:
        return [
            *(
                Slot(f"attributes.{name}", WORDS[name], OLDER_NAMES.get(name, ()), default=1, expected=True)
                for name in ATTRIBUTES
            ),
            *(
                Slot(
                    f"skills.{name}",
                    WORDS[name],
                    OLDER_NAMES.get(name, ()),
                    sparse=True,
                    by_field=name in SKILLS_WITH_FIELDS,
                )
                for name in SKILLS
            ),
            Slot("health", WORDS["health"], ("HP", "生命"), "gauge"),
            *(Slot(f"wounds.{wound}", WORDS[wound], sparse=True) for wound in "BLA"),
            Slot("willpower", WORDS["willpower"], kind="gauge"),
            *(Slot(name, WORDS[name], OTHER_LABELS.get(name, ())) for name in ("size", "morality")),
            *(
                Slot(name, WORDS[name], OTHER_LABELS.get(name, ()), sparse=True)
                for name in ("temporary", "gene_lock", "points", "xp")
            ),
            *(
                Slot(
                    f"plots.{rank}",
                    phrase(WORDS["plots_of_rank"], rank=rank),
                    OTHER_LABELS.get(rank, ()),
                    sparse=True,
                    coded=False,
                )
                for rank in RANKS
            ),
            *(
                Slot(name, WORDS[name], kind="choice", options={key: WORDS[key] for key in keys})
                for name, keys in (("virtue", get_args(Virtue)), ("vice", get_args(Vice)))
            ),
        ]

    def expand(self, slot: str, text: str) -> dict[str, str]:
        if slot in ("gene_lock", "points", "plots.D"):
            return _holdings_in(slot, text)
        if slot != "health" or TRACK.sub("", half_width(text)).strip(" ,+"):
            return {slot: text}
        points = {kind.upper(): int(count) for count, kind in TRACK.findall(half_width(text))}
        most = {"health max": str(sum(points.values()))} if "P" in points else {}
        return most | {f"wounds.{wound}": str(points.get(wound, 0)) for wound in "BLA" if points}

    def field_skills(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[tuple[Name, Name, int]]:
        found: list[tuple[Name, Name, int]] = []
        for skill, level in character.sheet.skills.items():
            kind, _, field = skill.partition(":")
            if field:
                found.append((WORDS[kind], field, level))
        return found

    def with_field(self, sheet: dict[str, Any], slot: str, name: str, level: int) -> dict[str, Any]:
        return {"skills": {f"{slot.removeprefix('skills.')}:{name}": level}}

    def with_remarks(self, sheet: dict[str, Any], slot: str, remarks: list[str]) -> dict[str, Any] | None:
        """The names after a skill's level are its specialties."""
        if not slot.startswith("skills."):
            return None
        added = [{"name": name, "skill": slot.removeprefix("skills.")} for name in remarks]
        return {"specialties": [*sheet.get("specialties", []), *added]}

    def gauges(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> dict[str, Meter]:
        track = vitals.track_of(character)
        return {
            "health": Meter(current=track.P, max=track.size),
            "willpower": Meter(current=totals.willpower_left(character), max=totals.value_of(character, "willpower")),
        }

    def fills(self, gauge: str) -> bool:
        return True

    def with_maximum(self, gauge: str, most: int) -> dict[str, Any]:
        return {"health_max": most} if gauge == "health" else {"overrides": {gauge: most}}

    def with_current(self, gauge: str, now: Meter, current: int) -> dict[str, Any]:
        """Points lost to no named kind of wound are B. If kinds are named and disagree, the patch is refused."""
        if gauge == "willpower":
            return {"willpower_spent": now.max - current}
        return {"wounds": {"B": now.max - current if now.current == now.max else -1}}

    def derived(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[tuple[Name, int]]:
        return [(WORDS[name], totals.value_of(character, name)) for name in ("initiative", "defence", "speed", *SAVES)]

    def given(self, character: InfinityCharacter) -> dict[str, int]:
        return {f"attributes.{name}": added for name in ATTRIBUTES if (added := _from_holdings(character, name))}

    def initiative(self, character: InfinityCharacter) -> int:
        return totals.value_of(character, "initiative")

    def palette(self, character: InfinityCharacter, ruleset: InfinityRuleset, language: Language) -> list[Macro]:
        def word(key: str) -> str:
            return say(WORDS[key], language)

        # A macro is kept for longer than a wound lasts.
        character = character.but(sheet=character.sheet.unhurt())
        sheet = character.sheet
        macros = [
            Macro(word("initiative"), f"1D10+{{{word('initiative')}}}", f".rr 1d10{self.initiative(character):+d}")
        ]
        for save in SAVES:
            named = {word(save): totals.value_of(character, save)}
            macros.append(_macro(word(save), pools.save_for(character, save), language, named))
        for attribute in ATTRIBUTES:
            named = {word(attribute): _written(character, attribute)}
            macros.append(_macro(word(attribute), pools.pool_for(character, attribute, None), language, named))
        for skill in sorted(sheet.skills, key=lambda skill: (list(SKILLS).index(without_field(skill)), skill)):
            if sheet.skills[skill]:
                macros.append(_skill_macro(character, skill, language))
        for weapon in sheet.weapons:
            pool = pools.pool_for(character, *traits_of(weapon), weapon.modifier + weapon.damage, weapon.again)
            macros.append(_macro(say(weapon.name, language), pool, language))
        for power in sheet.powers:
            if rolled := powers.pool_of(character, power):
                macros.append(_macro(say(power.name, language), rolled, language))
        return [*macros, _chance_die(word("chance_die"))]
