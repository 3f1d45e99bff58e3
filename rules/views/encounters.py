"""An encounter as one viewer may see it."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Literal, TypeVar

from pydantic import Field

from rules.board import targeting
from rules.board.board_state import board_state_of
from rules.board.cells import Cell
from rules.core.base import View
from rules.core.play import Play
from rules.core.text import Name, Text
from rules.dice.odds import Odds
from rules.tracker import order, visibility
from rules.tracker.commands.places import may_swap
from rules.tracker.hooks import Tag
from rules.tracker.state import RUNNING, Combatant, Phase, Tally
from rules.views.characters import CharacterSummary, glance, glance_audience, glance_reads

AnyCombatant = TypeVar("AnyCombatant", bound=Combatant)
NO_TALLY = Tally()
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
        return self.phase in RUNNING

    def in_brief(self) -> "EncounterView":
        """Without those who are only standing by, so that what is drawn from it outlasts a change to them."""
        kept = tuple(each for each in self.combatants if each.active or each.due)
        return self.model_copy(update={"combatants": kept}) if self.running else self

    def own_part(self) -> "EncounterView":
        """Only the viewer's own combatants, so that what is drawn from it outlasts everyone else's turns."""
        kept = tuple(each for each in self.combatants if each.character.mine)
        waiting = {} if self.current in kept else {"active": None, "due": None, "to_declare": ()}
        return self.model_copy(update={"combatants": kept, **waiting}) if self.running else self

    @property
    def current(self) -> CombatantView | None:
        """Whom the table is waiting for, as far as the viewer can tell."""
        return next((each for each in self.combatants if each.active or each.due), None)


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
        health=play.game.health(character, play.ruleset).name,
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
    """An encounter as far as one viewer can see it. It says what each view would read, without building the view."""

    def __init__(self, play: Play) -> None:
        self.play, self.fight, self.viewer, self.tracker = play, play.fight, play.by, order.tracker(play)
        self.visible: list[Combatant] = order.seen(play)
        self.ground = board_state_of(play)
        self.names = {each.character: play[each.character].name for each in self.visible}
        awaited = self.tracker.to_declare(play) if self.fight.phase == "stance" else []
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
        if self.fight.phase not in ("preparation", "stance") or not self.viewer.controls(play[each.character]):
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

    def row(self, each: Combatant) -> CombatantView:
        play, fight = self.play, self.fight
        character, active = play[each.character], fight.active == each.character
        readable, delayed = self.viewer.reads(character), self._is_delayed(each)
        secrecy = self._secrecy(each)
        return CombatantView(
            character=glance(play.game, character, play.ruleset, self.viewer, self.names),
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
            tags=tuple(self.tracker.tags(play, character)) if fight.running else (),
            may_swap_with=self._swaps(each),
            tally=each.tally if readable and fight.phase in ("wrap_up", "closed") else None,
        )

    def _entry_reads(self, each: Combatant) -> bytes:
        """A tally changes with every blow, and is shown only when the fight is over."""
        return (each.but(tally=NO_TALLY) if self.fight.running else each).fingerprint

    def row_reads(self, each: Combatant) -> Hashable:
        """What a row reads for everyone who sees these combatants. `row_audience` has the rest."""
        fight, key = self.fight, each.character
        return (
            fight.id,
            fight.phase,
            fight.secret and self._secrecy(each),
            self._entry_reads(each),
            glance_reads(self.play[key], self.names),
            key == fight.active,
            key in fight.resuming,
            self.ground and self._is_unseen(key),
            *((self._standing.get(other), self._is_unseen(other)) for other in self.tracker.company(self.play, key)),
        )

    def row_audience(self, each: Combatant) -> Hashable:
        return glance_audience(self.play[each.character], self.viewer), self.due == each.character, self._swaps(each)

    def view(self, rows: Iterable[CombatantView]) -> EncounterView:
        """With the rows given, which need not be all."""
        fight, words = self.fight, self.play.game.words
        return EncounterView(
            id=fight.id,
            name=fight.name,
            scene=fight.scene,
            secret=fight.secret,
            phase=fight.phase,
            phases=tuple(PhaseName(id=phase, name=words[phase]) for phase in self.tracker.phases),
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
            combatants=tuple(rows),
        )

    def progress(self) -> Hashable:
        """How far the fight has got, which is all that its headings read."""
        fight, current = self.fight, self.current
        awaited = current and (self.names[current.character], current.delay)
        return fight.id, fight.name, fight.phase, fight.round, self.active, self.due, awaited

    @property
    def _taking_turns(self) -> bool:
        return self.fight.phase in ("turns", "round_end")

    def plans_reads(self) -> Hashable:
        """For the part of the panel that is about later: a queued stance, or a defence."""
        play, fight = self.play, self.fight
        if not self._taking_turns:
            return self.everything()
        own: list[Hashable]
        if self.viewer.gm:
            own = [key for key in self._standing if play[key].npc]
        else:
            own = [(self._entry_reads(each), play[each.character].fingerprint) for each in self.own]
        return fight.id, fight.phase, fight.round, fight.scene, *own

    def panel_reads(self) -> Hashable:
        """For the part that is about now. A player who is waiting can do nothing there but react or end a delay."""
        fight = self.fight
        acts = self.current is not None and self.viewer.controls(self.play[self.current.character])
        if self.viewer.gm or acts or not self._taking_turns or self.tracker.has_offers(self.play):
            return self.everything()
        states = []
        for each in self.own:
            key, out = each.character, order.is_out(self.play, each)
            states.append((key, self.names[key], out, self._is_delayed(each), key in fight.resuming))
        return fight.id, fight.phase, *states

    def everything(self) -> Hashable:
        characters = b"".join(each.fingerprint for each in self.play.characters.values())
        return self.fight.fingerprint, characters, self.ground and self.ground.key


def show_encounter(play: Play, shared: dict[Hashable, CombatantView] | None = None) -> EncounterView:
    """`shared` holds rows that were made for other viewers, and is given the new ones."""
    sight, made, rows = VisibleEncounter(play), {} if shared is None else shared, []
    for each in sight.visible:
        key = (sight.row_reads(each), sight.row_audience(each))
        if key not in made:
            made[key] = sight.row(each)
        rows.append(made[key])
    return sight.view(rows)
