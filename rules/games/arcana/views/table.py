"""The card table as one viewer may see it."""

from rules.core.base import Frozen
from rules.core.creation import Option
from rules.core.figures import Call
from rules.core.parts.cards import CardTable
from rules.core.text import Name, phrase
from rules.games.arcana import derived, rights
from rules.games.arcana.cards import DECK, SUITS, WORDS, card_name, is_apocrypha, shown_suit
from rules.games.arcana.clash import Role
from rules.games.arcana.ruleset import ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter, CalledTest
from rules.games.arcana.state import ArcanaPlay, Cards, Commitment, Contest, Hand, Reveal, table
from rules.games.arcana.views.views import (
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


def face(key: str, ruleset: ArcanaRuleset) -> Face:
    each, playing = DECK[key], ruleset.playing_card_suits
    suit = shown_suit(each.suit, playing)
    return Face(suit=suit, kind=each.kind, rank=each.rank, name=card_name(key, playing), title=each.title)


class _Look:
    """One viewer's look at the table, which notes every card that it lets them see."""

    def __init__(self, play: ArcanaPlay) -> None:
        self.play, self.viewer, self.table = play, play.by, table(play)
        self.seen: set[str] = set()

    def discards(self) -> tuple[str | None, ...]:
        shown: list[str | None] = []
        for card in self.table.discard:
            holder = self.table.face_down.get(card)
            if holder is None or self.viewer.controls(self.play[holder]):
                self.seen.add(card)
                shown.append(card)
            else:
                shown.append(None)
        return tuple(shown)

    def cards(self, cards: list[str] | tuple[str, ...], own: bool) -> tuple[str | None, ...]:
        """Face-up cards come first, so that a place in the row tells nothing."""
        shown = [each for each in cards if own or is_apocrypha(each)]
        self.seen.update(shown)
        return (*shown, *[None] * (len(cards) - len(shown)))

    def known(self, character: str | None) -> ArcanaCharacter | None:
        return self.play[character] if character and self.viewer.knows(self.play[character]) else None

    def name(self, character: str | None) -> Name:
        known = self.known(character)
        return known.name if known else WORDS["someone" if character else "the_gm"]

    def choices(self, hand: Hand, asked: str | None = None) -> Choices:
        side, room = self.table.side_of(hand.character), rights.main_has_room(hand)
        apocrypha = bool(hand.drawn and is_apocrypha(hand.drawn))
        due = asked or (side.skill if side and not side.played and not hand.drawn else None)
        able = derived.ability(self.play[hand.character], self.play.ruleset, due) if due else None
        return Choices(
            draw=not rights.draw_obstacle(self.play, hand),
            to_main=bool(hand.drawn) and room,
            to_reserve=bool(hand.drawn) and not apocrypha and not rights.reserve_obstacle(self.play, hand),
            push=tuple(each for each in hand.main if apocrypha and not room and not is_apocrypha(each)),
            redeem=tuple(rights.redemptions(self.play, hand)),
            spend=tuple(filter(is_apocrypha, hand.main)) if able and able.reserve and hand.reserve else (),
            play=able,
        )

    def hand(self, character: ArcanaCharacter) -> HandView:
        hand, side, own = (
            self.table.hand(character.id),
            self.table.side_of(character.id),
            self.viewer.controls(character),
        )
        held = hand.without(*(side.played.cards if side and side.played else ()))
        return HandView(
            character=summarize(self.play.game, character, self.play.ruleset, self.viewer, {}),
            main=self.cards(held.main, own),
            reserve=self.cards(held.reserve, own),
            drawn=self.cards([hand.drawn], own)[0] if hand.drawn else None,
            drawing=hand.drawn is not None,
            may=self.choices(hand) if own and not character.archived else None,
        )

    def side(self, contest: Contest, role: Role) -> SideView:
        side = contest.sides[role]
        known, played = self.known(side.character), side.played or Commitment()
        own = self.viewer.controls(known) if known else self.viewer.gm
        down = (*played.cards, *side.drawn)
        pairs = rights.redemptions(self.play, self.table.hand(known.id)) if known and own else []
        answers = tuple(gospel for gospel, apocrypha in pairs if apocrypha == side.triggered)
        offered = (
            rights.fitting(self.play, contest, role) if known and rights.may_trigger(self.play, contest, role) else []
        )
        return SideView(
            role=role,
            character=known.id if known else None,
            name=self.name(side.character),
            skill=derived.ability(known, self.play.ruleset, side.skill).name if known and side.skill else None,
            ready=side.ready,
            cards=self.cards(down, True) if own else (None,) * (len(down) + len(side.values)),
            values=side.values if own else (),
            overdrawn=len(played.reserve),
            spend=played.spend if own else None,
            triggered=side.triggered if known else None,
            may_trigger=tuple(offered),
            may_answer=bool(answers),
            answers=answers,
        )

    def suits(self, suits: tuple[str, ...]) -> tuple[Option, ...]:
        playing = self.play.ruleset.playing_card_suits
        return tuple(Option(id=suit, name=WORDS[shown_suit(suit, playing)]) for suit in suits)

    def contest(self, contest: Contest) -> ContestView:
        active, passive = self.side(contest, "active"), self.side(contest, "passive")
        ready = active.ready and passive.ready
        return ContestView(active=active, passive=passive, suits=self.suits(contest.suits), ready=ready)

    def revealed(self, last: Reveal, role: Role) -> RevealedView:
        side = last.active if role == "active" else last.passive
        readable = side.character is None or self.viewer.reads(self.play[side.character])
        self.seen.update(side.apocrypha, (each.card for each in side.values if each.card))
        return RevealedView(
            name=self.name(side.character),
            skill=side.skill and derived.in_field(side.skill, side.field),
            values=tuple(ValueView(card=v.card, value=v.value if readable else None, fate=v.fate) for v in side.values),
            apocrypha=side.apocrypha,
            won=last.winner == role,
        )

    def reveal(self, last: Reveal) -> RevealView:
        active, passive = self.revealed(last, "active"), self.revealed(last, "passive")
        return RevealView(active=active, passive=passive, winner=last.winner, why=WORDS[f"why_{last.reason}"])

    def setup(self) -> Setup:
        ruleset = self.play.ruleset
        cast = [each for each in self.play.characters.values() if not each.archived]
        groups = {
            trait.name: [Option(id=key, name=skill.name) for key, skill in ruleset.skills.items() if skill.trait == of]
            for of, trait in ruleset.traits.items()
        }
        for each in cast:
            for row in each.sheet.fields:
                able = derived.ability(each, ruleset, str(row.id))
                name = phrase(WORDS["at_level"], skill=able.name, level=able.level)
                groups.setdefault(each.name, []).append(Option(id=able.id, name=name))
        return Setup(
            characters=tuple(Option(id=each.id, name=each.name) for each in cast),
            skills=tuple(SkillGroup(name=name, skills=tuple(skills)) for name, skills in groups.items() if skills),
            suits=self.suits(SUITS),
            party_is_undealt=any(not self.table.hand(each.id).cards for each in self.play.party),
        )

    def seated(self) -> list[ArcanaCharacter]:
        """The party, and whoever else holds a card or is in the contest."""
        party = self.play.party
        others = (each for each in self.play.characters.values() if each.npc or each.archived)
        playing = [each for each in others if self.table.hand(each.id).cards or self.table.side_of(each.id)]
        return [each for each in (*party, *playing) if self.viewer.knows(each)]


class ArcanaTable(CardTable):
    state_type = Cards
    view_type = TableView

    def show(self, play: ArcanaPlay) -> TableView:
        look, cards = _Look(play), table(play)
        hands = {each.id: look.hand(each) for each in look.seated()}
        contest = look.contest(cards.contest) if cards.contest else None
        last = look.reveal(cards.last) if cards.last else None
        discards = look.discards()
        return TableView(
            # A hidden NPC's hand counts as if it were still in the deck.
            deck=len(cards.deck) + sum(len(hand.cards) for hand in cards.hands if not look.known(hand.character)),
            discard=discards,
            time_unit=cards.time_unit,
            hands=hands,
            contest=contest,
            last=last,
            faces={key: face(key, play.ruleset) for key in DECK if key in look.seen},
            setup=look.setup() if play.by.gm else None,
        )

    def show_answer(self, play: ArcanaPlay, character_id: str, called: CalledTest) -> TableView:
        look = _Look(play)
        choices = look.choices(look.table.hand(character_id), called.skill)
        hand = look.hand(play[character_id]).model_copy(update={"may": choices})
        return self.show(play).model_copy(update={"hands": {character_id: hand}})

    def in_play(self, state: Cards) -> Frozen | None:
        return state.contest or state.last

    def holds_cards(self, play: ArcanaPlay, character_id: str) -> bool:
        return bool(table(play).hand(character_id).cards)

    def in_contest(self, play: ArcanaPlay, character_id: str) -> bool:
        return table(play).side_of(character_id) is not None

    def calls(self, play: ArcanaPlay) -> list[Call]:
        look, contest = _Look(play), table(play).contest
        sides = look.contest(contest).sides if contest else ()
        return [
            Call(what=WORDS["call_answer" if side.may_answer else "call_play"], who=side.name)
            for side in sides
            if side.character and play.by.controls(play[side.character]) and (side.may_answer or not side.ready)
        ]
