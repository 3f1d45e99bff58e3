"""An encounter as one viewer may see it."""

from collections.abc import Hashable

from pydantic import Field

from rules.base import View
from rules.dice.odds import Odds
from rules.play import Play
from rules.shown.characters import Glance, glance
from rules.text import Name, Text
from rules.tracker import order
from rules.tracker.commands.places import may_swap
from rules.tracker.hooks import Tag
from rules.tracker.state import RUNNING, Combatant, Phase, Tally


class Named(View):
    id: str
    name: str


class CombatantView(View):
    character: Glance
    side: str
    initiative: int | None = Field(description="Null before the roll, and where it would give a foe's numbers away.")
    rolled: bool
    hidden: bool
    out: bool
    active: bool
    due: bool
    done: bool
    delayed: bool
    resuming: bool
    may_delay: bool
    zone: str | None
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
    character = play[target.character]
    return TargetOption(
        id=character.id,
        name=character.name,
        ally=target.side == attacker.side,
        out=order.is_out(play, target),
        zone=target.zone,
        health=play.game.health(character, play.ruleset).name,
        chance=odds.chance,
    )


def _swaps(play: Play, each: Combatant, others: list[Combatant]) -> tuple[Named, ...]:
    if play.fight.phase not in ("preparation", "stance") or not play.by.controls(play[each.character]):
        return ()
    allies = (play[other.character] for other in others if may_swap(play, each, other))
    return tuple(Named(id=ally.id, name=ally.name) for ally in allies)


def show_encounter(play: Play, shared: dict[Hashable, CombatantView] | None = None) -> EncounterView:
    """`shared` holds the rows already made for other viewers of the same state. Those who stand alike get the same."""
    rows_made = {} if shared is None else shared
    fight, viewer, tracker = play.fight, play.by, order.tracker(play)
    visible = order.seen(play)
    names = {each.character: play[each.character].name for each in visible}
    awaited = tracker.to_declare(play) if fight.phase == "stance" else []
    # Where a foe stands among the declarations would give its foresight away.
    to_declare = [each for each in awaited if each in names and (viewer.controls(play[each]) or not play[each].npc)]
    due = awaited[0] if awaited and awaited[0] in to_declare else None
    in_turns = fight.phase == "turns"

    def row(each: Combatant) -> CombatantView:
        character, active = play[each.character], fight.active == each.character
        readable, waiting = viewer.reads(character), in_turns and each.delay == "waiting"
        return CombatantView(
            character=glance(play.game, character, play.ruleset, viewer, names),
            side=each.side,
            initiative=each.initiative.total if each.initiative and readable else None,
            rolled=each.initiative is not None,
            hidden=play.known_to(character.id) is not None,
            out=order.is_out(play, each),
            active=active,
            due=due == character.id,
            done=in_turns and each.reached and not active and not waiting,
            delayed=waiting,
            resuming=character.id in fight.resuming,
            may_delay=active and each.delay is None,
            zone=each.zone,
            tags=tuple(tracker.tags(play, character)) if fight.running else (),
            may_swap_with=_swaps(play, each, visible),
            tally=each.tally if readable and fight.phase in ("wrap_up", "closed") else None,
        )

    def shared_row(each: Combatant) -> CombatantView:
        character = play[each.character]
        standing = (character.id, viewer.gm, viewer.reads(character), viewer.controls(character), due, in_sight)
        return rows_made.get(standing) or rows_made.setdefault(standing, row(each))

    in_sight = " ".join(names)
    rows = tuple(map(shared_row, visible))
    opposed = len({each.side for each in rows}) > 1
    return EncounterView(
        id=fight.id,
        name=fight.name,
        scene=fight.scene,
        secret=fight.secret,
        phase=fight.phase,
        phases=tuple(PhaseName(id=phase, name=play.game.words[phase]) for phase in tracker.phases),
        round=fight.round,
        order=tuple(names),
        active=fight.active if fight.active in names else None,
        due=due,
        to_declare=tuple(to_declare),
        delayed=tuple(each.character.id for each in rows if each.delayed),
        zones=fight.zones,
        opposed=opposed,
        decided=fight.running and opposed and len({each.side for each in rows if not each.out}) <= 1,
        combatants=rows,
    )
