"""Maps a 無限恐怖 sheet to the labels, values and dice commands of other tools."""

import re
from typing import get_args

from rules.core.base import half_width
from rules.core.effects import total
from rules.core.figures import Meter
from rules.core.import_export.slots import FieldSkill, ImportExport, Macro, Patch, SheetData, Slot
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

# Each bot rolls at most this many dice.
MOST_BCDICE = 200
MOST_HKTRPG = 600
# The rules let a skill go with any attribute. A macro needs one, so it is chosen by the skill's group.
USUAL_ATTRIBUTE: dict[str, Attribute] = {"physical": "dexterity", "mental": "intelligence", "social": "presence"}
WOUND_KINDS = ("B", "L", "A")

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
"""Other editions of the rules call the attributes and skills by these names."""
OTHER_LABELS: dict[str, tuple[Name, ...]] = {
    "size": ("體型", "体型"),
    "morality": ("道德值", "道德", "品行"),
    "gene_lock": (WORDS["the_gene_lock"], "基因鎖等級", "基因锁等级", "基因鎖階段", "基因锁阶段"),
    "points": (WORDS["ledger"], "獎勵點", "奖励点", "分數", "分数", "積分", "积分", "剩餘點數", "剩余点数"),
    "xp": ("經驗", "经验", "經驗值", "经验值"),
    "D": (WORDS["plots"], "支線劇情", "支线剧情", "劇情支線", "剧情支线"),
}

# This is one part of a wound track such as "8P 3B 4L 5A". P counts the points that are unhurt.
TRACK_PART = re.compile(r"([0-9]{1,7}) *([PBLA])", re.IGNORECASE)
# These are the ways to write "none" or "not unlocked".
NOTHING = re.compile(r"[-—無无]|未開[啟鎖]?|未开[启锁]?|未解[鎖锁]|沒有|没有")
# This is a stage of the gene lock, such as "一階" or "第2級".
STAGE = re.compile(r"第?([零一二三四五0-5])[階阶級级層层][初中高]?")
CHINESE_DIGITS = str.maketrans("零一二三四五", "012345")
# This is a number of side plots of one rank, such as "2D" or "D×2".
COUNTED_PLOTS = re.compile(r"([0-9]{1,3})[個个]? ?([DCBAS])(?![×*X0-9])|([DCBAS]) ?[×*X] ?([0-9]{1,3})")
WORDS_BESIDE_A_RANK = re.compile("[級级]|支[線线]|[劇剧]情")
# A comma before three digits is part of a number.
SEPARATORS = re.compile(r"[\s、;]+|,(?![0-9]{3})")


