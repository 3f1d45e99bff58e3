"""Reads and changes a campaign's house rules.

They are stored as a JSON merge patch over the game's starter rules, so whatever the GM has left alone follows the game.
A ruleset is made of sections. A section that lists things by key, such as the foes, is called a library.
"""

import json
from collections.abc import Callable
from typing import Any

from core.models import Campaign
from core.seats import Seat
from core.storage import quotas
from core.storage.snapshot import CHARACTER_LISTS, Snapshot
from core.storage.writes import Write, run_write
from rules.core.base import difference, merged
from rules.core.events import GM_ONLY, Event, Readers
from rules.core.game import Game
from rules.core.house import checks
from rules.core.ruleset import Ruleset
from rules.core.updates import offers, pruning
from rules.errors import MissingError, TooLargeError

MOST_KILOBYTES = 512

Rules = dict[str, Any]
"""A ruleset as JSON, or a merge patch for one."""

Removed = dict[str, set[str]]
"""The keys of the entries that a campaign has added and then removed, by the name of their library.

They are stored as nulls among the changes, so that a pack can remove them from a campaign that has an older pack.
"""

Edit = Callable[[Rules], Rules]
"""Takes a whole ruleset as JSON, and returns the new one. The same edit can be previewed or saved."""

EntryEdit = Callable[[Any], Any]
"""Takes the JSON of one entry of a library, and returns its new JSON. On both sides, None means that there is none."""


def starter_rules(game: Game) -> Rules:
    """Returns a fresh copy of the game's own rules, which the caller may change."""
    rules: Rules = game.starter_ruleset.model_dump(mode="json")
    return rules


def after_reset(game: Game, rules: Rules) -> Rules:
    """Returns the game's own rules, but with the switches that a new campaign starts with left as they are in `rules`.

    An older campaign has those off, and turning one on would change its characters' numbers.
    """
    reset_rules = starter_rules(game)
    for section, switches in game.opening_rules.items():
        for switch in switches:
            reset_rules[section][switch] = rules[section][switch]
    return reset_rules


def stored_changes(campaign: Campaign) -> tuple[Rules, Removed]:
    """Returns how a campaign's rules differ from the game's, and apart from that what it has added and then removed."""
    starter_ruleset = campaign.game.starter_ruleset
    changes: Rules = json.loads(campaign.house_rules_now)
    removed: Removed = {}
    for section in starter_ruleset.libraries():
        entries = changes.get(section) or {}
        for key, entry in list(entries.items()):
            # A null for one of the game's own entries is a real change, so it stays among the changes.
            if entry is None and key not in starter_ruleset.library(section):
                removed.setdefault(section, set()).add(key)
                del entries[key]
        if section in removed and not entries:
            del changes[section]
    return changes, removed


def edited(game: Game, old_ruleset: Ruleset, edit: Edit) -> Ruleset:
    """Returns the ruleset that an edit would lead to, and saves nothing. Refuses rules that cannot be played by."""
    edited_rules = edit(old_ruleset.model_dump(mode="json"))
    # Sheets and fights may still use what the edit removes, and `following` keeps that known to the new ruleset.
    new_ruleset = old_ruleset.model_validate(edited_rules, context={"replaced": old_ruleset}).following(old_ruleset)
    new_ruleset.check_edit(old_ruleset)
    checks.check_effects(game, old_ruleset, new_ruleset)
    checks.check_usable(game, old_ruleset, new_ruleset)
    return new_ruleset


def change(seat: Seat, edit: Edit) -> None:
    """Changes the house rules as one write. Only the GM may. `edit` gets the rules as they stand under the lock."""

    def work(write: Write) -> None:
        # The sender's role may have changed before the lock was taken.
        write.seat.require_gm()
        save(write, edited(write.snapshot.game, write.snapshot.ruleset, edit), also_removed={})

    run_write(seat.require_gm(), work)


def patching(changes: Rules) -> Edit:
    """Returns the edit that applies a JSON merge patch."""
    return lambda rules: merged(rules, changes)


def patch(seat: Seat, changes: Rules) -> None:
    """Applies a JSON merge patch to the campaign's rules."""
    change(seat, patching(changes))


def editing_entry(section: str, key: str, edit: EntryEdit) -> Edit:
    """Returns the edit that adds, replaces or removes one entry. It raises `MissingError` for an unknown library."""
    return lambda rules: _with_edited_entry(rules, section, key, edit)


def change_entry(seat: Seat, section: str, key: str, edit: EntryEdit) -> None:
    """Adds, replaces or removes one entry of a library. Raises `MissingError` if there is no such library."""
    change(seat, editing_entry(section, key, edit))


def resetting(game: Game, section: str | None = None, key: str | None = None) -> Edit:
    """Returns the edit that goes back to the game's own rules, for one entry, for one section, or for everything."""

    def edit(rules: Rules) -> Rules:
        reset_rules = after_reset(game, rules)
        if section is None:
            return reset_rules
        if section not in reset_rules:
            raise MissingError
        if key is None:
            return rules | {section: reset_rules[section]}
        return _with_edited_entry(rules, section, key, lambda _entry: reset_rules[section].get(key))

    return edit


