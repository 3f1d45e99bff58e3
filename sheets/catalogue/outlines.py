"""Keeps the outlines of whole catalogues in memory. An outline is the little that a search needs of an entry.

A record's stamp changes whenever the record does. Each use compares stamps, and reads only the entries that are new
or have changed.
"""

from collections import OrderedDict
from dataclasses import dataclass, field
from threading import Lock

from core.models import Campaign, Record
from core.storage import records, sql
from rules.core.parts.catalogue import MOST_ENTRIES, Outline
from sheets.catalogue.models import COLLECTION
from sheets.catalogue.shop import catalogue_of

MOST_CACHED = 2 * MOST_ENTRIES
"""The cache holds as many outlines as two full catalogues have."""

RecordVersion = tuple[int, int]
"""This is a record's primary key and its stamp."""


@dataclass(frozen=True)
class _CachedCatalogue:
    """These are one campaign's outlines, as they were last read."""

    versions: list[RecordVersion] = field(default_factory=list)
    """These are in the order that the database gave them, so one comparison tells whether anything has changed."""
    outlines: dict[RecordVersion, Outline] = field(default_factory=dict)
    """The oldest entry comes first."""


_cache: OrderedDict[str, _CachedCatalogue] = OrderedDict()
"""This is keyed by campaign id. The campaign that was used longest ago comes first."""
_cache_lock = Lock()


def _read_outlines(campaign: Campaign, primary_keys: list[int]) -> dict[RecordVersion, Outline]:
    """Reads these entries from the database, a batch at a time, and returns their outlines."""
    outlines = {}
    for start in range(0, len(primary_keys), sql.AT_ONCE):
        batch = primary_keys[start : start + sql.AT_ONCE]
        for record in Record.objects.filter(pk__in=batch, collection=COLLECTION):
            entry = records.decode(campaign.game, record.kind, record.state, record.format)
            outlines[record.pk, record.stamp] = catalogue_of(campaign).outline(entry)
    return outlines


def _refreshed(campaign: Campaign, cached: _CachedCatalogue, versions: list[RecordVersion]) -> _CachedCatalogue:
    """Returns the outlines of these versions. It reads only those that are not cached."""
    outlines = {}
    keys_to_read = []
    for version in versions:
        if version in cached.outlines:
            outlines[version] = cached.outlines[version]
        else:
            primary_key, _stamp = version
            keys_to_read.append(primary_key)
    outlines |= _read_outlines(campaign, keys_to_read)
    return _CachedCatalogue(versions, dict(sorted(outlines.items())))


def _cache_size() -> int:
    # Each campaign counts for one more than it holds, so that empty catalogues cannot pile up.
    return sum(len(cached.versions) + 1 for cached in _cache.values())


def _store(campaign_id: str, cached: _CachedCatalogue) -> None:
    """Caches a campaign's outlines as the latest used, and drops the least recently used until the rest fit."""
    with _cache_lock:
        _cache[campaign_id] = cached
        _cache.move_to_end(campaign_id)
        while _cache_size() > MOST_CACHED:
            _cache.popitem(last=False)


def load_outlines(campaign: Campaign) -> list[Outline]:
    """Returns a new list with the outline of every entry, oldest first. Secrets and proposals are among them."""
    versions = sql.stamps_on(campaign.id, COLLECTION)
    cached = _cache.get(campaign.id, _CachedCatalogue())
    if versions != cached.versions:
        cached = _refreshed(campaign, cached, versions)
    _store(campaign.id, cached)
    return list(cached.outlines.values())
