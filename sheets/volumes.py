"""The volumes that hold the older lines of characters' histories, as they are stored."""

from core.models import Campaign, Record
from core.storage import records
from core.storage.snapshot import Snapshot
from rules.characters import Character, Volume
from rules.core import histories


def with_whole_history(snapshot: Snapshot, character: Character) -> Character:
    """Returns the character with every line of its histories on it."""
    return histories.with_whole_histories(character, snapshot.load(histories.volume_ids(character), Volume))


def forget(campaign: Campaign, old: Character) -> None:
    """Empties the volumes of a character that has been erased or replaced, unless another character needs them."""
    stored = Record.objects.filter(campaign=campaign)
    written_for_it = stored.filter(collection="volumes", state__contains=f'"character":"{old.id}"')
    for key in {*written_for_it.values_list("key", flat=True), *histories.volume_ids(old)}:
        if not stored.filter(kind="character", state__contains=key).exists():
            # The row stays, because entries of the log may still bear its stamp.
            stored.filter(key=key).update(state="", collection=records.VOID)
