"""Building the card table as one viewer may see it."""

from rules.core.base import Frozen
from rules.core.creation import Option
from rules.core.figures import Call
from rules.core.parts.cards import CardTable
from rules.core.text import Name, phrase
from rules.games.arcana import apart, derived, legal_moves
from rules.games.arcana.cards import DECK, SUITS, WORDS, card_name, is_apocrypha, shown_suit, suit_name
from rules.games.arcana.clash import Role
from rules.games.arcana.derived import EffectiveSkill
from rules.games.arcana.ruleset import ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter, CalledTest
from rules.games.arcana.state import ArcanaPlay, Cards, Commitment, Contest, Hand, RevealedSide, Side, table_of
from rules.games.arcana.views.table_types import (
    Choices,
    ContestView,
    Face,
    HandView,
    RevealedView,
    RevealView,
    Setup,
    SideView,
    SkillGroup,
    TableView,
    ValueView,
)
from rules.views.characters import summarize


def _face(card_id: str, ruleset: ArcanaRuleset) -> Face:
    card = DECK[card_id]
    return Face(
        suit=shown_suit(card.suit, ruleset.playing_card_suits),
        kind=card.kind,
        rank=card.rank,
        name=card_name(card_id, ruleset.playing_card_suits),
        title=card.title,
    )


def _suit_options(suits: tuple[str, ...], ruleset: ArcanaRuleset) -> tuple[Option, ...]:
    return tuple(Option(id=suit, name=suit_name(suit, ruleset.playing_card_suits)) for suit in suits)


def _skill_to_play(play: ArcanaPlay, hand: Hand) -> EffectiveSkill | None:
    """Returns the skill that the contest is waiting for the character to play. A drawn card must be placed first."""
    side = table_of(play).side_of(hand.character)
    if side is None or side.skill is None or side.played or hand.drawn:
        return None
    return derived.effective_skill(play[hand.character], play.ruleset, side.skill)


def _choices(play: ArcanaPlay, hand: Hand, skill: EffectiveSkill | None) -> Choices:
    """Returns what the holder may do with a hand. They may play cards only if there is a `skill` to play."""
    to_main = False
    to_reserve = False
    pushable = []
    if hand.drawn:
        to_main = legal_moves.main_has_room(hand)
        if not is_apocrypha(hand.drawn):
            to_reserve = legal_moves.reserve_refusal(play, hand) is None
        elif not to_main:
            # An Apocrypha must go in the main hand, so another card has to make way.
            pushable = [card_id for card_id in hand.main if not is_apocrypha(card_id)]

    # An Apocrypha can be given up only together with a reserve card.
    spendable = []
    if skill and skill.reserve and hand.reserve:
        spendable = [card_id for card_id in hand.main if is_apocrypha(card_id)]

    return Choices(
        draw=legal_moves.draw_refusal(play, hand) is None,
        to_main=to_main,
        to_reserve=to_reserve,
        push=tuple(pushable),
        redeem=tuple(legal_moves.redeemable_pairs(play, hand)),
        spend=tuple(spendable),
        play=skill,
    )


def _skill_groups(characters: list[ArcanaCharacter], ruleset: ArcanaRuleset) -> tuple[SkillGroup, ...]:
    """Returns the skills under their traits, and then each character's fields under that character's name."""
    options_by_group: dict[Name, list[Option]] = {}
    for trait_id, trait in ruleset.traits.items():
        options = []
        for skill_id, skill in ruleset.skills.items():
            if skill.trait == trait_id:
                options.append(Option(id=skill_id, name=skill.name))
        options_by_group[trait.name] = options

    for character in characters:
        for skill_id, skill in ruleset.for_sheet(character.sheet).skills.items():
            if skill_id not in ruleset.skills:
                options_by_group.setdefault(character.name, []).append(Option(id=skill_id, name=skill.name))
        for row in character.sheet.fields:
            field_skill = derived.effective_skill(character, ruleset, str(row.id))
            label = phrase(WORDS["at_level"], skill=field_skill.name, level=field_skill.level)
            options_by_group.setdefault(character.name, []).append(Option(id=field_skill.id, name=label))

    groups = []
    for name, options in options_by_group.items():
        if options:
            groups.append(SkillGroup(name=name, skills=tuple(options)))
    return tuple(groups)


def _gm_setup(play: ArcanaPlay) -> Setup:
    """Returns what the GM can choose from, to open a contest or to deal."""
    table = table_of(play)
    characters = [character for character in play.characters.values() if not character.archived]
    return Setup(
        characters=tuple(Option(id=character.id, name=character.name) for character in characters),
        skills=_skill_groups(characters, play.ruleset),
        suits=_suit_options(SUITS, play.ruleset),
        party_is_undealt=any(not table.hand(character.id).cards for character in play.party_here),
    )


