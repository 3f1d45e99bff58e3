"""Opening a contest, playing into it, and the reveal."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.core.base import Frozen, Key, Score, Typed, half_width
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import Name, phrase
from rules.errors import InvalidError, RuleError
from rules.games.arcana import derived, piles
from rules.games.arcana.cards import DECK, WORDS, CardId, Suit, is_apocrypha, shown_suit
from rules.games.arcana.clash import Failure, Role, Value, clash
from rules.games.arcana.commands.base import CardCommand, CardIds, check_among, open_contest
from rules.games.arcana.commands.strain import strain
from rules.games.arcana.state import (
    ArcanaPlay,
    Commitment,
    Contest,
    Reveal,
    Revealed,
    Side,
    change_side,
    change_table,
    named,
    table,
)

MOST_VALUES = 10


def _typed_values(value: object) -> object:
    return re.findall(r"[^\s,、;]+", half_width(value)) if isinstance(value, str) else value


GivenValues = Annotated[tuple[Score, ...], Field(max_length=MOST_VALUES), BeforeValidator(_typed_values)]


class Contender(Frozen):
    character: CharacterId
    skill: Key = Field(description="A skill's id, or the id of a row in the sheet's `fields`.")


class Obstacle(Frozen):
    """A character with a skill, the GM's `values`, or a number of cards to `draw`."""

    character: CharacterId | None = None
    skill: Key | None = None
    values: GivenValues = ()
    draw: Annotated[int, Field(ge=1, le=MOST_VALUES), Typed] | None = None
    bonus: Score = Field(0, description="Added to the rank of each drawn card.")


def _skill_name(play: ArcanaPlay, side: Side) -> Name | None:
    if side.character and side.skill:
        return derived.ability(play[side.character], play.ruleset, side.skill).name
    return None


class OpenContest(CardCommand):
    """Opens a contest. An Apocrypha fits it only if its suit is among `suits`."""

    gm_only = True
    type: Literal["contest"] = "contest"
    active: Contender
    passive: Obstacle
    suits: tuple[Suit, ...] = Field((), max_length=4)

    def run(self, play: ArcanaPlay) -> None:
        if table(play).contest:
            raise RuleError("contest_open")
        if sum(map(bool, (self.passive.character, self.passive.values, self.passive.draw))) != 1:
            raise InvalidError("one_obstacle", field="passive")
        if self.passive.character == self.active.character:
            raise RuleError("contest_self", field="passive.character")
        active = self._character_side(play, "active", self.active.character, self.active.skill)
        if self.passive.character:
            passive = self._character_side(play, "passive", self.passive.character, self.passive.skill)
        else:
            drawn = piles.take(play, self.passive.draw) if self.passive.draw else []
            passive = Side(values=self.passive.values, drawn=tuple(drawn), bonus=self.passive.bonus)
        suits = tuple(dict.fromkeys(self.suits))
        change_table(play, contest=Contest(active=active, passive=passive, suits=suits), last=None)
        self._report(play, active, passive, suits)

    def _character_side(self, play: ArcanaPlay, role: Role, character: str, skill: str | None) -> Side:
        if skill is None:
            raise InvalidError("missing", field=f"{role}.skill")
        if not derived.field_of(play[character], skill):
            if any(derived.field_of(other, skill) for other in play.characters.values()):
                raise InvalidError("not_their_field", field=f"{role}.skill", character=play[character].name)
            pick(play.ruleset.skills, skill, f"{role}.skill")
        if play[character].exposure == "hidden":
            play.put(play[character].but(exposure="seen"))
        play.relied_on.add(str(character))
        return Side(character=character, skill=skill)

    def _report(self, play: ArcanaPlay, active: Side, passive: Side, suits: tuple[Suit, ...]) -> None:
        assert active.character
        begun: dict[str, Any] = {"character": play[active.character], "skill": _skill_name(play, active)}
        if passive.character:
            play.emit("contest_began", opponent=play[passive.character], theirs=_skill_name(play, passive), **begun)
        else:
            play.emit("test_began", count=len(passive.values + passive.drawn), **begun)
            play.emit("obstacle_set", given=[*passive.values, *named(play, *passive.drawn)], only=GM_ONLY)
        if suits:
            play.emit("suits_named", suits=[WORDS[shown_suit(each, play.ruleset.playing_card_suits)] for each in suits])


class CancelContest(CardCommand):
    """Calls the contest off. Played cards stay in their hands, and those that the GM drew return to the deck."""

    gm_only = True
    type: Literal["cancel_contest"] = "cancel_contest"

    def run(self, play: ArcanaPlay) -> None:
        open_contest(play)
        change_table(play, contest=None)
        play.emit("contest_cancelled")


