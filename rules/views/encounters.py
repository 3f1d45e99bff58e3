"""The views of an encounter that templates and the API get. `VisibleEncounter` builds them for one viewer."""

from typing import NamedTuple

from pydantic import Field

from rules.core.base import View
from rules.core.parts.fight_display import Tag
from rules.core.text import Text
from rules.tracker.state import NOT_RUNNING, Phase, Tally
from rules.views.characters import CharacterSummary


class Named(View):
    """A character's id and name."""

    id: str
    name: str


class CombatantView(View):
    """One row of the initiative order."""

    character: CharacterSummary
    side: str
    initiative: int | None = Field(
        description="It is null before the roll, and where it would give a foe's numbers away."
    )
    rolled: bool
    hidden: bool = Field(
        description="The GM keeps it from the players. In a secret encounter, this and the next two fields say "
        "how things will stand once the encounter is shown."
    )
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
    tally: Tally | None = Field(description="It is null until the fight's wrap-up.")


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
    may_swap_with: tuple[Named, ...]
    tally: Tally | None
    tags: tuple[Tag, ...]

    @property
    def fingerprint(self) -> object:
        """This stands for the status in cache keys. Rows share their tags, whose own fingerprints are known already."""
        *other_fields, tags = self
        return other_fields, [tag.fingerprint for tag in tags]


class BriefCharacter(Named):
    """A character's id and name, and whether the viewer may command it."""

    mine: bool


class BriefCombatant(View):
    """A combatant without its health or its effects, for the parts of a page that do not show those."""

    character: BriefCharacter
    active: bool
    out: bool
    delayed: bool
    resuming: bool
    may_delay: bool


class PhaseName(View):
    """A phase of a fight, with its name in each language."""

    id: Phase
    name: Text


class EncounterView(View):
    """All that one viewer may know of an encounter."""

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
    map: str | None = Field(None, description="This is the id of the lasting map that it stands on.")
    opposed: bool = Field(description="More than one side is in the encounter.")
    decided: bool = Field(description="The fight is running, and at most one of its sides is still standing.")
    combatants: tuple[CombatantView, ...]

    @property
    def running(self) -> bool:
        return self.phase not in NOT_RUNNING

    @property
    def current(self) -> CombatantView | None:
        """Returns the combatant that the table is waiting for, as far as the viewer can tell."""
        for combatant in self.combatants:
            if combatant.active or combatant.due:
                return combatant
        return None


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