class _TableViewBuilder:
    """This builds the parts of the table for one viewer.

    It notes every card that it shows, so that the view carries the faces of those cards and no others.
    """

    def __init__(self, play: ArcanaPlay) -> None:
        self.play = play
        self.viewer = play.by
        self.table = apart.table_as_seen(play)
        self.shown_card_ids: set[str] = set()

    def _known_character(self, character_id: str | None) -> ArcanaCharacter | None:
        """Returns the character, or None if there is none or the viewer does not know of them."""
        if character_id and self.viewer.knows(self.play[character_id]):
            return self.play[character_id]
        return None

    def _side_name(self, character_id: str | None) -> Name:
        if not character_id:
            return WORDS["the_gm"]
        character = self._known_character(character_id)
        return character.name if character else WORDS["someone"]

    def _show_cards(self, card_ids: tuple[str, ...], is_own: bool) -> tuple[str | None, ...]:
        """Returns a row of cards, with None for each that is face down. Everyone sees an Apocrypha."""
        face_up = [card_id for card_id in card_ids if is_own or is_apocrypha(card_id)]
        self.shown_card_ids.update(face_up)
        face_down = [None] * (len(card_ids) - len(face_up))
        # The face-up cards come first, so that a position in the row gives nothing away.
        return (*face_up, *face_down)

    def deck_size(self) -> int:
        """Returns the size of the deck as the viewer knows it. A hidden NPC's hand counts as still in the deck."""
        size = len(DECK) - len(self.table.discard)
        if self.table.contest:
            size -= len(self.table.contest.passive.drawn)
        for hand in self.table.hands:
            if self._known_character(hand.character):
                size -= len(hand.cards)
        # Another group may have shuffled discards back in that this one still counts.
        return max(size, 0)

    def discards(self) -> tuple[str | None, ...]:
        """Returns the discard pile, with None for each card that someone else played in secret."""
        pile: list[str | None] = []
        for card_id in self.table.discard:
            holder_id = self.table.face_down.get(card_id)
            if holder_id is None or self.viewer.controls(self.play[holder_id]):
                self.shown_card_ids.add(card_id)
                pile.append(card_id)
            else:
                pile.append(None)
        return tuple(pile)

    def characters_at_table(self) -> list[ArcanaCharacter]:
        """Returns the party, and whoever else holds a card or is in the contest, as far as the viewer knows them."""
        characters = list(self.play.party)
        for character in self.play.characters.values():
            is_outside_party = character.npc or character.archived
            if is_outside_party and (self.table.hand(character.id).cards or self.table.side_of(character.id)):
                characters.append(character)
        return [character for character in characters if self.viewer.knows(character)]

    def hand(self, character: ArcanaCharacter) -> HandView:
        hand = self.table.hand(character.id)
        is_own = self.viewer.controls(character)

        # Cards that have been laid down are shown in the contest, and not in the hand.
        unplayed = hand
        side = self.table.side_of(character.id)
        if side and side.played:
            unplayed = hand.without(*side.played.cards)

        drawn = None
        if hand.drawn:
            drawn = self._show_cards((hand.drawn,), is_own)[0]

        choices = None
        if is_own and not character.archived:
            choices = _choices(self.play, hand, _skill_to_play(self.play, hand))

        return HandView(
            character=summarize(self.play.game, character, self.play.ruleset, self.viewer, {}),
            main=self._show_cards(unplayed.main, is_own),
            reserve=self._show_cards(unplayed.reserve, is_own),
            drawn=drawn,
            drawing=hand.drawn is not None,
            may=choices,
        )

    def _laid_cards(self, side: Side, is_own: bool) -> tuple[str | None, ...]:
        """Returns what a side has laid down. Others see a card's back for each card, and each of the GM's values."""
        card_ids = side.drawn
        if side.played:
            card_ids = side.played.cards + card_ids
        if is_own:
            return self._show_cards(card_ids, is_own=True)
        return (None,) * (len(card_ids) + len(side.values))

    def _saving_gospels(self, character: ArcanaCharacter, side: Side) -> tuple[str, ...]:
        """Returns the character's Gospels that could cancel the Apocrypha that was triggered against them."""
        pairs = legal_moves.redeemable_pairs(self.play, self.table.hand(character.id))
        return tuple(gospel for gospel, apocrypha in pairs if apocrypha == side.triggered)

    def _side(self, contest: Contest, role: Role) -> SideView:
        side = contest.sides[role]
        played = side.played or Commitment()
        character = self._known_character(side.character)
        is_own = self.viewer.controls(character) if character else self.viewer.gm

        skill_name = None
        gospels: tuple[str, ...] = ()
        triggerable = []
        if character:
            if side.skill:
                skill_name = derived.effective_skill(character, self.play.ruleset, side.skill).name
            if is_own:
                gospels = self._saving_gospels(character, side)
            if legal_moves.may_trigger(self.play, contest, role):
                triggerable = legal_moves.triggerable_cards(self.play, contest, role)

        return SideView(
            role=role,
            character=character.id if character else None,
            name=self._side_name(side.character),
            skill=skill_name,
            ready=side.ready,
            cards=self._laid_cards(side, is_own),
            values=side.values if is_own else (),
            overdrawn=len(played.reserve),
            spend=played.spend if is_own else None,
            triggered=side.triggered if character else None,
            may_trigger=tuple(triggerable),
            may_answer=bool(gospels),
            answers=gospels,
        )

    def open_contest(self) -> ContestView | None:
        contest = self.table.contest
        if contest is None:
            return None
        active = self._side(contest, "active")
        passive = self._side(contest, "passive")
        suits = _suit_options(contest.suits, self.play.ruleset)
        return ContestView(active=active, passive=passive, suits=suits, ready=active.ready and passive.ready)

    def _revealed_side(self, side: RevealedSide, won: bool) -> RevealedView:
        # Everyone sees the cards. Their numbers would give the skill's level away, so they need the sheet to be open.
        shows_numbers = side.character is None or self.viewer.reads(self.play[side.character])
        values = []
        for value in side.values:
            number = value.value if shows_numbers else None
            values.append(ValueView(card=value.card, value=number, fate=value.fate))
            if value.card:
                self.shown_card_ids.add(value.card)
        self.shown_card_ids.update(side.apocrypha)

        skill_name = None
        if side.skill:
            skill_name = derived.full_skill_name(side.skill, side.field)
        return RevealedView(
            name=self._side_name(side.character),
            skill=skill_name,
            values=tuple(values),
            apocrypha=side.apocrypha,
            won=won,
        )

    def last_reveal(self) -> RevealView | None:
        reveal = self.table.last
        if reveal is None:
            return None
        return RevealView(
            active=self._revealed_side(reveal.active, won=reveal.winner == "active"),
            passive=self._revealed_side(reveal.passive, won=reveal.winner == "passive"),
            winner=reveal.winner,
            why=WORDS[f"why_{reveal.reason}"],
        )

    def faces(self) -> dict[str, Face]:
        """Returns the faces of the cards that have been shown so far, in the order of the deck."""
        return {card_id: _face(card_id, self.play.ruleset) for card_id in DECK if card_id in self.shown_card_ids}


