"""An encounter as one viewer may see it."""

from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeVar

from pydantic import Field

from rules.board import targeting
from rules.board.board_state import board_state_of
from rules.board.cells import Cell
from rules.core.base import View
from rules.core.game import Game
from rules.core.parts.fight_display import Tag
from rules.core.play import Play
from rules.core.text import Name, Text
from rules.dice.odds import Odds
from rules.tracker import order, visibility
from rules.tracker.commands.places import may_swap
from rules.tracker.state import NOT_RUNNING, Combatant, Phase, Tally
from rules.views.characters import CharacterSummary, glance

AnyCombatant = TypeVar("AnyCombatant", bound=Combatant)
Secrecy = Literal["hidden", "unseen", "will_appear"]


class Named(View):
    id: str
    name: str


class CombatantView(View):
    character: CharacterSummary
    side: str
    initiative: int | None = Field(description="Null before the roll, and where it would give a foe's numbers away.")
    rolled: bool
    hidden: bool = Field(description="While the encounter is secret, this and the next two say how it will begin.")
    unseen: bool = Field(False, description="Fog keeps it from the players until one of them sees it.")
    will_appear: bool = Field(False, description="It is an NPC that the players get when the encounter is shown.")
    out: bool
    active: bool
    due: bool
    done: bool
    delayed: bool
    resuming: bool
    may_delay: bool
    zone: str | None
    out_of_sight: bool = Field(False, description="There is a board, and the party does not see its token.")
    tags: tuple[Tag, ...]
    may_swap_with: tuple[Named, ...]
    tally: Tally | None = Field(description="From wrap-up on.")


class CombatantStatus(NamedTuple):
    """All that a `CombatantView` says besides the character's summary. It is much cheaper to make."""

    side: str
    initiative: int | None
    rolled: bool
    hidden: bool
    unseen: bool
    will_appear: bool
    out: bool
    active: bool
    due: bool
    done: bool
    delayed: bool
    resuming: bool
    may_delay: bool
    zone: str | None
    out_of_sight: bool
    tags: tuple[Tag, ...]
    may_swap_with: tuple[Named, ...]
    tally: Tally | None


class BriefCharacter(Named):
    mine: bool


class BriefCombatant(View):
    """A combatant without its health or its effects, for the parts of a page that do not show those."""

    character: BriefCharacter
    active: bool
    out: bool
    delayed: bool
    resuming: bool
    may_delay: bool


class TargetOption(View):
    id: str
    name: str
    ally: bool
    out: bool
    zone: str | None
    health: Name
    chance: float | None
    cell: Cell | None = None
    metres: float | None = Field(None, description="On a board.")
    notes: tuple[Name, ...] = ()

    @property
    def threat(self) -> bool:
        """Anyone else is attacked only on purpose, so is never one tap away."""
        return not (self.ally or self.out)


class PhaseName(View):
    id: Phase
    name: Text


class EncounterView(View):
    id: str
    name: str
    scene: str
    secret: bool
    phase: Phase
    phases: tuple[PhaseName, ...]
    round: int
    order: tuple[str, ...]
    active: str | None
    due: str | None
    to_declare: tuple[str, ...]
    delayed: tuple[str, ...]
    zones: tuple[str, ...]
    has_board: bool = False
    opposed: bool = Field(description="More than one side is in it.")
    decided: bool = Field(description="It is running, and of its sides no more than one is standing.")
    combatants: tuple[CombatantView, ...]

    @property
    def running(self) -> bool:
        return self.phase not in NOT_RUNNING

    @property
    def current(self) -> CombatantView | None:
        """Whom the table is waiting for, as far as the viewer can tell."""
        return next((each for each in self.combatants if each.active or each.due), None)


class Progress(View):
    """How far a fight has got. Unlike an `EncounterView`, it stays the same when a blow is struck."""

    id: str
    name: str
    scene: str
    phase: Phase
    phases: tuple[PhaseName, ...]
    round: int
    running: bool
    zones: tuple[str, ...]
    has_board: bool
    opposed: bool
    decided: bool
    active: str | None = None
    due: str | None = None
    current: BriefCombatant | None = None
    combatants: tuple[BriefCombatant, ...] = ()