class PlayCards(CardCommand):
    """Lays cards face down, once a contest. With none, the character concedes all but a tie."""

    type: Literal["play"] = "play"
    character: CharacterId
    main: CardIds = ()
    reserve: CardIds = Field((), description="An overdraw, which costs strain.")
    spend: CardId | None = Field(None, description="An Apocrypha given up with an overdraw: the check fails.")

    def run(self, play: ArcanaPlay) -> None:
        open_contest(play)
        character, hand, side = (
            play[self.character],
            table(play).hand(self.character),
            table(play).side_of(self.character),
        )
        if side is None or side.skill is None:
            raise RuleError("not_in_contest", character=character.name)
        if side.played or hand.drawn:
            raise RuleError("already_played" if side.played else "place_first", character=character.name)
        check_among(play, self.main, hand.main, "not_in_main")
        check_among(play, self.reserve, hand.reserve, "not_in_reserve")
        if any(map(is_apocrypha, self.main)):
            raise RuleError("apocrypha_unplayable")
        if self.spend:
            check_among(play, [self.spend], hand.main, "not_in_main")
            if not (is_apocrypha(self.spend) and self.reserve):
                raise RuleError("spend_needs_overdraw")
        able = derived.ability(character, play.ruleset, side.skill)
        play.limit(len(self.main) <= able.main, "too_many_main", skill=able.name, most=able.main)
        play.limit(len(self.reserve) <= able.reserve, "too_many_reserve", skill=able.name, most=able.reserve)
        played = Commitment(main=self.main, reserve=self.reserve, spend=self.spend, bonus=able.bonus)
        change_side(play, self.character, played=played)
        play.relied_on.add(character.id)
        code = "overdrew" if self.reserve else "played"
        play.emit(code, character=character, count=len(self.main), extra=len(self.reserve))


def _values(play: ArcanaPlay, side: Side) -> list[Value]:
    cards, bonus = side.drawn, side.bonus
    if side.character and side.skill and side.played:
        cards = side.played.cards
        if side.played.bonus is None:
            bonus = derived.ability(play[side.character], play.ruleset, side.skill).bonus
        else:
            bonus = side.played.bonus
    ranked = [Value(card=card, value=DECK[card].rank + bonus if DECK[card].rank else None) for card in cards]
    return [*ranked, *(Value(value=value) for value in side.values)]


def _failure(side: Side) -> Failure | None:
    return "triggered" if side.triggered else "given_up" if side.played and side.played.spend else None


def _turned_over(play: ArcanaPlay, side: Side, values: tuple[Value, ...]) -> Revealed:
    shown = Revealed(character=side.character, values=values, apocrypha=tuple(filter(is_apocrypha, side.staked)))
    if side.character and side.skill:
        skill, field = derived.skill_and_field(play[side.character], play.ruleset, side.skill)
        return shown.but(skill=skill, field=field)
    return shown


def _report_side(play: ArcanaPlay, shown: Revealed) -> None:
    fates = [
        phrase(WORDS["with_fate"], what=named(play, each.card) if each.card else each.value, fate=WORDS[each.fate])
        for each in shown.values
    ]
    cards = [*fates, *named(play, *shown.apocrypha)] or WORDS["no_cards"]
    numbers = [each.value for each in shown.values if each.card and each.value is not None]
    who = play[shown.character] if shown.character else WORDS["the_gm"]
    play.emit("showed", character=who, cards=cards, details={"numbers": numbers} if numbers else None)


def _pay(play: ArcanaPlay, side: Side) -> None:
    change_table(play, discard=(*table(play).discard, *side.drawn))
    if side.character:
        piles.discard(play, side.character, *side.staked)
        if side.played and side.played.reserve:
            times = play.ruleset.apocrypha_strain_times if side.played.spend else 1
            strain(play, side.character, len(side.played.reserve) * play.ruleset.strain_per_card * times)


class Resolve(CardCommand):
    """Turns the cards over, once each character has played or been triggered."""

    gm_only = True
    type: Literal["resolve"] = "resolve"

    def run(self, play: ArcanaPlay) -> None:
        sides = open_contest(play).sides
        for side in sides.values():
            if side.character and not side.ready:
                raise RuleError("yet_to_play", character=play[side.character].name)
        result = clash(
            {role: _values(play, side) for role, side in sides.items()},
            {role: failure for role, side in sides.items() if (failure := _failure(side))},
            play.ruleset.values_are_spent,
        )
        shown = {str(role): _turned_over(play, side, getattr(result, role)) for role, side in sides.items()}
        change_table(play, contest=None, last=Reveal(winner=result.winner, reason=result.reason, **shown))
        winner = sides[result.winner].character
        play.emit(
            "contest_won", character=play[winner] if winner else WORDS["the_gm"], why=WORDS[f"why_{result.reason}"]
        )
        for each in shown.values():
            _report_side(play, each)
        for side in sides.values():
            _pay(play, side)
        play.revealing = True
        play.result |= {"winner": result.winner, "critical": result.critical}


COMMANDS = (OpenContest, CancelContest, PlayCards, Resolve)
