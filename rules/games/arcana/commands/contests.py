"""Opening a contest, calling it off, and laying cards face down in it."""

from typing import Annotated, Literal

from pydantic import Field

from rules.core.base import Frozen, Key, Score, Typed
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import Name
from rules.errors import InvalidError, RuleError
from rules.games.arcana import derived, piles
from rules.games.arcana.cards import SUITS, CardId, Suit, is_apocrypha, suit_name
from rules.games.arcana.clash import Role
from rules.games.arcana.commands.base import (
    MOST_GM_VALUES,
    CardCommand,
    CardIds,
    GmValues,
    check_cards_in,
    require_contest,
)
from rules.games.arcana.state import (
    ArcanaPlay,
    Commitment,
    Contest,
    Hand,
    Side,
    card_names,
    change_side,
    change_table,
    put_hand,
    table_of,
)


class Contender(Frozen):
    """The active side of a contest is a character with a skill."""

    character: CharacterId
    skill: Key = Field(description="This is a skill's id, or the id of a row in the sheet's `fields`.")


class Obstacle(Frozen):
    """The passive side is a character with a skill, the GM's `values`, or a number of cards to `draw`."""

    character: CharacterId | None = None
    skill: Key | None = None
    values: GmValues = ()
    draw: Annotated[int, Field(ge=1, le=MOST_GM_VALUES), Typed] | None = None
    bonus: Score = Field(0, description="This is added to the rank of each drawn card.")


def _check_skill(play: ArcanaPlay, character_id: str, skill_id: str, field: str) -> None:
    """Raises InvalidError unless the id is that of a skill in the ruleset, or of one of the character's own fields."""
    character = play[character_id]
    if derived.find_field_skill(character, skill_id):
        return
    for other in play.characters.values():
        if derived.find_field_skill(other, skill_id):
            raise InvalidError("not_their_field", field=field, character=character.name)
    pick(play.ruleset.for_sheet(character.sheet).skills, skill_id, field)


def _enter_character(play: ArcanaPlay, role: Role, character_id: str, skill_id: str | None) -> Side:
    """Returns a character's side of a new contest. A hidden character is seen from now on."""
    field = f"{role}.skill"
    if skill_id is None:
        raise InvalidError("missing", field=field)
    _check_skill(play, character_id, skill_id, field)
    character = play[character_id]
    table = table_of(play)
    is_elsewhere = play.groups.of_character(character) not in (None, play.group)
    if is_elsewhere or any(contest.role_of(character_id) for contest in table.contests):
        raise RuleError("in_another_group", name=character.name)
    # The characters who have a hand are loaded with the table, whichever group's contest they are in.
    put_hand(play, table.hand(character_id))
    if character.exposure == "hidden":
        play.put(character.but(exposure="seen"))
    # The contest depends on this character, so their earlier changes cannot be undone while this stands.
    play.relied_on.add(str(character_id))
    return Side(character=character_id, skill=skill_id)


def _enter_obstacle(play: ArcanaPlay, obstacle: Obstacle) -> Side:
    """Returns the passive side of a new contest, and draws its cards if it has any."""
    if obstacle.character:
        return _enter_character(play, "passive", obstacle.character, obstacle.skill)
    drawn = []
    if obstacle.draw:
        drawn = piles.draw_cards(play, obstacle.draw)
    return Side(values=obstacle.values, drawn=tuple(drawn), bonus=obstacle.bonus)


def _skill_name(play: ArcanaPlay, side: Side) -> Name:
    """Returns the name of the skill that the character on this side uses."""
    assert side.character
    assert side.skill
    return derived.effective_skill(play[side.character], play.ruleset, side.skill).name


def _announce_contest(play: ArcanaPlay, contest: Contest) -> None:
    """Logs who faces whom. Players learn how many values the GM has, but not what they are."""
    assert contest.active.character
    character = play[contest.active.character]
    skill_name = _skill_name(play, contest.active)
    passive = contest.passive
    if passive.character:
        opponent = play[passive.character]
        their_skill_name = _skill_name(play, passive)
        play.emit("contest_began", opponent=opponent, theirs=their_skill_name, character=character, skill=skill_name)
    else:
        count = len(passive.values) + len(passive.drawn)
        play.emit("test_began", count=count, character=character, skill=skill_name)
        play.emit("obstacle_set", given=[*passive.values, *card_names(play, *passive.drawn)], only=GM_ONLY)
    if contest.suits:
        play.emit("suits_named", suits=[suit_name(suit, play.ruleset.playing_card_suits) for suit in contest.suits])