def save(write: Write, new_ruleset: Ruleset, also_removed: Removed) -> None:
    """Stores rules that have been checked, and tells the table which sections have changed.

    `also_removed` is what a pack says that its author has removed. Raises `TooLargeError` if there is no room.
    """
    old_ruleset = write.snapshot.ruleset
    _check_new_images(write, new_ruleset)
    if new_ruleset.former != old_ruleset.former and pruning.has_old_editions(new_ruleset):
        new_ruleset = _without_unheld_editions(write.snapshot, new_ruleset)
    stored = _stored_text(write, new_ruleset, also_removed)
    if len(stored.encode()) > MOST_KILOBYTES * 1024:
        raise TooLargeError("house_rules_too_large", most=f"{MOST_KILOBYTES} KB")
    offer_events = _offer_events(write, new_ruleset)
    if new_ruleset != old_ruleset:
        quotas.check(write.seat.campaign)
        write.save_house_rules(stored, write.entry.revision)

    changed_sections = []
    for section, value in new_ruleset:
        if value != getattr(old_ruleset, section) and section not in new_ruleset.unlisted:
            changed_sections.append(section)
    write.report([*_change_events(write.snapshot.game, changed_sections), *offer_events])


def restore(write: Write, earlier_rules: Rules, stamp: int) -> None:
    """Puts back earlier house rules with their old stamp, for an undo.

    Sheets and fights may have come to use an entry that was added since. As in any change, the ruleset remembers it.
    """
    snapshot = write.snapshot
    earlier_ruleset = snapshot.game.ruleset(earlier_rules)
    ruleset = earlier_ruleset.following(snapshot.ruleset).withholding(earlier_ruleset.withheld)
    write.save_house_rules(_stored_text(write, ruleset, also_removed={}), stamp)


def _without_unheld_editions(snapshot: Snapshot, ruleset: Ruleset) -> Ruleset:
    """Returns the ruleset without the old editions that nobody holds, even in the archive or the bin."""
    sheets = []
    for list_name in CHARACTER_LISTS:
        sheets += [character.sheet for character in snapshot.collection(list_name)]
    stashes = list(snapshot.collection("stashes"))
    if "stash" in snapshot.singles:
        stashes.append(snapshot.singles["stash"])
    return pruning.without_unheld_editions(snapshot.game, ruleset, sheets, stashes)


def _check_new_images(write: Write, new_ruleset: Ruleset) -> None:
    """Raises `MissingError` if a foe is given a picture that is not one of this campaign's."""
    for image_id in new_ruleset.images() - write.snapshot.ruleset.images():
        if not write.seat.campaign.images.filter(id=image_id, binned=None).exists():
            raise MissingError


def _with_edited_entry(rules: Rules, section: str, key: str, edit: EntryEdit) -> Rules:
    """Returns a copy of the rules with one entry of a library edited."""
    library = rules.get(section)
    if not isinstance(library, dict):
        raise MissingError
    edited_library = library | {key: edit(library.get(key))}
    remaining_entries = {name: entry for name, entry in edited_library.items() if entry is not None}
    return rules | {section: remaining_entries}


def _stored_text(write: Write, ruleset: Ruleset, also_removed: Removed) -> str:
    """Returns the merge patch that stores a ruleset, as it takes over from the campaign's present one."""
    game = write.snapshot.game
    changes = difference(starter_rules(game), ruleset.model_dump(mode="json"))

    # An added foe goes without the defaults of its sheet, which would be most of it.
    for key in ruleset.foes.keys() - game.starter_ruleset.foes.keys():
        changes["foes"][key] = ruleset.foes[key].model_dump(mode="json", exclude_defaults=True)

    # Every entry that the campaign has ever had, and that the new ruleset lacks, is stored as a null.
    _changes, removed_earlier = stored_changes(write.seat.campaign)
    for section in ruleset.libraries():
        keys_ever_held = set(write.snapshot.ruleset.library(section))
        keys_ever_held.update(removed_earlier.get(section, ()))
        keys_ever_held.update(also_removed.get(section, ()))
        for key in sorted(keys_ever_held - ruleset.library(section).keys()):
            changes.setdefault(section, {})[key] = None
    return json.dumps(changes, ensure_ascii=False)


def _offer_events(write: Write, new_ruleset: Ruleset) -> list[Event]:
    """Returns an event for each edit that the new rules offer to a player's character. It is for that player."""
    snapshot = write.snapshot
    if not offers.has_new_editions(snapshot.ruleset, new_ruleset):
        return []
    events = []
    for character in snapshot.everyone():
        if character.owner is None:
            continue
        for update in offers.new_offers(snapshot.game, snapshot.ruleset, new_ruleset, character):
            values = {"character": {"id": character.id, "name": character.name}, "name": update.model_dump()["name"]}
            events.append(Event(code="update_offered", values=values, readers=(character.owner,)))
    return events


def _change_events(game: Game, sections: list[str]) -> list[Event]:
    """Says which sections have changed. The foes are the GM's secret, so a change to them has an event of its own."""
    events = []
    public_sections = [section for section in sections if section != "foes"]
    if public_sections:
        events.append(_change_event(game, public_sections, readers=None))
    if "foes" in sections:
        events.append(_change_event(game, ["foes"], readers=GM_ONLY))
    return events


def _change_event(game: Game, sections: list[str], readers: Readers) -> Event:
    labels = [game.words.label(section).model_dump() for section in sections]
    return Event(code="house_rules_changed", values={"parts": labels}, readers=readers)