class InfinityImportExport(ImportExport[InfinityCharacter, InfinityRuleset]):
    """A 無限恐怖 file holds attributes, skills, health, willpower, and the points and side plots left to spend."""

    gauge_fields = {"willpower": "willpower_spent"}

    def slots(self, ruleset: InfinityRuleset) -> list[Slot]:
        """Returns the slots, with the labels that other editions use as aliases."""
        slots = []
        for attribute in ATTRIBUTES:
            older_names = OLDER_NAMES.get(attribute, ())
            slots.append(Slot(f"attributes.{attribute}", WORDS[attribute], older_names, default=1, is_main_stat=True))
        for skill in SKILLS:
            older_names = OLDER_NAMES.get(skill, ())
            slots.append(
                Slot(f"skills.{skill}", WORDS[skill], older_names, sparse=True, by_field=skill in SKILLS_WITH_FIELDS)
            )

        slots.append(Slot("health", WORDS["health"], ("HP", "生命"), kind="gauge"))
        for wound in WOUND_KINDS:
            slots.append(Slot(f"wounds.{wound}", WORDS[wound], sparse=True))
        slots.append(Slot("willpower", WORDS["willpower"], kind="gauge"))

        for name in ("size", "morality"):
            slots.append(Slot(name, WORDS[name], OTHER_LABELS[name]))
        for name in ("temporary", "gene_lock", "points", "xp"):
            slots.append(Slot(name, WORDS[name], OTHER_LABELS.get(name, ()), sparse=True))
        for rank in RANKS:
            label = phrase(WORDS["plots_of_rank"], rank=rank)
            slots.append(Slot(f"plots.{rank}", label, OTHER_LABELS.get(rank, ()), sparse=True, coded=False))

        slots.append(_choice_slot("virtue", get_args(Virtue)))
        slots.append(_choice_slot("vice", get_args(Vice)))
        return slots

    def expand(self, slot_id: str, text: str) -> dict[str, str]:
        """Reads the game's notations for a wound track, a stage of the gene lock, and points with side plots."""
        if slot_id == "health":
            return _expand_wound_track(text)
        if slot_id not in ("gene_lock", "points", "plots.D"):
            return {slot_id: text}
        if NOTHING.fullmatch(text.strip()):
            return {slot_id: "0"}
        if slot_id == "gene_lock":
            return {slot_id: _stage_in_digits(text)}
        return _expand_sum(slot_id, text)

    def field_skills(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[FieldSkill]:
        """Returns the skills that the sheet stores under keys such as `crafts:joinery`."""
        skills = []
        for key, level in character.sheet.skills.items():
            skill, _, field_name = key.partition(":")
            if field_name:
                skills.append(FieldSkill(WORDS[skill], field_name, level))
        return skills

    def field_skill_patch(self, sheet: SheetData, slot_id: str, field_name: str, level: int) -> Patch:
        skill = slot_id.removeprefix("skills.")
        return {"skills": {f"{skill}:{field_name}": level}}

    def remarks_patch(self, sheet: SheetData, slot_id: str, remarks: list[str]) -> Patch | None:
        """Takes the names after a skill's level as its specialties."""
        if not slot_id.startswith("skills."):
            return None
        specialties = list(sheet.get("specialties", []))
        for name in remarks:
            specialties.append({"name": name, "skill": slot_id.removeprefix("skills.")})
        return {"specialties": specialties}

    def gauges(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> dict[str, Meter]:
        track = vitals.track_of(character)
        return {
            "health": Meter(current=track.P, max=track.size),
            "willpower": Meter(current=totals.willpower_left(character), max=totals.value_of(character, "willpower")),
        }

    def starts_full(self, gauge: str) -> bool:
        return True

    def maximum_patch(self, gauge: str, maximum: int) -> Patch:
        if gauge == "health":
            return {"health_max": maximum}
        return {"overrides": {gauge: maximum}}

    def value_patch(self, gauge: str, meter: Meter, value: int) -> Patch:
        """Stores the points that are lost. Health that is lost to no named kind of wound counts as B wounds."""
        lost = meter.max - value
        if gauge == "willpower":
            return {"willpower_spent": lost}
        if meter.current != meter.max:
            # The file names its wounds, and they disagree with its health. No sheet takes this, so the cell is refused.
            return {"wounds": {"B": -1}}
        return {"wounds": {"B": lost}}

    def derived(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> list[tuple[Name, int]]:
        return [(WORDS[name], totals.value_of(character, name)) for name in ("initiative", "defence", "speed", *SAVES)]

    def bonuses(self, character: InfinityCharacter) -> dict[str, int]:
        """Returns what bloodlines and other purchases add to the attributes."""
        bonuses = {}
        for attribute in ATTRIBUTES:
            bonus = _lasting_bonus(character, attribute)
            if bonus:
                bonuses[f"attributes.{attribute}"] = bonus
        return bonuses

    def initiative(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> int:
        return totals.value_of(character, "initiative")

    def palette(self, character: InfinityCharacter, ruleset: InfinityRuleset, language: Language) -> list[Macro]:
        """Returns rolls for initiative, saves, attributes, trained skills, weapons, powers and the chance die."""
        # A macro is kept for longer than a wound lasts, so the pools leave wounds out.
        character = character.but(sheet=character.sheet.unhurt())
        sheet = character.sheet

        label = say(WORDS["initiative"], language)
        macros = [Macro(label, f"1D10+{{{label}}}", f".rr 1d10{self.initiative(character, ruleset):+d}")]
        for save in SAVES:
            label = say(WORDS[save], language)
            parts = {label: totals.value_of(character, save)}
            macros.append(_pool_macro(label, pools.save_for(character, save), language, parts))
        for attribute in ATTRIBUTES:
            label = say(WORDS[attribute], language)
            parts = {label: _exported_attribute(character, attribute)}
            macros.append(_pool_macro(label, pools.pool_for(character, attribute, None), language, parts))
        for skill in sorted(sheet.skills, key=_sheet_order):
            if sheet.skills[skill]:
                macros.append(_skill_macro(character, skill, language))
        for weapon in sheet.weapons:
            pool = pools.pool_for(character, *traits_of(weapon), weapon.modifier + weapon.damage, weapon.again)
            macros.append(_pool_macro(say(weapon.name, language), pool, language))
        for power in sheet.powers:
            power_pool = powers.pool_of(character, power)
            if power_pool:
                macros.append(_pool_macro(say(power.name, language), power_pool, language))
        macros.append(_chance_die_macro(say(WORDS["chance_die"], language)))
        return macros


def _choice_slot(name: str, keys: tuple[str, ...]) -> Slot:
    options = {key: WORDS[key] for key in keys}
    return Slot(name, WORDS[name], kind="choice", options=options)


def _expand_wound_track(text: str) -> dict[str, str]:
    """Returns the wounds and the maximum health in a track such as `8P 3B 4L 5A`. Other text is left as the health."""
    track = half_width(text)
    has_other_text = TRACK_PART.sub("", track).strip(" ,+")
    if has_other_text:
        return {"health": text}
    points = {kind.upper(): int(count) for count, kind in TRACK_PART.findall(track)}
    if not points:
        return {}

    texts = {}
    if "P" in points:
        texts["health max"] = str(sum(points.values()))
    for wound in WOUND_KINDS:
        texts[f"wounds.{wound}"] = str(points.get(wound, 0))
    return texts


def _stage_in_digits(text: str) -> str:
    """Returns `1` for a stage of the gene lock such as `一階`. Other text is returned as it is."""
    stage = STAGE.fullmatch(half_width(text))
    if stage is None:
        return text
    return stage[1].translate(CHINESE_DIGITS)


def _expand_sum(slot_id: str, text: str) -> dict[str, str]:
    """Returns the points, XP and side plots in a sum such as `DD+4600`. Other text is left in its own slot."""
    # Without the letter of a rank or of XP, the text can only be a plain number.
    if not re.search("[A-Za-zＡ-Ｚ]", text):
        return {slot_id: text}
    balance = _read_sum(text)
    if balance is None:
        return {slot_id: text}
    amounts = {"points": balance.points, "xp": balance.xp}
    for rank, count in balance.plots.items():
        amounts[f"plots.{rank}"] = count
    return {key: str(amount) for key, amount in amounts.items() if amount}


def _read_sum(text: str) -> Sum | None:
    """Reads a sum as the game writes it, or as `2D 1C` or `D級支線×2`. Returns None if the text is no sum."""
    text = WORDS_BESIDE_A_RANK.sub("", half_width(text).upper())
    text = COUNTED_PLOTS.sub(_bracket_counted_plots, text)
    text = SEPARATORS.sub(" ", text).strip()
    try:
        return sums.parse_sum(text)
    except ValueError:
        return None


def _bracket_counted_plots(match: re.Match[str]) -> str:
    """Rewrites both `2D` and `D×2` as `(2D)`, which is how a sum counts side plots."""
    count = match[1] or match[4]
    rank = match[2] or match[3]
    return f" ({count}{rank}) "


def _lasting_bonus(character: InfinityCharacter, attribute: Attribute) -> int:
    """Returns what the character's purchases, such as a bloodline, add to an attribute."""
    return total(effects.granted_terms(character.without_temporary_effects().boons, "adjust", attribute))


def _exported_attribute(character: InfinityCharacter, attribute: Attribute) -> int:
    base: int = getattr(character.sheet.attributes, attribute)
    return base + _lasting_bonus(character, attribute)


def _sheet_order(skill: str) -> tuple[int, str]:
    """Returns a key that sorts skills as the sheet lists them, with the fields of one skill in order of name."""
    return list(SKILLS).index(without_field(skill)), skill


def _chance_die_macro(name: str) -> Macro:
    """Returns the roll for a pool that has no dice left: one d10 that succeeds, and rolls again, only on a 10."""
    return Macro(name, "1R10[10]>=10", ".rr 1d10!>9>9")


def _skill_macro(character: InfinityCharacter, skill: str, language: Language) -> Macro:
    """Returns the roll for a skill together with the usual attribute of its group."""
    group = SKILLS[without_field(skill)]
    attribute = USUAL_ATTRIBUTE[group]
    attribute_label = say(WORDS[attribute], language)
    skill_label = say(skill_name(skill), language)
    parts = {attribute_label: _exported_attribute(character, attribute)}
    # A skill in one field is not exported under a label of its own, so the macro cannot refer to it.
    if skill in SKILLS:
        parts[skill_label] = character.sheet.skills[skill]
    pool = pools.pool_for(character, attribute, skill)
    return _pool_macro(f"{attribute_label}+{skill_label}", pool, language, parts)


def _pool_macro(name: str, pool: Pool, language: Language, parts: dict[str, int] | None = None) -> Macro:
    """Returns the roll for a pool of d10. `parts` are the exported values that make up the pool, by their labels."""
    if pool.is_chance:
        return _chance_die_macro(name)
    bcdice = f"({_bcdice_pool_size(pool, parts)})R10[{pool.again}]>=8"
    note = _bcdice_note(name, pool, language)
    if pool.size > MOST_HKTRPG:
        remark = phrase(COMMON_WORDS["part_of_pool"], rolled=MOST_HKTRPG, size=pool.size)
        name += f" ({say(remark, language)})"
    return Macro(name, bcdice, _hktrpg_pool(pool, language), note)


def _bcdice_pool_size(pool: Pool, parts: dict[str, int] | None) -> str:
    """Returns the number of dice. Where it can, it names the parts, so that the macro follows edits to them."""
    if not parts or pool.size > MOST_BCDICE:
        return str(min(pool.size, MOST_BCDICE))
    size = "+".join(f"{{{label}}}" for label in parts)
    other_dice = pool.size - sum(parts.values())
    if other_dice:
        size += f"{other_dice:+d}"
    return size


def _bcdice_note(name: str, pool: Pool, language: Language) -> str | None:
    """Returns the name with what BCDice's command leaves out, or None if it leaves out nothing."""
    remarks: list[Name] = []
    if pool.lost:
        remarks.append(WORDS["untrained"])
    # BCDice would read a trailing "+2" as a higher target, so bonus successes can only be named in the comment.
    if pool.bonus:
        remarks.append(phrase(WORDS["bonus_successes"], count=pool.bonus))
    if pool.size > MOST_BCDICE:
        remarks.append(phrase(COMMON_WORDS["part_of_pool"], rolled=MOST_BCDICE, size=pool.size))
    if not remarks:
        return None
    return f"{name} ({say(remarks, language)})"


def _hktrpg_pool(pool: Pool, language: Language) -> str | None:
    """Returns HKTRPG's command for a pool. An untrained mental skill loses every success, so it has none."""
    if pool.lost >= dice_pool.LOST_WHEN_UNTRAINED["mental"]:
        return None
    command = f".{min(pool.size, MOST_HKTRPG)}wd{pool.again}"
    if pool.lost:
        command += f"-{pool.lost}"
    # HKTRPG would add a "+2" even when no die succeeds, so bonus successes go in the comment, which is one word.
    if pool.bonus:
        remark = say(phrase(WORDS["bonus_successes"], count=pool.bonus), language)
        command += " " + remark.replace(" ", "")
    return command
