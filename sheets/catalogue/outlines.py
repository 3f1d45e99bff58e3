"""The outlines of whole catalogues, kept in memory. Each use compares stamps, and reads only what has changed."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field
from threading import Lock

from core.models import Campaign, Record
from core.storage import records, sql
from rules.core.parts.catalogue import MOST_ENTRIES, Outline
from sheets.catalogue.models import SHELF
from sheets.catalogue.shop import catalogue_of

Stamped = tuple[int, int]


@dataclass(frozen=True)
class _Known:
    stamps: list[Stamped] = field(default_factory=list)
    by_stamp: dict[Stamped, Outline] = field(default_factory=dict)
    """Oldest first."""


_kept: OrderedDict[str, _Known] = OrderedDict()
_lock = Lock()


def _read(campaign: Campaign, pks: list[int]) -> Iterator[tuple[Stamped, Outline]]:
    for start in range(0, len(pks), sql.AT_ONCE):
        for record in Record.objects.filter(pk__in=pks[start : start + sql.AT_ONCE], collection=SHELF):
            ware = records.decode_once(campaign.game, record.kind, record.state, record.format)
            yield (record.pk, record.stamp), catalogue_of(campaign).outline(ware)


def _keep(campaign_id: str, known: _Known) -> None:
    """The least recently used go, until no more are kept than two full catalogues would be."""
    with _lock:
        _kept[campaign_id] = known
        _kept.move_to_end(campaign_id)
        while sum(len(each.stamps) + 1 for each in _kept.values()) > 2 * MOST_ENTRIES:
            _kept.popitem(last=False)


def outlines(campaign: Campaign) -> list[Outline]:
    stamps, known = sql.stamps_on(campaign.id, SHELF), _kept.get(campaign.id, _Known())
    if stamps != known.stamps:
        found = {each: known.by_stamp[each] for each in stamps if each in known.by_stamp}
        found |= _read(campaign, [pk for pk, stamp in stamps if (pk, stamp) not in found])
        known = _Known(stamps, dict(sorted(found.items())))
    _keep(campaign.id, known)
    return list(known.by_stamp.values())
