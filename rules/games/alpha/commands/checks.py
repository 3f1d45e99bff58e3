"""These commands roll one-sided, opposed and luck checks, and let the GM call for one."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import Key, Score
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.calls import AnswerCall, BaseCallCheck
from rules.core.effects import Term
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.games.alpha.checks.choosing import ChoosesSkills, check_can_be_rolled, check_one_is_chosen
from rules.games.alpha.checks.odds import half_known_odds, odds_of, opposed_odds
from rules.games.alpha.checks.one_sided import prepare_one_sided, roll_one_sided
from rules.games.alpha.checks.opposed import Contestant, roll_opposed
from rules.games.alpha.checks.prepared import PreparedCheck, opponent_skill_term, opponent_term, prepare_stat_or_skill
from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import CalledTerms, CheckTerms
from rules.games.alpha.skills import find_skill
from rules.games.alpha.state import AlphaPlay


class Check(CharacterCommand, CheckTerms, Rolls, ChoosesSkills):
    """Rolls a one-sided check of a stat or a skill, against a difficulty or against an opponent's base."""

    type: Literal["check"] = "check"
    opponent: CharacterId | None = None
    opponent_stat: Stat = "AGI"
    opponent_skill: Key | None = Field(None, description="The opponent's base is this skill's, in place of a stat's.")

    def _opposition(self, play: AlphaPlay) -> Term | None:
        if self.opponent is None:
            return None
        opponent = play[self.opponent]
        if self.opponent_skill is None:
            return opponent_term(opponent, self.opponent_stat)
        check_can_be_rolled(play, opponent, self.opponent_skill, "opponent_skill")
        skill = find_skill(opponent.sheet, play.ruleset, self.opponent_skill)
        assert skill
        return opponent_skill_term(opponent, skill)

    def _prepare(self, play: AlphaPlay) -> PreparedCheck:
        check_one_is_chosen(self.stat, self.skill)
        check_can_be_rolled(play, play[self.character], self.skill)
        return prepare_one_sided(play[self.character], play.ruleset, self, self._opposition(play))

    def run(self, play: AlphaPlay) -> None:
        opponent = play[self.opponent] if self.opponent else None
        roll_one_sided(play, self.character, self._prepare(play), self.secret, opponent)

    def preview(self, play: AlphaPlay) -> Odds:
        check = self._prepare(play)
        if self.opponent and not play.by.reads(play[self.opponent]):
            own_side = prepare_stat_or_skill(play[self.character], play.ruleset, self.stat, self.skill, self.modifier)
            return half_known_odds(own_side)
        return odds_of(check)


class Luck(CharacterCommand, Rolls):
    """Rolls a d100, which succeeds at or under three times Bless.

    `faces` holds that die, or two d10 with the tens first. 00 counts as 100.
    """

    type: Literal["luck"] = "luck"
    modifier: Score = 0
    secret: bool = False

    def _prepare(self, play: AlphaPlay) -> PreparedCheck:
        return prepare_one_sided(play[self.character], play.ruleset, CheckTerms(stat="luck", modifier=self.modifier))

    def run(self, play: AlphaPlay) -> None:
        roll_one_sided(play, self.character, self._prepare(play), self.secret)

    def preview(self, play: AlphaPlay) -> Odds:
        return odds_of(self._prepare(play))


def _contestant(play: AlphaPlay, character_id: str, stat: Stat | None, skill: str | None, modifier: int) -> Contestant:
    character = play[character_id]
    return Contestant(character, prepare_stat_or_skill(character, play.ruleset, stat, skill, modifier, opposed=True))


class Opposed(CharacterCommand, Rolls, ChoosesSkills):
    """Rolls for both sides, and the higher total wins. Each side has either a stat or a skill.

    `faces` starts with the character's own dice. The server rolls whatever follows them.
    """

    type: Literal["opposed"] = "opposed"
    stat: Stat | None = None
    skill: Key | None = None
    modifier: Score = 0
    opponent: CharacterId
    opponent_stat: Stat | None = None
    opponent_skill: Key | None = None
    opponent_modifier: Score = 0
    secret: bool = False

    def _own_side(self, play: AlphaPlay) -> Contestant:
        check_one_is_chosen(self.stat, self.skill)
        check_can_be_rolled(play, play[self.character], self.skill)
        return _contestant(play, self.character, self.stat, self.skill, self.modifier)

    def _other_side(self, play: AlphaPlay) -> Contestant:
        check_one_is_chosen(self.opponent_stat, self.opponent_skill, "opponent_stat")
        check_can_be_rolled(play, play[self.opponent], self.opponent_skill, "opponent_skill")
        return _contestant(play, self.opponent, self.opponent_stat, self.opponent_skill, self.opponent_modifier)

    def run(self, play: AlphaPlay) -> None:
        roll_opposed(play, self._own_side(play), self._other_side(play), self.secret)

    def preview(self, play: AlphaPlay) -> Odds:
        own_check = self._own_side(play).check
        other_check = self._other_side(play).check
        if not play.by.reads(play[self.opponent]):
            return half_known_odds(own_check)
        return opposed_odds(own_check, other_check)


class CallCheck(BaseCallCheck, CheckTerms, ChoosesSkills):
    """Asks for a check. It waits for each player to roll it, unless it is rolled now, or in secret by the GM."""

    roll_now: bool = False

    def called(self, play: AlphaPlay, **common: Any) -> tuple[CalledTerms, Name]:
        """Returns the call as a character stores it, and the check's name. `common` holds every game's fields."""
        terms = {name: getattr(self, name) for name in CheckTerms.model_fields}
        check_one_is_chosen(self.stat, self.skill)
        if self.skill is None:
            assert self.stat
            return CalledTerms(**terms, **common), WORDS[self.stat]
        skill = pick(play.ruleset.skills, self.skill, "skill")
        # The call keeps the skill's stat, so that it can be answered whatever becomes of the skill.
        terms["stat"] = skill.stat
        return CalledTerms(**terms, **common), skill.name

    def run(self, play: AlphaPlay) -> None:
        self.ask(play, self.roll_now, self.secret)


COMMANDS = (Check, Luck, Opposed, CallCheck, AnswerCall)