class ArcanaTable(CardTable):
    """This part shows Arcana's card table to the rest of the program."""

    state_type = Cards
    view_type = TableView
    opening_events = ("contest_began", "test_began")

    def show(self, play: ArcanaPlay) -> TableView:
        builder = _TableViewBuilder(play)
        hands = {character.id: builder.hand(character) for character in builder.characters_at_table()}
        contest = builder.open_contest()
        last_reveal = builder.last_reveal()
        discards = builder.discards()
        # The faces come last, since only now does the builder know every card that the viewer sees.
        faces = builder.faces()
        return TableView(
            deck=builder.deck_size(),
            discard=discards,
            time_unit=builder.table.time_unit,
            hands=hands,
            contest=contest,
            last=last_reveal,
            faces=faces,
            setup=_gm_setup(play) if play.by.gm else None,
        )

    def show_answer(self, play: ArcanaPlay, character_id: str, called: CalledTest) -> TableView:
        """Returns the table with only one character's hand, which offers a play with the skill that was called for."""
        character = play[character_id]
        skill = derived.effective_skill(character, play.ruleset, called.skill)
        choices = _choices(play, table_of(play).hand(character_id), skill)
        hand = _TableViewBuilder(play).hand(character).model_copy(update={"may": choices})
        return self.show(play).model_copy(update={"hands": {character_id: hand}})

    def in_play(self, state: Cards) -> Frozen | None:
        return state.contest or state.last

    def holds_cards(self, play: ArcanaPlay, character_id: str) -> bool:
        return bool(table_of(play).hand(character_id).cards)

    def in_contest(self, play: ArcanaPlay, character_id: str) -> bool:
        return any(contest.role_of(character_id) for contest in table_of(play).contests)

    def regrouped(self, play: ArcanaPlay, before: Cards, after: Cards) -> Cards:
        return apart.regrouped(play, before, after)

    def calls(self, play: ArcanaPlay) -> list[Call]:
        """Returns a reminder for each of the viewer's characters who has yet to play, or could use a Gospel."""
        contest = _TableViewBuilder(play).open_contest()
        if contest is None:
            return []
        calls = []
        for side in contest.sides:
            if not side.character or not play.by.controls(play[side.character]):
                continue
            if side.may_answer:
                calls.append(Call(what=WORDS["call_answer"], who=side.name, character=side.character, private=True))
            elif not side.ready:
                calls.append(Call(what=WORDS["call_play"], who=side.name, character=side.character))
        return calls
