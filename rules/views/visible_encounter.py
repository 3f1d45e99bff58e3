"""Works out what one viewer can see of an encounter, and builds its views from that."""

from functools import cache, cached_property
from typing import Literal, NamedTuple

from rules.board import maps
from rules.board.board_state import BoardState
from rules.board.out_of_sight import is_out_of_sight
from rules.board.standing import board_state_of
from rules.core.game import Game
from rules.core.parts.fight_display import Surroundings, Tag
from rules.core.play import Play
from rules.core.remembered import remembered
from rules.tracker import order, visibility
from rules.tracker.commands.places import may_swap
from rules.tracker.state import Combatant, Encounter
from rules.views.characters import summarize
from rules.views.encounters import (
    BriefCharacter,
    BriefCombatant,
    CombatantStatus,
    CombatantView,
    EncounterView,
    Named,
    PhaseName,
    Progress,
)

Secrecy = Literal["hidden", "unseen", "will_appear"]


@cache
def _phase_names(game: Game) -> tuple[PhaseName, ...]:
    """Returns the phases of a game's fights in their order, each with its name."""
    assert game.tracker
    return tuple(PhaseName(id=phase, name=game.words[phase]) for phase in game.tracker.phases)


@remembered
def _outline_of(fight: Encounter, game: Game, has_board: bool, opposed: bool, decided: bool) -> Progress:
    """Returns a fight's progress without anyone in it. Viewers who see the same sides share one result."""
    return Progress(
        id=fight.id,
        name=fight.name,
        scene=fight.scene,
        phase=fight.phase,
        phases=_phase_names(game),
        round=fight.round,
        running=fight.running,
        zones=fight.zones,
        has_board=has_board,
        opposed=opposed,
        decided=decided,
    )


class Seen(NamedTuple):
    """Says which of a fight's combatants one viewer knows of."""

    combatants: list[Combatant]
    """They are in the order of play."""
    names: dict[str, str]
    """These are their names, by character id."""
    standing: dict[str, str]
    """These are the names of those among them who are not out."""
    opposed: bool
    """They are on more than one side."""
    decided: bool
    """They are opposed in a running fight, and at most one of their sides is still standing."""


def _seen_in(play: Play) -> Seen:
    combatants = order.seen(play)
    names = {}
    standing = {}
    sides = set()
    standing_sides = set()
    for combatant in combatants:
        character = play.characters[combatant.character]
        names[character.id] = character.name
        sides.add(combatant.side)
        is_out = order.is_out if play.by.controls(character) else order.seems_out
        if not is_out(play, combatant):
            standing[character.id] = character.name
            standing_sides.add(combatant.side)
    opposed = len(sides) > 1
    decided = opposed and play.fight.running and len(standing_sides) <= 1
    return Seen(combatants, names, standing, opposed, decided)


def _board_to_show(play: Play) -> BoardState | None:
    """Returns the encounter's map. A closed encounter gives players no way to a lasting map that they are not shown."""
    if play.fight.phase == "closed" and not play.by.gm:
        stored = maps.map_in_play(play)
        if stored is None or not maps.is_shown(play, stored):
            return None
    return board_state_of(play)


