"""This module finds a character's skills. A sheet stores only ranks, and outlives the library that they came from."""

from rules.core.base import View
from rules.core.effects import Term
from rules.core.ruleset import pick
from rules.core.text import Name, phrase
from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, AlphaSheet, Skill

SKILL_PREFIX = "skills."
"""Where stats and skills are offered together, this comes before a skill's key, so that it is taken for no stat."""


class HeldSkill(View):
    """This is a skill with one character's rank in it."""

    id: str
    stored_as: str
    """The sheet has the rank under this key. It differs from `id` if the rank is in a former skill of the same name."""
    name: Name
    stat: Stat
    rank: int

    @property
    def term_id(self) -> str:
        return SKILL_PREFIX + self.id

    @property
    def rank_term(self) -> Term:
        return Term(label=phrase(WORDS["skill_rank"], skill=self.name), value=self.rank)


def _held(sheet: AlphaSheet, key: str, stored_as: str, skill: Skill) -> HeldSkill:
    rank = sheet.skills.get(stored_as, 0)
    return HeldSkill(id=key, stored_as=stored_as, name=skill.name, stat=skill.stat, rank=rank)


def all_skills(sheet: AlphaSheet, ruleset: AlphaRuleset) -> dict[str, HeldSkill]:
    """Returns each skill of the library, and then any other in which the sheet has a rank."""
    skills = {key: _held(sheet, key, key, skill) for key, skill in ruleset.skills.items()}
    for stored_as, rank in sheet.skills.items():
        key = ruleset.library_key(sheet, "skills", stored_as)
        skill = ruleset.skill_on(sheet, key)
        gives_way = key != stored_as and key in sheet.skills
        if skill and rank and not gives_way:
            skills[key] = _held(sheet, key, stored_as, skill)
    return skills


def trained_skills(sheet: AlphaSheet, ruleset: AlphaRuleset) -> list[HeldSkill]:
    """Returns the skills in which the sheet has a rank above 0."""
    if not sheet.skills:
        return []
    return [skill for skill in all_skills(sheet, ruleset).values() if skill.rank]


def find_skill(sheet: AlphaSheet, ruleset: AlphaRuleset, key: str) -> HeldSkill | None:
    """Returns a skill that the character can roll. A retired one counts, since a check of it may still be waiting."""
    skills = all_skills(sheet, ruleset)
    if key in skills:
        return skills[key]
    retired = ruleset.retired_skills.get(key)
    if retired is None:
        return None
    return skills.get(ruleset.library_key(sheet, "skills", key)) or _held(sheet, key, key, retired)


def check_new_ranks(sheet: AlphaSheet, before: AlphaSheet | None, ruleset: AlphaRuleset) -> None:
    """Raises `InvalidError` if the sheet has gained a rank in a skill that nothing describes."""
    for key in sheet.skills:
        # Without its carried copy, a guessed key could otherwise open a skill that an adventure still withholds.
        is_new = before is None or key not in before.skills or key in before.carried_skills
        if is_new and key not in sheet.carried_skills and key not in ruleset.retired_skills:
            pick(ruleset.skills, key, "sheet.skills")


def with_carried_skills(character: AlphaCharacter, ruleset: AlphaRuleset) -> AlphaCharacter:
    """Returns the character with a copy of each skill that it is trained in, so that they work in any campaign."""
    sheet = character.sheet
    ranks = {key: rank for key, rank in sheet.skills.items() if ruleset.skill_on(sheet, key) is None}
    carried = {}
    for held in trained_skills(sheet, ruleset):
        ranks[held.id] = held.rank
        skill = ruleset.skill_on(sheet, held.id)
        assert skill
        carried[held.id] = skill
    return character.but(sheet=sheet.but(skills=ranks, carried_skills=carried))
