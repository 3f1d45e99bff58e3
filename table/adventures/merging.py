"""Works out what an adventure's house rules add to a campaign's, without changing any that it has."""

import json
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from core.storage import house_rules
from core.storage.house_rules import Rules
from core.storage.snapshot import Snapshot
from rules.core.game import Game
from rules.core.house import checks
from rules.core.ruleset import Entries, Ruleset
from rules.core.text import Name, is_named
from rules.errors import TooLargeError
from table.adventures.arrivals import arrivals_in
from table.adventures.clashes import numbered
from table.adventures.library_entries import FOES, fields_naming_entries, needed_by, waiting_entries, with_entries
from table.adventures.secret_keys import unguessable, without_added_ids

ROOM_FOR_A_NUMBERED_KEY = 34


def _numbered_name(name: Any, number: int) -> Any:
    """Returns the JSON of a name, which may be in several languages, with a number after it."""
    if isinstance(name, dict):
        return {language: numbered(words, number) for language, words in name.items()}
    return numbered(name, number)


def _as_written(entry: dict[str, Any]) -> object:
    """Returns an entry that names other entries by the keys that its author gave them."""
    return json.loads(without_added_ids(json.dumps(entry)))


def _is_same(arriving: dict[str, Any], existing: dict[str, Any]) -> bool:
    """Returns whether two entries say the same. A picture has a new id in each campaign, so any two count as equal."""
    if arriving.get("portrait") and existing.get("portrait"):
        arriving = arriving | {"portrait": existing["portrait"]}
    return _as_written(arriving) == _as_written(existing)


def _as_house_rules(game: Game, patch: Rules, theirs: Ruleset) -> Rules:
    """Returns an adventure's rules without the entries that it adds, which a new campaign keeps secret at first."""
    rules = deepcopy(patch)
    added: Entries = {}
    for section in theirs.libraries():
        library = theirs.library(section)
        new_keys = [key for key in library if key not in game.starter_ruleset.library(section)]
        # Entries that replace all of the game's own are what the players make their characters from.
        replaces_all = game.starter_ruleset.library(section) and len(new_keys) == len(library)
        if section != FOES and not replaces_all:
            added[section] = {key: rules[section].pop(key) for key in new_keys}
    # A changed option or entry of the game's own may name a new entry, and would not work without it.
    public_parts = [content for section, content in rules.items() if section != FOES]
    for section, entries in needed_by(public_parts, added, theirs).items():
        rules[section].update(entries)
    return rules


def _entries_beyond(whole: Ruleset, part: Ruleset) -> Entries:
    """Returns the library entries that one ruleset has and another lacks."""
    entries: Entries = {}
    for section in whole.libraries():
        for key, entry in whole.library(section).items():
            if key not in part.library(section):
                entries.setdefault(section, {})[key] = entry.model_dump(mode="json")
    return entries


