"""The reveal ends a contest. The cards are turned over, the winner is named, and both sides pay for their play."""

from typing import Literal

from rules.core.text import Text, phrase
from rules.errors import RuleError
from rules.games.arcana import derived, piles
from rules.games.arcana.cards import DECK, WORDS, is_apocrypha
from rules.games.arcana.clash import ClashResult, Failure, Role, Value, clash
from rules.games.arcana.commands.base import CardCommand, require_contest
from rules.games.arcana.commands.strain import add_strain
from rules.games.arcana.sheet import ArcanaCharacter
from rules.games.arcana.state import ArcanaPlay, Contest, Reveal, RevealedSide, Side, card_names, change_table, table_of


def _card_values(card_ids: tuple[str, ...], bonus: int) -> list[Value]:
    """Returns a value for each card, which is its rank plus the bonus. A card without a rank gets no number."""
    values = []
    for card_id in card_ids:
        rank = DECK[card_id].rank
        number = rank + bonus if rank else None
        values.append(Value(card=card_id, value=number))
    return values


def _side_values(play: ArcanaPlay, side: Side) -> list[Value]:
    """Returns what one side brings to the clash. A character who was triggered before playing brings nothing."""
    if side.character and side.skill and side.played:
        bonus = side.played.bonus
        if bonus is None:
            bonus = derived.effective_skill(play[side.character], play.ruleset, side.skill).bonus
        return _card_values(side.played.cards, bonus)

    values = _card_values(side.drawn, side.bonus)
    for number in side.values:
        values.append(Value(value=number))
    return values


def _run_clash(play: ArcanaPlay, contest: Contest) -> ClashResult:
    values: dict[Role, list[Value]] = {}
    failures: dict[Role, Failure] = {}
    for role, side in contest.sides.items():
        values[role] = _side_values(play, side)
        if side.triggered:
            failures[role] = "triggered"
        elif side.played and side.played.spend:
            failures[role] = "given_up"
    return clash(values, failures, spending=play.ruleset.values_are_spent)


def _turn_over(play: ArcanaPlay, side: Side, values: tuple[Value, ...]) -> RevealedSide:
    """Returns the record of one side that stays on the table after the contest."""
    apocrypha = tuple(card_id for card_id in side.cards_at_stake if is_apocrypha(card_id))
    revealed = RevealedSide(character=side.character, values=values, apocrypha=apocrypha)
    if side.character and side.skill:
        skill_name, field_name = derived.skill_and_field_names(play[side.character], play.ruleset, side.skill)
        return revealed.but(skill=skill_name, field=field_name)
    return revealed


def _character_or_gm(play: ArcanaPlay, character_id: str | None) -> ArcanaCharacter | Text:
    """Returns whom the log names for a side. A side without a character is the GM's."""
    return play[character_id] if character_id else WORDS["the_gm"]


def _log_side(play: ArcanaPlay, side: RevealedSide) -> None:
    """Logs one side's cards, and what became of each."""
    descriptions = []
    numbers = []
    for value in side.values:
        what = card_names(play, value.card) if value.card else value.value
        descriptions.append(phrase(WORDS["with_fate"], what=what, fate=WORDS[value.fate]))
        if value.card and value.value is not None:
            numbers.append(value.value)
    descriptions.extend(card_names(play, *side.apocrypha))

    # A card's number would give the skill's level away. Details go only to those who may read the sheet.
    details = {"numbers": numbers} if numbers else None
    character = _character_or_gm(play, side.character)
    play.emit("showed", character=character, cards=descriptions or WORDS["no_cards"], details=details)


def _discard_played_cards(play: ArcanaPlay, side: Side) -> None:
    if side.character:
        piles.discard(play, side.character, *side.cards_at_stake)
    else:
        change_table(play, discard=(*table_of(play).discard, *side.drawn))


def _charge_for_overdraw(play: ArcanaPlay, side: Side) -> None:
    """Adds strain for each reserve card, win or lose. Giving up an Apocrypha multiplies the strain."""
    if not side.character or not side.played or not side.played.reserve:
        return
    strain = len(side.played.reserve) * play.ruleset.strain_per_card
    if side.played.spend:
        strain *= play.ruleset.apocrypha_strain_times
    add_strain(play, side.character, strain)


class Resolve(CardCommand):
    """Turns the cards over, once each character has played or been triggered."""

    gm_only = True
    is_about_the_contest = True
    type: Literal["resolve"] = "resolve"

    def run(self, play: ArcanaPlay) -> None:
        contest = require_contest(play)
        for side in contest.sides.values():
            if side.character and not side.ready:
                raise RuleError("yet_to_play", character=play[side.character].name)

        result = _run_clash(play, contest)
        active = _turn_over(play, contest.active, result.active)
        passive = _turn_over(play, contest.passive, result.passive)
        reveal = Reveal(active=active, passive=passive, winner=result.winner, reason=result.reason)
        change_table(play, contest=None, last=reveal)

        winner = _character_or_gm(play, contest.sides[result.winner].character)
        play.emit("contest_won", character=winner, why=WORDS[f"why_{result.reason}"])
        _log_side(play, active)
        _log_side(play, passive)

        for side in contest.sides.values():
            _discard_played_cards(play, side)
            _charge_for_overdraw(play, side)
        play.revealing = True
        play.result |= {"winner": result.winner, "critical": result.critical}


COMMANDS = (Resolve,)