@cache
def _phase_names(game: Game, phases: tuple[Phase, ...]) -> tuple[PhaseName, ...]:
    return tuple(PhaseName(id=phase, name=game.words[phase]) for phase in phases)


def target_option(play: Play, attacker: Combatant, target: Combatant, odds: Odds) -> TargetOption:
    return target_at(play, attacker, target, odds.chance)


def target_at(play: Play, attacker: Combatant, target: Combatant, chance: float | None) -> TargetOption:
    character, aim = play[target.character], targeting.aim(play, attacker.character, target.character)
    return TargetOption(
        id=character.id,
        name=character.name,
        ally=target.side == attacker.side,
        out=order.is_out(play, target),
        zone=target.zone,
        health=play.game.sheet.health(character, play.ruleset).name,
        chance=chance,
        cell=aim.cell if aim else None,
        metres=aim.metres if aim and aim.cell else None,
        notes=aim.notes if aim else (),
    )


def nearest_first(play: Play, attacker: Combatant, others: list[AnyCombatant]) -> list[AnyCombatant]:
    """On a board: foes before allies, those in sight first, and none whom the viewer cannot see."""
    ranked = []
    for other in others:
        aim = targeting.aim(play, attacker.character, other.character)
        if aim is None:
            return others
        if aim.cell or play.by.gm:
            ranked.append(((other.side == attacker.side, order.is_out(play, other), not aim.clear, aim.metres), other))
    return [other for _, other in sorted(ranked, key=lambda pair: pair[0])]


