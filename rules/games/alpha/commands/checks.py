"""These commands roll one-sided, opposed and luck checks, and let the GM call for one."""

from typing import Any, Literal

from rules.core.base import Score
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.calls import AnswerCall, BaseCallCheck
from rules.core.mentions import CharacterId
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.games.alpha.checks.odds import half_known_odds, odds_of, opposed_odds
from rules.games.alpha.checks.one_sided import prepare_one_sided, roll_one_sided
from rules.games.alpha.checks.opposed import Contestant, roll_opposed
from rules.games.alpha.checks.prepared import PreparedCheck, opponent_term, prepare
from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import CalledTerms, CheckTerms
from rules.games.alpha.state import AlphaPlay


class Check(CharacterCommand, CheckTerms, Rolls):
    """Rolls a one-sided check, against a difficulty or against an opponent's base."""

    type: Literal["check"] = "check"
    opponent: CharacterId | None = None
    opponent_stat: Stat = "AGI"

    def _prepare(self, play: AlphaPlay) -> PreparedCheck:
        opposition = None
        if self.opponent:
            opposition = opponent_term(play[self.opponent], self.opponent_stat)
        return prepare_one_sided(play[self.character], play.ruleset, self, opposition)

    def run(self, play: AlphaPlay) -> None:
        opponent = play[self.opponent] if self.opponent else None
        roll_one_sided(play, self.character, self._prepare(play), self.secret, opponent)

    def preview(self, play: AlphaPlay) -> Odds:
        if self.opponent and not play.by.reads(play[self.opponent]):
            own_side = prepare(play[self.character], play.ruleset, self.stat, self.stat, self.modifier)
            return half_known_odds(own_side)
        return odds_of(self._prepare(play))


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


def _contestant(play: AlphaPlay, character_id: str, stat: Stat, modifier: int) -> Contestant:
    character = play[character_id]
    return Contestant(character, prepare(character, play.ruleset, stat, stat, modifier, opposed=True))


class Opposed(CharacterCommand, Rolls):
    """Rolls for both sides, and the higher total wins.

    `faces` starts with the character's own dice. The server rolls whatever follows them.
    """

    type: Literal["opposed"] = "opposed"
    stat: Stat
    modifier: Score = 0
    opponent: CharacterId
    opponent_stat: Stat
    opponent_modifier: Score = 0
    secret: bool = False

    def _own_side(self, play: AlphaPlay) -> Contestant:
        return _contestant(play, self.character, self.stat, self.modifier)

    def _other_side(self, play: AlphaPlay) -> Contestant:
        return _contestant(play, self.opponent, self.opponent_stat, self.opponent_modifier)

    def run(self, play: AlphaPlay) -> None:
        roll_opposed(play, self._own_side(play), self._other_side(play), self.secret)

    def preview(self, play: AlphaPlay) -> Odds:
        own_check = self._own_side(play).check
        if not play.by.reads(play[self.opponent]):
            return half_known_odds(own_check)
        return opposed_odds(own_check, self._other_side(play).check)


class CallCheck(BaseCallCheck, CheckTerms):
    """Asks for a check. It waits for each player to roll it, unless it is rolled now, or in secret by the GM."""

    roll_now: bool = False

    def called(self, play: AlphaPlay, **common: Any) -> tuple[CalledTerms, Name]:
        """Returns the call as a character stores it, and the check's name. `common` holds every game's fields."""
        terms = {name: getattr(self, name) for name in CheckTerms.model_fields}
        return CalledTerms(**terms, **common), WORDS[self.stat]

    def run(self, play: AlphaPlay) -> None:
        self.ask(play, self.roll_now, self.secret)


COMMANDS = (Check, Luck, Opposed, CallCheck, AnswerCall)