class Merger:
    """Compares an adventure's rules with a campaign's. With `take_rules`, the adventure's replace the campaign's."""

    def __init__(self, snapshot: Snapshot, patch: Rules, picture_id: Callable[[str], str], take_rules: bool) -> None:
        if len(json.dumps(patch, ensure_ascii=False).encode()) > house_rules.MOST_KILOBYTES * 1024:
            raise TooLargeError("house_rules_too_large", most=f"{house_rules.MOST_KILOBYTES} KB")
        self.snapshot = snapshot
        self.take_rules = take_rules
        self.patch = deepcopy(patch)
        withheld: Entries | None = self.patch.pop("withheld", None)
        self.ours: Ruleset = snapshot.ruleset
        """These are the campaign's rules with what earlier adventures have yet to share, whose keys are taken too."""
        waiting = waiting_entries(snapshot)
        if waiting:
            self.ours = with_entries(snapshot.ruleset, waiting)
        for foe in self.patch.get(FOES, {}).values():
            if foe and foe.get("portrait"):
                foe["portrait"] = picture_id(foe["portrait"])
        self.theirs: Ruleset = snapshot.ruleset
        """These are the rules that the adventure was written for."""
        if self.patch or not take_rules:
            self.theirs = snapshot.game.ruleset(self._with_switches())
        self.entries: Entries = {}
        """These are the adventure's entries, under the keys that they have in the campaign."""
        self.renamed: list[tuple[Name, Name]] = []
        self.differing: list[Name] = []
        """The campaign keeps its own rules for these sections and entries, though the adventure's differ."""
        self._new_keys: dict[tuple[str, str], str] = {}
        self._followed: list[Any] = []
        self._sections_by_field = fields_naming_entries(self.theirs)
        self.ruleset = self.theirs
        """These are the campaign's rules once all the entries are in."""
        self._taken: Ruleset = self.theirs
        """A new campaign begins with these rules."""
        if not take_rules:
            self._compare()
        elif withheld is None and self.patch:
            self._taken = snapshot.game.ruleset(_as_house_rules(snapshot.game, self._with_switches(), self.theirs))
            self._withhold(_entries_beyond(self.theirs, self._taken))
        elif withheld:
            # A campaign that is run again says which of its entries still wait to be shared. Validating checks them.
            checked = snapshot.game.ruleset(self._with_switches() | {"withheld": withheld})
            self._withhold(self.theirs.withholding(checked.withheld).withheld)
        self._check()

    def _withhold(self, entries: Entries) -> None:
        """Gives the entries that wait in a new campaign their secret keys, which its foes then use too."""
        for section, contents in entries.items():
            for key in contents:
                self._new_keys[section, key] = self._secret_key(section, key)
        self.entries = self._with_new_keys(entries)
        self._taken = self._taken.model_validate(self._with_new_keys(self._taken.model_dump(mode="json")))
        self.ruleset = with_entries(self._taken, self.entries)

    def _secret_key(self, section: str, key: str) -> str:
        """Returns the key for an entry that is new to the campaign. Only one that a sheet can name needs another."""
        if section in self.theirs.named_on_sheets.values():
            return unguessable(key)
        return key

    def _our_key(self, section: str, key: str) -> str:
        """Returns the key as the campaign has it, which may be with the id that an earlier arrival added."""
        ours = self.ours.library(section)
        if key in ours:
            return key
        for our_key in ours:
            if without_added_ids(our_key) == without_added_ids(key):
                return our_key
        return key

    def _with_switches(self) -> Rules:
        """Returns the patch, with those switches of a new campaign that it does not mention."""
        rules = dict(self.patch)
        for section, switches in self.snapshot.game.opening_rules.items():
            rules[section] = switches | (rules.get(section) or {})
        return rules

    def _compare(self) -> None:
        ours = self.ours
        libraries = ours.libraries()
        for section, value in self.theirs:
            if section not in libraries and section not in ours.unlisted and value != getattr(ours, section):
                self.differing.append(self.snapshot.game.words.label(section))
        for section in libraries:
            for key in self.patch.get(section) or {}:
                if key in self.theirs.library(section):
                    self._place(section, key)
        # An entry may name another, so the keys are followed only once all of them are known.
        for entries in self.entries.values():
            for key, entry in entries.items():
                entries[key] = self._with_new_keys(entry)
        self.ruleset = with_entries(ours, self.entries) if self.entries else ours

    def _place(self, section: str, key: str) -> None:
        """Finds the key and the name under which an entry stands in the campaign."""
        entry = self.theirs.library(section)[key]
        ours = self.ours.library(section)
        if section in self.theirs.named_in_chat:
            # Every sheet has these values, and rolls find them by name. A second of one name would be of no use.
            for our_key, our_entry in ours.items():
                if is_named(entry.name, our_entry.name):
                    self._new_keys[section, key] = our_key
                    if entry != our_entry:
                        self.differing.append(entry.name)
                    return

        original = entry.model_dump(mode="json")
        content = original
        new_key = self._our_key(section, key)
        number = 1
        while not self._fits(section, new_key, content, is_first_try=number == 1):
            number += 1
            new_key = self._our_key(section, f"{without_added_ids(key)[:ROOM_FOR_A_NUMBERED_KEY]}-{number}")
            has_namesake = any(our_entry.name == entry.name for our_entry in ours.values())
            if has_namesake:
                content = original | {"name": _numbered_name(original["name"], number)}
        if new_key not in ours:
            new_key = self._secret_key(section, new_key)
        self._new_keys[section, key] = new_key

        if new_key not in ours:
            self.entries.setdefault(section, {})[new_key] = content
            if content["name"] != original["name"]:
                self.renamed.append((entry.name, content["name"]))
        elif self._was_brought(section, new_key):
            # Another adventure brought the same entry. It goes when the last of the two is taken out.
            self.entries.setdefault(section, {})[new_key] = ours[new_key].model_dump(mode="json")

    def _was_brought(self, section: str, key: str) -> bool:
        if key in self.snapshot.ruleset.withheld.get(section, ()):
            return True
        return any(key in arrival.library.get(section, ()) for arrival in arrivals_in(self.snapshot))

    def _fits(self, section: str, key: str, content: dict[str, Any], is_first_try: bool) -> bool:
        """Returns whether the campaign has this very entry under the key, or has room for it there."""
        ours = self.ours.library(section)
        if key in ours:
            return _is_same(content, ours[key].model_dump(mode="json"))
        if not is_first_try and key in self.theirs.library(section):
            return False
        for entry in ours.values():
            name = entry.model_dump(mode="json", include={"name"})["name"]
            if name == content["name"]:
                return False
        return True

    def _check(self) -> None:
        game = self.snapshot.game
        ours = self.ours
        if self.ruleset is not ours:
            former_keys = {*game.effects.adjustable(game.starter_ruleset), *game.checks.kinds(game.starter_ruleset)}
            checks.check_effects(game, ours, self.ruleset, former_keys)
            checks.check_usable(game, ours, self.ruleset, allow_unknown_labels=True)

    def _new_key(self, field: str, key: Any) -> Any:
        if isinstance(key, str):
            for section in self._sections_by_field.get(field, ()):
                if (section, key) in self._new_keys:
                    return self._new_keys[section, key]
        return key

    def _with_new_keys(self, value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {self._new_key(field, key): self._with_new_keys(child, key) for key, child in value.items()}
        if isinstance(value, list | tuple):
            return [self._with_new_keys(child, field) for child in value]
        return self._new_key(field, value)

    def follow(self, content: Any) -> Any:
        """Returns the JSON of a sheet or the like with the campaign's keys, and notes the entries that it needs."""
        if not self._new_keys:
            return content
        followed = self._with_new_keys(content)
        self._followed.append(followed)
        return followed

    def on_arrival(self, ruleset: Ruleset) -> Ruleset:
        """Returns the campaign's rules once the adventure is in, withholding what its foes and its sheets need."""
        if self.take_rules:
            return self._taken.following(ruleset).withholding(self.entries)
        foes = self.entries.get(FOES, {})
        if foes:
            ruleset = with_entries(ruleset, {FOES: foes})
        withheld = needed_by([*self._followed, *foes.values()], self.entries, self.ruleset)
        for section, entries in ruleset.withheld.items():
            withheld.setdefault(section, {}).update(entries)
        return ruleset.withholding(withheld)