class VisibleEncounter:
    """An encounter as far as one viewer can see it. The play must not change while this object is in use."""

    def __init__(self, play: Play, seen: Seen | None = None) -> None:
        """`seen` saves working out again whom the viewer knows of."""
        self.play = play
        self.fight = play.fight
        self.viewer = play.by
        self.tracker = order.tracker(play)
        self.board_state = _board_to_show(play)
        self._is_before_turns = self.fight.phase == "preparation" or self.fight.declaring

        self.seen = seen or _seen_in(play)
        self.visible = self.seen.combatants
        self.names = self.seen.names
        self.standing = self.seen.standing
        self._surroundings = Surroundings(self.standing, self.board_state)

        self.active = self.fight.active if self._watches(self.fight.active) else None
        """This is the id of the character whose turn it is, if the viewer can see them."""

        undeclared_ids = self.tracker.to_declare(play) if self.fight.declaring else []
        self.to_declare = [character_id for character_id in undeclared_ids if self._shows_declarer(character_id)]
        """These are the ids of those who must still declare, as far as the viewer may know."""
        self.due: str | None = None
        """This is the id of the character who must declare next, if the viewer may know it."""
        if undeclared_ids and undeclared_ids[0] in self.to_declare:
            self.due = undeclared_ids[0]

        self.current = self._find_awaited()
        """The table is waiting for this combatant to act or to declare, as far as the viewer can tell."""

    def _watches(self, character_id: str | None) -> bool:
        """Returns whether the viewer may know what a character is doing now, and not only that they are here."""
        if character_id is None or character_id not in self.names:
            return False
        if self.board_state is None or self.viewer.gm:
            return True
        return not is_out_of_sight(self.board_state, self.play[character_id])

    def _shows_declarer(self, character_id: str) -> bool:
        """Returns whether the viewer may know when a character declares. For a foe, that gives its foresight away."""
        if character_id not in self.names:
            return False
        character = self.play[character_id]
        return not character.npc or self.viewer.controls(character)

    def _find_awaited(self) -> Combatant | None:
        awaited_ids = (self.active, self.due)
        for combatant in self.visible:
            if combatant.character in awaited_ids:
                return combatant
        return None

    @cached_property
    def own(self) -> list[Combatant]:
        """Returns the visible combatants that the viewer may command."""
        own_ids = self.viewer.controlled_ids(self.play.characters)
        return [combatant for combatant in self.visible if combatant.character in own_ids]

    def is_standing(self, character_id: str) -> bool:
        """Returns whether a character is visible and is not out."""
        return character_id in self.standing

    def _swap_partners(self, combatant: Combatant) -> tuple[Named, ...]:
        """Returns the allies with whom the viewer may have a combatant trade places, before the turns begin."""
        if not self._is_before_turns or not self.viewer.controls(self.play[combatant.character]):
            return ()
        partners = []
        for other in self.visible:
            if may_swap(self.play, combatant, other):
                partners.append(Named(id=other.character, name=self.names[other.character]))
        return tuple(partners)

    def _secrecy(self, combatant: Combatant) -> Secrecy | None:
        """Returns why the players do not know of a combatant, or None if they do.

        In a secret encounter, it says how things will stand once the encounter is shown.
        """
        if combatant.hidden:
            return "hidden"
        character = self.play.characters[combatant.character]
        if self.fight.secret:
            if not visibility.is_in_view(self.play, character.id):
                return "unseen"
            return "will_appear" if character.npc else None
        if combatant.unseen:
            return "unseen"
        # The character may be hidden from the players in the whole campaign.
        return None if character.known_to is None else "hidden"

    def _is_delayed(self, combatant: Combatant) -> bool:
        return combatant.delay == "waiting" and self.fight.phase == "turns" and self._watches(combatant.character)

    def status(self, combatant: Combatant) -> CombatantStatus:
        """Returns what the viewer may know of a combatant's part in the fight."""
        fight = self.fight
        board_state = self.board_state
        character = self.play.characters[combatant.character]
        is_watched = self._watches(character.id)
        is_active = self.active == character.id
        is_delayed = self._is_delayed(combatant)
        secrecy = self._secrecy(combatant)

        # These numbers would give a sheet away.
        initiative = None
        tally = None
        if self.viewer.reads(character):
            if combatant.initiative:
                initiative = combatant.initiative.total
            if fight.phase in ("wrap_up", "closed"):
                tally = combatant.tally

        tags: tuple[Tag, ...] = ()
        if fight.running and is_watched:
            tags = tuple(self.tracker.display.tags(self.play, combatant, self._surroundings))

        return CombatantStatus(
            side=combatant.side,
            initiative=initiative,
            rolled=combatant.initiative is not None,
            hidden=secrecy == "hidden",
            unseen=secrecy == "unseen",
            will_appear=secrecy == "will_appear",
            out=character.id not in self.standing,
            active=is_active,
            due=self.due == character.id,
            done=fight.phase == "turns" and is_watched and combatant.reached and not is_active and not is_delayed,
            delayed=is_delayed,
            resuming=is_watched and character.id in fight.resuming,
            may_delay=is_active and combatant.delay is None,
            # A board takes the place of the zones.
            zone=None if board_state else combatant.zone,
            out_of_sight=board_state is not None and not board_state.shows(character.id),
            tags=tags,
            may_swap_with=self._swap_partners(combatant),
            tally=tally,
        )

    def row(self, combatant: Combatant) -> CombatantView:
        """Returns all that the viewer may know of a combatant."""
        play = self.play
        summary = summarize(play.game, play[combatant.character], play.ruleset, self.viewer, self.names)
        return CombatantView(character=summary, **self.status(combatant)._asdict())

    def view(self) -> EncounterView:
        """Returns all that the viewer may know of the encounter."""
        fight = self.fight
        return EncounterView(
            id=fight.id,
            name=fight.name,
            scene=fight.scene,
            secret=fight.secret,
            phase=fight.phase,
            phases=_phase_names(self.play.game),
            round=fight.round,
            order=tuple(self.names),
            active=self.active,
            due=self.due,
            to_declare=tuple(self.to_declare),
            delayed=tuple(combatant.character for combatant in self.visible if self._is_delayed(combatant)),
            zones=fight.zones,
            has_board=self.board_state is not None,
            map=fight.map,
            opposed=self.seen.opposed,
            decided=self.seen.decided,
            combatants=tuple(self.row(combatant) for combatant in self.visible),
        )

    def _brief(self, combatant: Combatant) -> BriefCombatant:
        character = self.play[combatant.character]
        is_active = self.fight.active == character.id
        return BriefCombatant(
            character=BriefCharacter(id=character.id, name=character.name, mine=self.viewer.controls(character)),
            active=is_active,
            out=character.id not in self.standing,
            delayed=self._is_delayed(combatant),
            resuming=character.id in self.fight.resuming,
            may_delay=is_active and combatant.delay is None,
        )

    @cached_property
    def outline(self) -> Progress:
        """Returns the fight's progress without anyone in it. It stays the same for a whole round."""
        has_board = self.board_state is not None
        return _outline_of(self.fight, self.play.game, has_board, self.seen.opposed, self.seen.decided)

    @cached_property
    def progress(self) -> Progress:
        """Returns the outline, with the combatant that the table is waiting for."""
        if self.current is None:
            return self.outline
        awaited = {"active": self.active, "due": self.due, "current": self._brief(self.current)}
        return self.outline.model_copy(update=awaited)

    def own_progress(self) -> Progress:
        """Returns the outline with a player's own combatants. It stays the same through everyone else's turns."""
        if self.viewer.gm:
            return self.progress
        progress = self.outline
        if self.current is not None and self.viewer.controls(self.play[self.current.character]):
            progress = self.progress
        own_combatants = tuple(self._brief(combatant) for combatant in self.own)
        return progress.model_copy(update={"combatants": own_combatants})


def show_encounter(play: Play) -> EncounterView:
    """Returns the encounter of a play as its viewer may see it."""
    return VisibleEncounter(play).view()
