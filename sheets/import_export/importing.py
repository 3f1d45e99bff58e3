"""Bringing characters into a campaign: all of a file in one step that can be undone, or none of it."""

from typing import Any

from django.db import transaction
from pydantic import Field

from campaigns import images
from campaigns.models import Image
from campaigns.queries import glances
from core.seats import Seat
from core.storage import commands, quotas
from core.storage.snapshot import Snapshot
from core.storage.writes import Retry, Write, write
from rules.characters import Character
from rules.core.base import CONTROL_CHARACTERS, LONGEST_PROSE, View
from rules.core.commands.characters import create
from rules.core.effects import MOST_EFFECTS
from rules.core.import_export.reading import Arrival
from rules.core.play import Play
from rules.core.text import COMMON_WORDS, Name, phrase, say
from rules.errors import InvalidError, RuleError
from rules.views.characters import CharacterSummary
from sheets import notes
from sheets.editing import PORTRAIT_SIDE
from sheets.import_export.decoding import tidied
from sheets.import_export.detecting import Delivery, Reader
from sheets.models import Note


class Imported(View):
    characters: list[CharacterSummary]
    warnings: list[str]
    summaries: dict[str, str] = Field(
        description="Each character's numbers, skills and gear, to check against the file."
    )


class _Import:
    def __init__(self, seat: Seat, delivery: Delivery, npc: bool) -> None:
        self.seat, self.npc, self.arrivals = seat, npc, delivery.arrivals
        self.warnings: list[Name] = list(delivery.warnings)
        if delivery.skipped:
            skipped = [CONTROL_CHARACTERS.sub("", each)[:80] for each in delivery.skipped]
            self.warnings.append(phrase(COMMON_WORDS["warn_skipped"], texts=skipped))
        for arrival in self.arrivals:
            self.warn(arrival, *arrival.warnings)
        self.converted: dict[bytes, bytes] = {}
        self.portraits = [self._portrait(each) for each in self.arrivals]

    def warn(self, arrival: Arrival, *warnings: Name) -> None:
        self.warnings += [
            phrase(COMMON_WORDS["of_character"], character=arrival.character.name, what=each) for each in warnings
        ]

    def _portrait(self, arrival: Arrival) -> Image | None:
        if not arrival.portrait:
            return None
        try:
            if arrival.portrait not in self.converted:
                self.converted[arrival.portrait] = images.kept_or_shrunk(arrival.portrait, PORTRAIT_SIDE)
            return Image(campaign=self.seat.campaign, webp=self.converted[arrival.portrait])
        except RuleError:
            self.warn(arrival, COMMON_WORDS["warn_portrait"])
            return None

    def _make(self, play: Play, arrival: Arrival, portrait: Image | None) -> str:
        """The GM's imports are for the players to claim."""
        given, gm = arrival.character, play.by.gm
        if len(given.effects) > MOST_EFFECTS:
            raise RuleError("too_many_effects", most=MOST_EFFECTS)
        fields: dict[str, Any] = {"npc": gm and (self.npc or given.npc), "owner": None if gm else play.by.id}
        fields["effects"] = tuple(each.but(id=play.dice.new_id()) for each in given.effects)
        fields |= {"growth": given.growth, "colour": given.colour, "crop": portrait and given.crop}
        made = create(play, given.name, given.sheet, arrival.exact, portrait=portrait and portrait.id, **fields)
        play.emit("created", character=made)
        return made.id

    def _write_texts(self, current: Write, key: str, arrival: Arrival) -> None:
        texts = dict(arrival.texts)
        if not current.seat.viewer.gm and texts.get("gm_notes"):
            texts["notes"] = "\n\n".join(filter(None, [texts.get("notes"), texts.pop("gm_notes")]))
        for kind in notes.KINDS:
            if len(texts.get(kind, "")) > LONGEST_PROSE:
                raise InvalidError(
                    "notes_too_long", field="file", character=arrival.character.name, most=f"{LONGEST_PROSE:,}"
                )
            if texts.get(kind):
                Note.objects.create(character_id=key, kind=kind, text=texts[kind], version=1)

    def work(self, current: Write) -> dict[str, Any]:
        made: list[str] = []
        pairs = list(zip(self.arrivals, self.portraits, strict=True))
        commands.run_in_write(current, lambda play: made.extend(self._make(play, *pair) for pair in pairs))
        texts = (text for arrival in self.arrivals for text in arrival.texts.values())
        size = sum(len(text.encode()) for text in texts) + sum(len(each.webp) for each in self.portraits if each)
        quotas.charge(current.seat.campaign, current.seat.user, size)
        Image.objects.bulk_create(filter(None, self.portraits))
        for key, arrival in zip(made, self.arrivals, strict=True):
            self._write_texts(current, key, arrival)
        return {"characters": made}


def bring_in(
    seat: Seat,
    content: bytes | str,
    npc: bool = False,
    preview: bool = False,
    retry: Retry | None = None,
    encoding: str | None = None,
) -> Imported:
    """A preview does the whole import and then takes it back, so that it cannot differ from the real one."""
    viewer = (seat.as_gm() if npc else seat.as_player()).viewer
    reader = Reader(seat.campaign.game, seat.snapshot.ruleset, viewer.language)
    delivery = reader.file(content, encoding) if isinstance(content, bytes) else reader.text(tidied(content))
    job = _Import(seat, delivery, npc)
    with transaction.atomic():
        keys, after = write(seat, job.work, None if preview else retry).result["characters"], Snapshot(seat.campaign)
        characters = list(after.load(keys, Character).values())
        made = glances(after, characters, viewer)
        transaction.set_rollback(preview)
    shown = [card.model_copy(update={"portrait": None}) for card in made] if preview else made
    return Imported(
        characters=shown,
        warnings=[say(each, viewer.language) for each in job.warnings],
        summaries={each.id: reader.summary(each) for each in characters},
    )