class OpenContest(CardCommand):
    """Opens a contest. An Apocrypha can be triggered in it only if its suit is among `suits`."""

    gm_only = True
    type: Literal["contest"] = "contest"
    active: Contender
    passive: Obstacle
    suits: tuple[Suit, ...] = Field((), max_length=len(SUITS))

    def run(self, play: ArcanaPlay) -> None:
        if table_of(play).contest:
            raise RuleError("contest_open")
        alternatives = (self.passive.character, self.passive.values, self.passive.draw)
        filled_in = [alternative for alternative in alternatives if alternative]
        if len(filled_in) != 1:
            raise InvalidError("one_obstacle", field="passive")
        if self.passive.character == self.active.character:
            raise RuleError("contest_self", field="passive.character")

        active = _enter_character(play, "active", self.active.character, self.active.skill)
        passive = _enter_obstacle(play, self.passive)
        distinct_suits = tuple(dict.fromkeys(self.suits))
        contest = Contest(active=active, passive=passive, suits=distinct_suits)
        change_table(play, contest=contest, last=None)
        _announce_contest(play, contest)


class CancelContest(CardCommand):
    """Calls the contest off. Played cards stay in their hands, and those that the GM drew return to the deck."""

    gm_only = True
    is_about_the_contest = True
    type: Literal["cancel_contest"] = "cancel_contest"

    def run(self, play: ArcanaPlay) -> None:
        require_contest(play)
        change_table(play, contest=None)
        play.emit("contest_cancelled")


class PlayCards(CardCommand):
    """Lays cards face down, once in a contest. A character who lays none concedes everything but a tie."""

    is_about_the_contest = True
    type: Literal["play"] = "play"
    character: CharacterId
    main: CardIds = ()
    reserve: CardIds = Field((), description="Playing reserve cards is an overdraw, which costs strain.")
    spend: CardId | None = Field(None, description="This Apocrypha is given up with an overdraw, and the check fails.")

    def _check_cards(self, play: ArcanaPlay, hand: Hand) -> None:
        """Raises RuleError if a card is not where the command says, or an Apocrypha is misused."""
        check_cards_in(play, self.main, hand.main, "not_in_main")
        check_cards_in(play, self.reserve, hand.reserve, "not_in_reserve")
        if any(is_apocrypha(card_id) for card_id in self.main):
            raise RuleError("apocrypha_unplayable")
        if self.spend:
            check_cards_in(play, [self.spend], hand.main, "not_in_main")
            if not is_apocrypha(self.spend) or not self.reserve:
                raise RuleError("spend_needs_overdraw")

    def run(self, play: ArcanaPlay) -> None:
        require_contest(play)
        character = play[self.character]
        hand = table_of(play).hand(self.character)
        side = table_of(play).side_of(self.character)
        if side is None or side.skill is None:
            raise RuleError("not_in_contest", character=character.name)
        if side.played:
            raise RuleError("already_played", character=character.name)
        if hand.drawn:
            raise RuleError("place_first", character=character.name)
        self._check_cards(play, hand)

        skill = derived.effective_skill(character, play.ruleset, side.skill)
        play.require_unless_forced(len(self.main) <= skill.main, "too_many_main", skill=skill.name, most=skill.main)
        play.require_unless_forced(
            len(self.reserve) <= skill.reserve, "too_many_reserve", skill=skill.name, most=skill.reserve
        )

        played = Commitment(main=self.main, reserve=self.reserve, spend=self.spend, bonus=skill.bonus)
        change_side(play, self.character, played=played)
        # The contest depends on this character, so their earlier changes cannot be undone while this stands.
        play.relied_on.add(character.id)
        event_code = "overdrew" if self.reserve else "played"
        play.emit(event_code, character=character, count=len(self.main), extra=len(self.reserve))


COMMANDS = (OpenContest, CancelContest, PlayCards)