class VisibleEncounter:
    """An encounter as far as one viewer can see it."""

    def __init__(self, play: Play) -> None:
        self.play, self.fight, self.viewer, self.tracker = play, play.fight, play.by, order.tracker(play)
        self.visible: list[Combatant] = order.seen(play)
        self.ground = board_state_of(play)
        self.names = {each.character: play[each.character].name for each in self.visible}
        awaited = self.tracker.to_declare(play) if self.fight.declaring else []
        # Where a foe stands among the declarations would give its foresight away.
        self.to_declare = [
            key for key in awaited if key in self.names and (self.viewer.controls(play[key]) or not play[key].npc)
        ]
        self.due = awaited[0] if awaited and awaited[0] in self.to_declare else None
        self.active = self.fight.active if self.fight.active in self.names else None
        self.current = next((each for each in self.visible if each.character in (self.active, self.due)), None)
        """Whom the table is waiting for, as far as the viewer can tell."""

    @cached_property
    def own(self) -> list[Combatant]:
        return [each for each in self.visible if self.viewer.controls(self.play[each.character])]

    @cached_property
    def _standing(self) -> dict[str, str]:
        """The names of those who can act."""
        standing = [each.character for each in self.visible if not order.is_out(self.play, each)]
        return {key: self.names[key] for key in standing}

    def is_standing(self, character: str) -> bool:
        return character in self._standing

    @property
    def opposed(self) -> bool:
        return len({each.side for each in self.visible}) > 1

    @property
    def decided(self) -> bool:
        standing = {each.side for each in self.visible if each.character in self._standing}
        return self.fight.running and self.opposed and len(standing) <= 1

    def _swaps(self, each: Combatant) -> tuple[Named, ...]:
        play = self.play
        if (self.fight.phase != "preparation" and not self.fight.declaring) or not self.viewer.controls(
            play[each.character]
        ):
            return ()
        allies = (play[other.character] for other in self.visible if may_swap(play, each, other))
        return tuple(Named(id=ally.id, name=ally.name) for ally in allies)

    def _is_unseen(self, character: str) -> bool:
        return self.ground is not None and not self.ground.shows(character)

    def _secrecy(self, combatant: Combatant) -> Secrecy | None:
        """Returns why the players do not get a combatant or, in a secret encounter, what will happen at its start."""
        play, key = self.play, combatant.character
        if combatant.hidden:
            return "hidden"
        if self.fight.secret:
            if not visibility.is_in_view(play, key):
                return "unseen"
            return "will_appear" if play[key].npc else None
        if combatant.unseen:
            return "unseen"
        return None if play.known_to(key) is None else "hidden"

    def _is_delayed(self, each: Combatant) -> bool:
        return self.fight.phase == "turns" and each.delay == "waiting"

    def row(self, combatant: Combatant) -> CombatantView:
        """Returns all that the viewer may know of a combatant."""
        play = self.play
        summary = glance(play.game, play[combatant.character], play.ruleset, self.viewer, self.names)
        return CombatantView(character=summary, **self.status(combatant)._asdict())

    def status(self, each: Combatant) -> CombatantStatus:
        play, fight = self.play, self.fight
        character, active = play[each.character], fight.active == each.character
        readable, delayed = self.viewer.reads(character), self._is_delayed(each)
        secrecy = self._secrecy(each)
        return CombatantStatus(
            side=each.side,
            initiative=each.initiative.total if each.initiative and readable else None,
            rolled=each.initiative is not None,
            hidden=secrecy == "hidden",
            unseen=secrecy == "unseen",
            will_appear=secrecy == "will_appear",
            out=order.is_out(play, each),
            active=active,
            due=self.due == character.id,
            done=fight.phase == "turns" and each.reached and not active and not delayed,
            delayed=delayed,
            resuming=character.id in fight.resuming,
            may_delay=active and each.delay is None,
            zone=None if self.ground else each.zone,
            out_of_sight=self._is_unseen(each.character),
            tags=tuple(self.tracker.display.tags(play, character)) if fight.running else (),
            may_swap_with=self._swaps(each),
            tally=each.tally if readable and fight.phase in ("wrap_up", "closed") else None,
        )

    def view(self) -> EncounterView:
        """Returns all that the viewer may know of the encounter."""
        fight = self.fight
        return EncounterView(
            id=fight.id,
            name=fight.name,
            scene=fight.scene,
            secret=fight.secret,
            phase=fight.phase,
            phases=_phase_names(self.play.game, self.tracker.phases),
            round=fight.round,
            order=tuple(self.names),
            active=self.active,
            due=self.due,
            to_declare=tuple(self.to_declare),
            delayed=tuple(each.character for each in self.visible if self._is_delayed(each)),
            zones=fight.zones,
            has_board=self.ground is not None,
            opposed=self.opposed,
            decided=self.decided,
            combatants=tuple(map(self.row, self.visible)),
        )

    def _brief(self, combatant: Combatant) -> BriefCombatant:
        character = self.play[combatant.character]
        active = self.fight.active == character.id
        return BriefCombatant(
            character=BriefCharacter(id=character.id, name=character.name, mine=self.viewer.controls(character)),
            active=active,
            out=not self.is_standing(character.id),
            delayed=self._is_delayed(combatant),
            resuming=character.id in self.fight.resuming,
            may_delay=active and combatant.delay is None,
        )

    @cached_property
    def outline(self) -> Progress:
        """The fight's progress without anyone in it. It stays the same for a whole round."""
        fight = self.fight
        return Progress(
            id=fight.id,
            name=fight.name,
            scene=fight.scene,
            phase=fight.phase,
            phases=_phase_names(self.play.game, self.tracker.phases),
            round=fight.round,
            running=fight.running,
            zones=fight.zones,
            has_board=self.ground is not None,
            opposed=self.opposed,
            decided=self.decided,
        )

    @cached_property
    def progress(self) -> Progress:
        """The outline, with whomever the table is waiting for."""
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
        return progress.model_copy(update={"combatants": tuple(map(self._brief, self.own))})


def show_encounter(play: Play) -> EncounterView:
    """Returns the encounter of a play as its viewer may see it."""
    return VisibleEncounter(play).view()
