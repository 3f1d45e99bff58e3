"""What taking an edit of an entry would change on a sheet, in words."""

from rules.core.text import Name, Text, phrase
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import Holding, InfinitySheet, Installed
from rules.games.infinity.shop import installation, ownership
from rules.games.infinity.shop.state import InfinityEntry
from rules.games.infinity.traits import WORDS
from rules.games.infinity.views import facts


def _from_and_to(name: Name, before: object, after: object) -> Text:
    return phrase(WORDS["changes_from_and_to"], name=name, before=before or None, after=after or None)


def _of_holding(old: Holding, new: Holding) -> list[Text]:
    changes = []
    if old.name != new.name:
        changes.append(_from_and_to(WORDS["entry"], old.name, new.name))
    if old.level != new.level:
        changes.append(_from_and_to(WORDS["tiers"], old.level, new.level))
    if facts.of_grants(old) != facts.of_grants(new):
        changes.append(_from_and_to(WORDS["grants"], facts.of_grants(old), facts.of_grants(new)))
    for field in ("kind", "slot"):
        before, after = getattr(old, field), getattr(new, field)
        if before != after:
            changes.append(_from_and_to(WORDS[field], before and WORDS[before], after and WORDS[after]))
    if old.text != new.text or (old != new and not changes):
        changes.append(phrase(WORDS["changes_in_detail"], name=new.name))
    return changes


def _of_row(old: Installed | None, new: Installed, ruleset: InfinityRuleset) -> Text:
    does = facts.of_row(new, ruleset)
    if old is None:
        return phrase(WORDS["changes_by_gaining"], name=new.name, facts=does or WORDS["text_only"])
    did = facts.of_row(old, ruleset)
    if old.name != new.name:
        return _from_and_to(old.name, did, [new.name, *does])
    if did != does:
        return _from_and_to(old.name, did, does)
    return phrase(WORDS["changes_in_detail"], name=new.name)


def changes(sheet: InfinitySheet, ware: InfinityEntry, holding: Holding, ruleset: InfinityRuleset) -> tuple[Text, ...]:
    """Returns a line for each thing that would change. There is none if the edit does not touch what is owned."""
    updated = installation.if_updated(sheet, ware, holding)
    lines = _of_holding(holding, next(row for row in updated.holdings if row.id == holding.id))
    for rows in ownership.INSTALLED:
        before = {row.id: row for row in getattr(sheet, rows)}
        for new in getattr(updated, rows):
            old = before.pop(new.id, None)
            if old != new:
                lines.append(_of_row(old, new, ruleset))
        lines += [phrase(WORDS["changes_by_losing"], name=row.name) for row in before.values()]
    return tuple(lines)
