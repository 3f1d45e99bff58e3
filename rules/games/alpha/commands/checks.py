"""One-sided, opposed and luck checks, and the GM's call for one."""

from dataclasses import replace
from typing import Any, Literal

from rules.core.base import Score
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.calls import MOST_CALLS as MOST_CALLS
from rules.core.commands.calls import AnswerCall as AnswerCall
from rules.core.commands.calls import BaseCallCheck
from rules.core.effects import Term
from rules.core.events import narrowest
from rules.core.mentions import CharacterId
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.dice.source import EnteredDice
from rules.games.alpha import checks
from rules.games.alpha.effects import Stat
from rules.games.alpha.percentile import percentile_faces
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import AlphaCharacter, CalledTerms, CheckTerms
from rules.games.alpha.state import AlphaPlay


def prepared(character: AlphaCharacter, terms: CheckTerms, opposition: Term | None = None) -> checks.Check:
    check = checks.prepare(character, terms.stat, terms.stat, terms.modifier)
    check = replace(check, triggers=(*check.triggers, *terms.triggers))
    return check.plus(opposition or Term(label=WORDS["difficulty"], value=-terms.difficulty)) if check.stat else check


def roll_check(
    play: AlphaPlay, character: str, check: checks.Check, secret: bool, opponent: AlphaCharacter | None = None
) -> None:
    if check.stat is None and isinstance(play.dice, EnteredDice):
        play.dice.faces = percentile_faces(play.dice.faces, check.throw.count)
    natural, dice = check.roll(play.dice)
    success, readers = check.succeeds(natural), play.privately(secret)
    event = play.emit(
        "checked_against" if opponent else "checked",
        character=play[character],
        opponent=opponent,
        check=check.name,
        dice=dice,
        median=natural,
        success=success,
        details={"terms": check.terms, "total": check.total(natural)}
        if check.stat
        else {"under": check.total(natural)},
        only=readers,
    )
    play.answer(event, "median", "total", "success")
    play.result["triggered"] = triggered = check.triggered(natural)
    for name in triggered:
        only = narrowest(event.readers, play[character].open_to)
        play.emit("triggered", character=play[character], name=name, only=only)


class Check(CharacterCommand, CheckTerms, Rolls):
    """A one-sided check, against a difficulty or an opponent's base."""

    type: Literal["check"] = "check"
    opponent: CharacterId | None = None
    opponent_stat: Stat = "AGI"

    def check(self, play: AlphaPlay) -> checks.Check:
        opposition = checks.against(play[self.opponent], self.opponent_stat) if self.opponent else None
        return prepared(play[self.character], self, opposition)

    def run(self, play: AlphaPlay) -> None:
        roll_check(play, self.character, self.check(play), self.secret, play[self.opponent] if self.opponent else None)

    def preview(self, play: AlphaPlay) -> Odds:
        if self.opponent and not play.by.reads(play[self.opponent]):
            return checks.half_known_odds(checks.prepare(play[self.character], self.stat, self.stat, self.modifier))
        return checks.odds(self.check(play))


class Luck(CharacterCommand, Rolls):
    """A d100 at or under three times Bless. `faces` has that die, or two d10 with the tens first; 00 is 100."""

    type: Literal["luck"] = "luck"
    modifier: Score = 0
    secret: bool = False

    def check(self, play: AlphaPlay) -> checks.Check:
        return prepared(play[self.character], CheckTerms(stat="luck", modifier=self.modifier))

    def run(self, play: AlphaPlay) -> None:
        roll_check(play, self.character, self.check(play), self.secret)

    def preview(self, play: AlphaPlay) -> Odds:
        return checks.odds(self.check(play))


class Opposed(CharacterCommand, Rolls):
    """Both sides roll and the higher wins. `faces` has the character's; the server rolls whatever follows them."""

    type: Literal["opposed"] = "opposed"
    stat: Stat
    modifier: Score = 0
    opponent: CharacterId
    opponent_stat: Stat
    opponent_modifier: Score = 0
    secret: bool = False

    def sides(self, play: AlphaPlay) -> tuple[checks.Check, checks.Check]:
        own = checks.prepare(play[self.character], self.stat, self.stat, self.modifier, comparable=True)
        stat, modifier = self.opponent_stat, self.opponent_modifier
        return own, checks.prepare(play[self.opponent], stat, stat, modifier, comparable=True)

    def run(self, play: AlphaPlay) -> None:
        character, opponent = play[self.character], play[self.opponent]
        readers = narrowest(play.privately(self.secret), play.known_to(character.id), play.known_to(opponent.id))
        sides = list(zip((character, opponent), self.sides(play), strict=True))
        totals, dice = [0, 0], play.dice
        while totals[0] == totals[1]:
            rolls = []
            for roller, check in sides:
                rolls.append((roller, check, *check.roll(dice)))
                # Whether more faces were needed would show a tie, and so the base of someone whose sheet is closed.
                if dice.exhausted or not play.by.reads(opponent):
                    dice = play.server_dice
            totals = [check.total(natural) for _, check, natural, _ in rolls]
            for key, (roller, check, natural, shown) in zip(("total", "opponent_total"), rolls, strict=True):
                details = {"terms": check.terms, "total": check.total(natural)}
                play.emit("contested", character=roller, check=check.name, dice=shown, details=details, only=readers)
                play.result[key] = check.total(natural) if play.by.reads(roller) else None
        play.result["success"] = won = totals[0] > totals[1]
        winner, check, natural, _ = rolls[0 if won else 1]
        play.emit("won_contest", character=winner, only=readers)
        for trigger in check.triggers:
            if natural >= trigger.at:
                play.emit("triggered", character=winner, name=trigger.name, only=narrowest(readers, winner.open_to))

    def preview(self, play: AlphaPlay) -> Odds:
        own, other = self.sides(play)
        return checks.opposed_odds(own, other) if play.by.reads(play[self.opponent]) else checks.half_known_odds(own)


class CallCheck(BaseCallCheck, CheckTerms):
    """Asks for a check. Each player is to roll it, unless it is rolled now or, by the GM alone, in secret."""

    roll_now: bool = False

    def called(self, play: AlphaPlay, **common: Any) -> tuple[CalledTerms, Name]:
        terms = {name: getattr(self, name) for name in CheckTerms.model_fields}
        return CalledTerms(**terms, **common), WORDS[self.stat]

    def run(self, play: AlphaPlay) -> None:
        self.ask(play, self.roll_now, self.secret)


COMMANDS = (Check, Luck, Opposed, CallCheck, AnswerCall)
