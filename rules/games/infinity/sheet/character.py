"""A stored character, which is a sheet together with what is happening to it at the table."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from rules.characters import Character, Volume
from rules.core.base import Amount, Count, Frozen, Key, Score, Typed
from rules.core.calls import Called
from rules.core.time.lifetimes import Lasts
from rules.games.infinity.sheet.effects import Boon, InfinityEffect
from rules.games.infinity.sheet.model import InfinitySheet, LedgerLine
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.sheet.traits import Attribute, Save, Skill

GeneLockStage = Annotated[int, Field(ge=1, le=4), Typed]


class InfinityVolume(Volume):
    """Older lines of a character's histories. They are stored apart, so that commands need not load them."""

    ledger: tuple[LedgerLine, ...] = ()


class Care(Frozen):
    """The long-term care that a healer is giving today."""

    patient: Key
    day: int
    successes: int = 0
    done: bool = False
    rested: int = 0
    """The healer has since rested this many minutes. A whole day of rest begins a new day, whatever the clock says."""


class PoolTerms(Frozen):
    """What a check is rolled with, and how many successes it needs."""

    attribute: Attribute | Save = Field(description="This is an attribute, or one of the three saves.")
    skill: Skill | None = None
    modifier: Score = 0
    dc: Count = 1


class CalledPool(PoolTerms, Called):
    """A check that the GM has called for, which waits for the player to roll it."""


class OpenLock(Boon):
    """The gene lock (基因鎖) while it is open, with what its stage grants."""

    stage: GeneLockStage
    rounds: Amount = 0


class InfinityCharacter(Character):
    """A character of this game."""

    volume_type: ClassVar[type[Volume]] = InfinityVolume

    sheet: InfinitySheet
    effects: tuple[InfinityEffect, ...] = ()
    called: CalledPool | None = None
    called_later: tuple[CalledPool, ...] = ()
    care: Care | None = None
    minutes_to_a_save: Amount = 0
    """These minutes of rest have not yet added up to a short rest, which gives a save against a condition."""
    awake: Annotated[bool, Lasts.A_ROUND] = False
    """They have spent willpower to stay conscious for this round."""
    steadied: Annotated[bool, Lasts.A_ROUND] = False
    """They are reeling, but have already passed the Stamina check for their next action."""
    used: tuple[Literal["virtue", "vice"], ...] = ()
    """They have already regained willpower from these."""
    lock: OpenLock | None = None
    lock_stirs: bool = False
    """Danger has offered them a roll to open the gene lock."""

    @property
    def boons(self) -> tuple[Boon, ...]:
        """Everything that grants them something now: their worn holdings, their effects and an open gene lock."""
        if not self.sheet.holdings and not self.lock:
            return self.effects

        # A second copy of a catalogue entry adds nothing. A holding without an entry is told apart by its position.
        holdings: dict[str | int, Holding] = {}
        for position, holding in enumerate(self.sheet.holdings):
            if holding.worn and holding.count:
                holdings.setdefault(holding.entry or position, holding)

        boons: list[Boon] = [*holdings.values(), *self.effects]
        if self.lock:
            boons.append(self.lock)
        return tuple(boons)

    def histories(self) -> dict[str, tuple[Frozen, ...]]:
        """Returns the lists that only ever grow, by name. This game adds the ledger to them."""
        return super().histories() | {"ledger": self.sheet.ledger.lines}

    def with_history(self, name: str, lines: tuple[Any, ...]) -> Self:
        """Returns the character with the lines of one history replaced."""
        if name != "ledger":
            return super().with_history(name, lines)
        ledger = self.sheet.ledger.but(lines=lines)
        return self.but(sheet=self.sheet.but(ledger=ledger))

    def without_temporary_effects(self) -> Self:
        """Returns the character as they are exported, without their effects and with the gene lock closed."""
        return super().without_temporary_effects().but(lock=None)
