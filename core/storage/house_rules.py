"""House rules are stored as their difference from the game's own, so whatever was left alone follows the game."""

import json
from collections.abc import Callable
from typing import Any

from core.models import Campaign
from core.seats import Seat
from core.storage import quotas
from core.storage.writes import Write, write
from rules.core.base import difference, merged
from rules.core.events import GM_ONLY, Event
from rules.core.game import Game
from rules.core.house import checks
from rules.core.ruleset import Ruleset
from rules.errors import MissingError, TooLargeError

LARGEST = 512 * 1024
Rules = dict[str, Any]
Removed = dict[str, set[str]]
"""By library, the keys of the entries that a campaign added and then took out.

They are stored as nulls among the changes, so that a pack can take them out of a campaign that has an older pack.
"""


def stored_changes(campaign: Campaign) -> tuple[Rules, Removed]:
    """Returns how a campaign's rules differ from the game's, and apart from that what it has added and removed."""
    starter_ruleset = campaign.game.starter_ruleset
    changes: Rules = json.loads(campaign.house_rules_now)
    removed: Removed = {}
    for section in starter_ruleset.libraries():
        entries = changes.get(section) or {}
        for key, entry in list(entries.items()):
            if entry is None and key not in starter_ruleset.library(section):
                removed.setdefault(section, set()).add(key)
                del entries[key]
        if section in removed and not entries:
            del changes[section]
    return changes, removed


def _announce(current: Write, changed: list[str]) -> None:
    events = []
    for readers, parts in ((None, [each for each in changed if each != "foes"]), (GM_ONLY, {"foes"} & {*changed})):
        if names := [current.snapshot.game.words.label(each).model_dump() for each in parts]:
            events.append(Event(code="house_rules_changed", values={"parts": names}, readers=readers))
    current.report(events)


def _stored(current: Write, ruleset: Ruleset, also_removed: Removed) -> str:
    """Returns the text that stores these rules, as they take over from the campaign's present ones."""
    game = current.snapshot.game
    changes = difference(starter(game), ruleset.model_dump(mode="json"))
    # An added foe goes without the defaults of its sheet, which would be most of it.
    for key in ruleset.foes.keys() - game.starter_ruleset.foes.keys():
        changes["foes"][key] = ruleset.foes[key].model_dump(mode="json", exclude_defaults=True)
    _changes, removed = stored_changes(current.seat.campaign)
    for section in ruleset.libraries():
        ever_held = {*current.snapshot.ruleset.library(section), *removed.get(section, ())}
        ever_held.update(also_removed.get(section, ()))
        for key in sorted(ever_held - ruleset.library(section).keys()):
            changes.setdefault(section, {})[key] = None
    return json.dumps(changes, ensure_ascii=False)


def restore(current: Write, earlier: Rules, stamp: int) -> None:
    """For undo. As in any change, what sheets and fights may have come to use since stays known to the ruleset."""
    ruleset = current.snapshot.game.ruleset(earlier).following(current.snapshot.ruleset)
    current.save_house_rules(_stored(current, ruleset, {}), stamp)


def save(current: Write, new: Ruleset, also_removed: Removed) -> None:
    """Stores rules that have been checked, and tells the table which parts have changed."""
    old = current.snapshot.ruleset
    stored = _stored(current, new, also_removed)
    if len(stored.encode()) > LARGEST:
        raise TooLargeError("house_rules_too_large", most=f"{LARGEST // 1024} KB")
    if new != old:
        quotas.check(current.seat.campaign)
        current.save_house_rules(stored, current.entry.revision)
    _announce(current, [name for name, value in new if value != getattr(old, name) and name not in new.unlisted])


def change(seat: Seat, edit: Callable[[Rules], Rules]) -> None:
    """`edit` gets the whole ruleset as it stands under the lock, and returns the one that is to follow it."""

    def work(current: Write) -> None:
        game, old = current.seat.as_gm().campaign.game, current.snapshot.ruleset
        new = old.model_validate(edit(old.model_dump(mode="json"))).following(old)
        checks.check_effects(game, old, new)
        checks.check_usable(game, old, new)
        save(current, new, {})

    write(seat.as_gm(), work)


def starter(game: Game) -> Rules:
    rules: Rules = game.starter_ruleset.model_dump(mode="json")
    return rules


def after_reset(game: Game, rules: Rules) -> Rules:
    """Returns the game's own rules, but with the switches that a new campaign starts with left as they are now.

    An older campaign has those off, and turning one on would change its characters' numbers.
    """
    own = starter(game)
    for section, switches in game.opening_rules.items():
        for switch in switches:
            own[section][switch] = rules[section][switch]
    return own


def patch(seat: Seat, changes: Rules) -> None:
    change(seat, lambda rules: merged(rules, changes))


def _with_entry(rules: Rules, section: str, key: str, entry: Callable[[Any], Any]) -> Rules:
    if not isinstance(rules.get(section), dict):
        raise MissingError
    entries = rules[section] | {key: entry(rules[section].get(key))}
    return rules | {section: {name: value for name, value in entries.items() if value is not None}}


def put(seat: Seat, section: str, key: str, entry: Callable[[Any], Any]) -> None:
    """Replaces one entry of a library with what `entry` makes of it; None takes it out."""
    change(seat, lambda rules: _with_entry(rules, section, key, entry))


def reset(seat: Seat, section: str | None = None, key: str | None = None) -> None:
    """Back to the game's own: one entry, one part, or everything."""

    def edit(rules: Rules) -> Rules:
        own = after_reset(seat.campaign.game, rules)
        if section is None:
            return own
        if section not in own:
            raise MissingError
        if key is None:
            return rules | {section: own[section]}
        return _with_entry(rules, section, key, lambda entry: own[section].get(key))

    change(seat, edit)
