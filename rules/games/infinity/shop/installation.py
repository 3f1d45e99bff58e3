"""Puts an entry's tiers on a sheet.

These functions only return a new sheet and save nothing, so an offer can show what they would do.
"""

from collections.abc import Sequence
from itertools import count
from typing import get_args

from rules.core.text import Language, Name, Text, say
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.shop import given_rows
from rules.games.infinity.shop.grants import add_grants, total_grants
from rules.games.infinity.shop.row_installer import NewId, RowInstaller
from rules.games.infinity.shop.state import InfinityEntry


def _join_texts(texts: Sequence[str | Text], language: Language) -> str | Text:
    """Returns the texts as paragraphs in one language. A single text stays as it is, in all its languages."""
    paragraphs = [text for text in texts if text]
    if len(paragraphs) == 1:
        return paragraphs[0]
    return "\n\n".join(say(paragraph, language) for paragraph in paragraphs)


def _grants_of(holding: Holding) -> Grants:
    """Returns the holding's bonuses, without its other fields."""
    fields = {name: getattr(holding, name) for name in Grants.model_fields}
    return Grants().but(**fields)


def _sheet_with_holding(installer: RowInstaller, level: int, text: str | Text, grants: Grants) -> InfinitySheet:
    """Returns the installer's sheet with its holding on it, as `level` tiers of the entry's present edition."""
    entry = installer.entry
    new_holding = installer.holding.but(
        name=entry.name,
        kind=entry.kind,
        level=level,
        rank=entry.tiers[level - 1].rank,
        consumable=entry.consumable,
        slot=entry.slot,
        text=text,
        entry=entry.id,
        edition=entry.edition,
        declined=None,
        given=tuple(installer.records),
        **dict(grants),
    )
    # A holding that is on the sheet already keeps its place. A new one comes last.
    holdings_by_id = {holding.id: holding for holding in installer.sheet.holdings}
    holdings_by_id[new_holding.id] = new_holding
    return installer.sheet.but(holdings=tuple(holdings_by_id.values()))


def with_next_tier(
    sheet: InfinitySheet, entry: InfinityEntry, holding: Holding | None, language: Language, new_id: NewId
) -> InfinitySheet:
    """Returns the sheet after a purchase. `holding` is None for the first tier. Earlier tiers stay as they are."""
    if holding is None:
        holding = Holding(id=new_id(), name=entry.name, text=entry.text, given=())
        level = 1
    else:
        level = holding.level + 1
    tier = entry.tiers[level - 1]

    installer = RowInstaller(sheet, holding, entry, new_id)
    installer.add_tier(tier)
    text = _join_texts([holding.text, tier.text], language)
    grants = add_grants(_grants_of(holding), tier.grants)
    return _sheet_with_holding(installer, level, text, grants)


def with_edition(
    sheet: InfinitySheet, entry: InfinityEntry, holding: Holding, language: Language, new_id: NewId
) -> InfinitySheet:
    """Returns the sheet with the owned tiers as the entry now has them. What is spent or given away stays so."""
    owned_tiers = entry.tiers[: holding.level]
    installer = RowInstaller(sheet, holding, entry, new_id)
    installer.update_to(owned_tiers)

    texts = [entry.text]
    for tier in owned_tiers:
        texts.append(tier.text)
    # A text that was bought in another language has not changed.
    if any(holding.text == _join_texts(texts, any_language) for any_language in get_args(Language)):
        text = holding.text
    else:
        text = _join_texts(texts, language)
    return _sheet_with_holding(installer, len(owned_tiers), text, total_grants(owned_tiers))


def preview_edition(sheet: InfinitySheet, entry: InfinityEntry, holding: Holding) -> InfinitySheet:
    """Returns the sheet as taking the entry's edit would leave it, for comparing with the sheet as it is.

    The holding's bookkeeping, such as its edition, is left as it was. So the two sheets differ only in what a player
    would notice.
    """
    if holding.edition == entry.edition:
        return sheet
    row_numbers = count()

    def placeholder_id() -> str:
        return f"new-{next(row_numbers)}"

    updated_sheet = with_edition(sheet, entry, holding, "en", placeholder_id)
    holdings = list(updated_sheet.holdings)
    for index, updated in enumerate(holdings):
        if updated.id == holding.id:
            holdings[index] = updated.but(
                entry=holding.entry, edition=holding.edition, declined=holding.declined, given=holding.given
            )
    return updated_sheet.but(holdings=tuple(holdings))


def has_pending_edit(sheet: InfinitySheet, entry: InfinityEntry, holding: Holding) -> bool:
    """Returns whether the entry has been edited in something that this holding has. A new price is no such thing."""
    return preview_edition(sheet, entry, holding) != sheet


def missing_gear_for_next_tier(sheet: InfinitySheet, entry: InfinityEntry, holding: Holding) -> Name | None:
    """Returns the name of a weapon or armour that the next tier improves and that has left the sheet, or None."""
    owned_tiers = entry.tiers[: holding.level]
    next_tier = entry.tiers[holding.level]
    for list_name in given_rows.PORTABLE_LISTS:
        records = given_rows.records_of(sheet, holding, owned_tiers, list_name)
        improved_records = given_rows.match_by_name(records, getattr(next_tier, list_name)).partners
        for record in improved_records:
            if record and not record.row:
                return record.name
    return None
