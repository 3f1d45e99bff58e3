"""A campaign's house rules as a file, and taking such a file into another campaign."""

from typing import Any, Literal

from pydantic import Field, ValidationError

from core.seats import Seat
from core.storage import formats, house_rules
from core.storage.house_rules import Removed, Rules
from core.storage.writes import Write, run_write
from rules.core.base import Frozen, Key
from rules.core.game import Game
from rules.core.house import checks
from rules.errors import InvalidError

LAST_UNCHECKED_FORMAT = 2


class Pack(Frozen):
    kind: Literal["alpha-table house rules"] = "alpha-table house rules"
    format: int = Field(default_factory=formats.current_version, ge=1)
    system: Key
    rules: Rules = Field(description="A JSON merge patch over the game's own ruleset.")
    removed: dict[Key, list[Key]] = Field({}, description="By library, the added entries that were taken out again.")

    @property
    def predates_checks(self) -> bool:
        """Older versions saved rolls and gauges unchecked, and what they exported must still open."""
        return self.format <= LAST_UNCHECKED_FORMAT and "removed" not in self.model_fields_set


def pack_of(seat: Seat) -> Pack:
    rules, removed = house_rules.stored_changes(seat.as_gm().campaign)
    listed = {section: sorted(keys) for section, keys in removed.items()}
    return Pack(system=seat.campaign.system, rules=rules, removed=listed)


def _with_own_entries(game: Game, theirs: Rules, ours: Rules, removed: Removed) -> Rules:
    """Returns the pack's rules, with the entries that this campaign has added and the pack knows nothing of."""
    rules = dict(theirs)
    for section in game.starter_ruleset.libraries():
        shipped = game.starter_ruleset.library(section)
        rules[section] = dict(theirs[section])
        for key, entry in ours[section].items():
            if key not in shipped and key not in removed.get(section, ()):
                rules[section].setdefault(key, entry)
    return rules


def adopt(seat: Seat, document: Any) -> None:
    """Makes the campaign's rules equal the pack's. Only the entries that the campaign added by itself stay."""
    game = seat.as_gm().campaign.game
    try:
        pack = Pack.model_validate(document)
    except ValidationError:
        raise InvalidError("not_a_pack", field="file") from None
    formats.check_game(pack.system, game)
    theirs = game.ruleset(formats.upgraded("house_rules", pack.rules, pack.format))
    removed = {section: set(keys) for section, keys in pack.removed.items()}
    former_keys = {*game.effects.adjustable(game.starter_ruleset), *game.checks.kinds(game.starter_ruleset)}
    former_keys.update(*removed.values())

    def work(current: Write) -> None:
        current.seat.as_gm()
        old = current.snapshot.ruleset
        rules = _with_own_entries(game, theirs.model_dump(mode="json"), old.model_dump(mode="json"), removed)
        new = old.model_validate(rules).following(old)
        checks.check_effects(game, old, new, former_keys)
        if not pack.predates_checks:
            # A roll may name a gauge that the pack's campaign renamed or removed after the roll was saved.
            checks.check_usable(game, old, new, allow_unknown_labels=True)
        house_rules.save(current, new, removed)

    run_write(seat, work)
