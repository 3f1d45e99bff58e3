"""This module shows skills: as rows of a sheet, and as the working of a bonus."""

from rules.core.effects import total
from rules.core.figures import Breakdown
from rules.games.alpha import derived
from rules.games.alpha.checks.prepared import prepare_stat_or_skill
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.skills import HeldSkill, all_skills


class SkillRow(HeldSkill):
    """This is one skill on the sheet. Its `bonus` is the rank together with the stat's bonus, after effects."""

    bonus: int
    changed: bool


def skill_rows(character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[SkillRow, ...]:
    """Returns a row for each skill that the character can roll, trained or not."""
    rows = []
    for skill in all_skills(character.sheet, ruleset).values():
        bonus = derived.bonus(character, skill.stat) + skill.rank
        changed = derived.score(character, skill.stat) != derived.base_score(character, skill.stat)
        rows.append(SkillRow(**dict(skill), bonus=bonus, changed=changed))
    return tuple(rows)


def explain_skill(character: AlphaCharacter, ruleset: AlphaRuleset, skill: HeldSkill) -> Breakdown:
    """Returns all that a check of the skill adds to the dice."""
    terms = prepare_stat_or_skill(character, ruleset, None, skill.id).terms
    return Breakdown(name=skill.name, terms=terms, total=total(terms))
