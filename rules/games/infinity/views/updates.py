"""This module tells an owner what would change on their sheet if they took an edit to a catalogue entry."""

from collections.abc import Sequence

from rules.core.text import Name, Text, phrase
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Holding, Installed
from rules.games.infinity.shop import installation, ownership
from rules.games.infinity.shop.state import InfinityEntry
from rules.games.infinity.views import facts
from rules.games.infinity.words import WORDS


def _changes_from_and_to(name: Name, before: object, after: object) -> Text:
    """Returns the line for one change. An empty list is shown in the same way as a missing value."""
    return phrase(WORDS["changes_from_and_to"], name=name, before=before or None, after=after or None)


def _slot_name(holding: Holding) -> Text | None:
    return WORDS[holding.slot] if holding.slot else None


def _holding_changes(old: Holding, new: Holding) -> list[Text]:
    """Returns a line for each change to the holding itself, apart from the rows that came with it."""
    lines = []
    if old.name != new.name:
        lines.append(_changes_from_and_to(WORDS["entry"], old.name, new.name))
    if old.level != new.level:
        lines.append(_changes_from_and_to(WORDS["tiers"], old.level, new.level))
    old_grants = facts.of_grants(old)
    new_grants = facts.of_grants(new)
    if old_grants != new_grants:
        lines.append(_changes_from_and_to(WORDS["grants"], old_grants, new_grants))
    if old.kind != new.kind:
        lines.append(_changes_from_and_to(WORDS["kind"], WORDS[old.kind], WORDS[new.kind]))
    if old.slot != new.slot:
        lines.append(_changes_from_and_to(WORDS["slot"], _slot_name(old), _slot_name(new)))

    changed_in_another_way = old != new and not lines
    if old.text != new.text or changed_in_another_way:
        lines.append(phrase(WORDS["changes_in_detail"], name=new.name))
    return lines


def _row_change(old: Installed | None, new: Installed, ruleset: InfinityRuleset) -> Text:
    """Returns the line for a power, weapon, armour or energy pool that is gained or changed."""
    new_facts = facts.of_row(new, ruleset)
    if old is None:
        return phrase(WORDS["changes_by_gaining"], name=new.name, facts=new_facts or WORDS["text_only"])
    old_facts = facts.of_row(old, ruleset)
    if old.name != new.name:
        return _changes_from_and_to(old.name, old_facts, [new.name, *new_facts])
    if old_facts != new_facts:
        return _changes_from_and_to(old.name, old_facts, new_facts)
    return phrase(WORDS["changes_in_detail"], name=new.name)


def _list_changes(old_rows: Sequence[Installed], new_rows: Sequence[Installed], ruleset: InfinityRuleset) -> list[Text]:
    """Returns a line for each row that one list of the sheet gains, changes or loses."""
    lines = []
    unmatched = {row.id: row for row in old_rows}
    for new_row in new_rows:
        old_row = unmatched.pop(new_row.id, None)
        if old_row != new_row:
            lines.append(_row_change(old_row, new_row, ruleset))
    for lost_row in unmatched.values():
        lines.append(phrase(WORDS["changes_by_losing"], name=lost_row.name))
    return lines


def changes(sheet: InfinitySheet, entry: InfinityEntry, holding: Holding, ruleset: InfinityRuleset) -> tuple[Text, ...]:
    """Returns a line for each thing that would change. There is none if the edit does not touch what is owned."""
    updated_sheet = installation.preview_edition(sheet, entry, holding)
    updated_holding = next(row for row in updated_sheet.holdings if row.id == holding.id)
    lines = _holding_changes(holding, updated_holding)
    for list_name in ownership.INSTALLED_LISTS:
        lines += _list_changes(getattr(sheet, list_name), getattr(updated_sheet, list_name), ruleset)
    return tuple(lines)
