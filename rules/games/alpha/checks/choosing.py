"""This module reads which stat or skill a command asks to check."""

from typing import Any

from pydantic import model_validator

from rules.core.base import Frozen
from rules.core.ruleset import pick
from rules.errors import InvalidError
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.skills import SKILL_PREFIX, find_skill
from rules.games.alpha.state import AlphaPlay

SKILL_FIELDS = {"stat": "skill", "opponent_stat": "opponent_skill"}


class ChoosesSkills(Frozen):
    """A form offers stats and skills in one menu, so a command's `stat` may hold `skills.KEY` in place of a `skill`."""

    @model_validator(mode="before")
    @classmethod
    def _move_skills_to_their_fields(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        moved = dict(fields)
        for stat_field, skill_field in SKILL_FIELDS.items():
            chosen = fields.get(stat_field)
            if isinstance(chosen, str) and chosen.startswith(SKILL_PREFIX) and skill_field not in fields:
                moved[skill_field] = moved.pop(stat_field).removeprefix(SKILL_PREFIX)
        return moved


def check_one_is_chosen(stat: str | None, skill: str | None, field: str = "stat") -> None:
    """Raises `InvalidError` unless there is either a stat or a skill."""
    if stat is None and skill is None:
        raise InvalidError("missing", field=field)
    if stat and skill:
        raise InvalidError("stat_or_skill", field=field)


def check_can_be_rolled(play: AlphaPlay, character: AlphaCharacter, key: str | None, field: str = "skill") -> None:
    """Raises `InvalidError` for a skill that the character cannot roll.

    A skill that only this sheet has counts just for those who may read the sheet, or the answer would give it away.
    """
    ruleset: AlphaRuleset = play.ruleset
    if key is None or key in ruleset.retired_skills:
        return
    if not play.by.reads(character) or find_skill(character.sheet, ruleset, key) is None:
        pick(ruleset.skills, key, field)
