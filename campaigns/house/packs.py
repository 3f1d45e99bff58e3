"""A pack is a campaign's house rules as a file. This module writes packs, and takes them into other campaigns."""

from typing import Any, Literal

from pydantic import Field, ValidationError

from core.seats import Seat
from core.storage import formats, house_rules
from core.storage.house_rules import Removed, Rules
from core.storage.writes import Write, run_write
from rules.core.base import Frozen, Key
from rules.core.game import Game
from rules.core.house import checks
from rules.core.ruleset import Ruleset
from rules.errors import InvalidError

LAST_UNCHECKED_FORMAT = 2


class Pack(Frozen):
    """A pack holds the ways in which a campaign's rules differ from those of its game."""

    kind: Literal["alpha-table house rules"] = "alpha-table house rules"
    format: int = Field(default_factory=formats.current_version, ge=1)
    system: Key
    rules: Rules = Field(description="This is a JSON merge patch over the game's own ruleset.")
    removed: dict[Key, list[Key]] = Field(
        {}, description="These are the keys, by library, of the entries that were added and then taken out again."
    )

    @property
    def predates_checks(self) -> bool:
        """Returns whether a version that saved rolls and gauges unchecked wrote this. Such a pack must still open."""
        return self.format <= LAST_UNCHECKED_FORMAT and "removed" not in self.model_fields_set


def pack_of(seat: Seat) -> Pack:
    """Returns the campaign's house rules as a pack. It includes the foes, so only the GM may have it."""
    campaign = seat.require_gm().campaign
    changes, removed = house_rules.stored_changes(campaign)
    removed_keys = {section: sorted(keys) for section, keys in removed.items()}
    _leave_out_pictures(changes)
    # What an adventure has yet to share is not one of the house rules.
    changes.pop("withheld", None)
    # Nor is what an entry used to be, which matters only to this campaign's sheets.
    changes.pop("former", None)
    return Pack(system=campaign.system, rules=changes, removed=removed_keys)


def _leave_out_pictures(changes: Rules) -> None:
    """Takes the ids of the foes' pictures out of a patch. A pack holds no images, so they would lead nowhere."""
    foes = changes.get("foes", {})
    for key, foe in list(foes.items()):
        if foe:
            foe.pop("portrait", None)
        if foe == {}:
            # The picture was all that the campaign had changed.
            del foes[key]


def _keep_pictures(rules: Rules, old: Ruleset) -> None:
    """Gives each foe in the rules the picture that it has in this campaign, whatever the pack says."""
    for key, foe in rules["foes"].items():
        foe["portrait"] = old.foes[key].portrait if key in old.foes else None


def _read_pack(document: Any, game: Game) -> Pack:
    """Returns the pack in a JSON document. Raises an error if it is no pack, or is for another game."""
    try:
        pack = Pack.model_validate(document)
    except ValidationError:
        raise InvalidError("not_a_pack", field="file") from None
    formats.check_game(pack.system, game)
    return pack


def _former_keys(game: Game, removed: Removed) -> set[str]:
    """Returns the keys that a pack's effects may name although its rules no longer have them.

    These are the game's own values and checks, and the entries that the pack's campaign added and took out again.
    """
    keys = set(game.effects.adjustable(game.starter_ruleset))
    keys.update(game.checks.kinds(game.starter_ruleset))
    for removed_keys in removed.values():
        keys.update(removed_keys)
    return keys


def _with_own_entries(game: Game, pack_rules: Rules, campaign_rules: Rules, removed: Removed) -> Rules:
    """Returns the pack's rules, with the entries that this campaign has added and the pack knows nothing of."""
    rules = dict(pack_rules)
    for section in game.starter_ruleset.libraries():
        game_entries = game.starter_ruleset.library(section)
        rules[section] = dict(pack_rules[section])
        for key, entry in campaign_rules[section].items():
            if key not in game_entries and key not in removed.get(section, ()):
                rules[section].setdefault(key, entry)
    return rules


def _removed_by(pack: Pack) -> Removed:
    return {section: set(keys) for section, keys in pack.removed.items()}


def ruleset_after(game: Game, old: Ruleset, document: Any) -> Ruleset:
    """Returns the ruleset that taking in a pack would lead to, and saves nothing."""
    pack = _read_pack(document, game)
    pack_ruleset = game.ruleset(formats.upgraded("house_rules", pack.rules, pack.format))
    removed = _removed_by(pack)
    former_keys = _former_keys(game, removed)

    rules = _with_own_entries(game, pack_ruleset.model_dump(mode="json"), old.model_dump(mode="json"), removed)
    _keep_pictures(rules, old)
    new = old.model_validate(rules).following(old)
    checks.check_effects(game, old, new, former_keys)
    if not pack.predates_checks:
        # A roll may name a gauge that the pack's campaign renamed or removed after the roll was saved.
        checks.check_usable(game, old, new, allow_unknown_labels=True)
    return new


def adopt(seat: Seat, document: Any) -> None:
    """Makes the campaign's rules equal those of a pack. Only the entries that the campaign added by itself stay."""
    game = seat.require_gm().campaign.game
    removed = _removed_by(_read_pack(document, game))

    def save_rules(locked: Write) -> None:
        # The sender's role may have changed while this waited for the lock.
        locked.seat.require_gm()
        house_rules.save(locked, ruleset_after(game, locked.snapshot.ruleset, document), removed)

    run_write(seat, save_rules)
