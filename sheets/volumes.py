"""Loads and erases volumes.

A character keeps only the recent lines of each history, such as its growth. Older lines are stored apart in volumes,
so that the character stays small.
"""

from core.models import Campaign, Record
from core.storage import records
from core.storage.snapshot import Snapshot
from rules.characters import Character, Volume
from rules.core import histories


def with_whole_history(snapshot: Snapshot, character: Character) -> Character:
    """Returns the character with every line of its histories on it."""
    volumes = snapshot.load(histories.volume_ids(character), Volume)
    return histories.with_whole_histories(character, volumes)


def forget(campaign: Campaign, old: Character) -> None:
    """Empties the volumes of a character that has been erased or replaced, unless another character needs them."""
    campaign_records = Record.objects.filter(campaign=campaign)
    written_for_it = campaign_records.filter(collection="volumes", state__contains=f'"character":"{old.id}"')
    volume_ids = set(written_for_it.values_list("key", flat=True))
    volume_ids.update(histories.volume_ids(old))

    for volume_id in volume_ids:
        is_needed = campaign_records.filter(kind="character", state__contains=volume_id).exists()
        if not is_needed:
            # The row stays, because entries of the log may still bear its stamp.
            campaign_records.filter(key=volume_id).update(state="", collection=records.VOID)
