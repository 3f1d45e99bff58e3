"""Adds the characters in a file to a campaign. Either all are added, in one step that can be undone, or none is."""

from typing import TYPE_CHECKING, Any

from django.db import transaction
from pydantic import Field

from campaigns import images
from campaigns.models import Image
from campaigns.queries import character_summaries
from core.seats import Seat
from core.storage import commands, quotas
from core.storage.snapshot import Snapshot
from core.storage.writes import Retry, Write, run_write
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
from sheets.import_export import decoding
from sheets.models import Note

if TYPE_CHECKING:
    from sheets.import_export.detecting import ParsedFile

LONGEST_SKIPPED_TEXT = 80


class Imported(View):
    """This reports the characters that an import added, or that a preview would add."""

    characters: list[CharacterSummary]
    warnings: list[str]
    summaries: dict[str, str] = Field(
        description="This lists each character's numbers, skills and gear by its id, to check against the file."
    )


def import_characters(
    seat: Seat,
    content: bytes | str,
    npc: bool = False,
    preview: bool = False,
    retry: Retry | None = None,
    encoding: str | None = None,
) -> Imported:
    """Imports an uploaded file or a pasted text. Only the GM may import NPCs.

    A preview does the whole import and then rolls it back, so that it cannot differ from the real one.
    """
    from sheets.import_export.detecting import Reader  # An idle server does without the readers of all the formats.

    if npc:
        viewer = seat.require_gm().viewer
    else:
        viewer = seat.require_player().viewer
    reader = Reader(seat.campaign.game, seat.snapshot.ruleset, viewer.language)
    if isinstance(content, bytes):
        parsed = reader.file(content, encoding)
    else:
        parsed = reader.text(decoding.tidy(content))
    importer = _Importer(seat, parsed, npc)

    if preview:
        retry = None  # A preview must not use up the key that the real import will be sent with.
    with transaction.atomic():
        character_ids = run_write(seat, importer.save, retry).result["characters"]
        snapshot = Snapshot(seat.campaign)
        characters = list(snapshot.load(character_ids, Character).values())
        cards = character_summaries(snapshot, characters, viewer)
        transaction.set_rollback(preview)
    if preview:
        # The portraits were rolled back too, so a browser could not load them.
        cards = [card.model_copy(update={"portrait": None}) for card in cards]

    return Imported(
        characters=cards,
        warnings=[say(warning, viewer.language) for warning in importer.warnings],
        summaries={character.id: reader.summary(character) for character in characters},
    )


class _Importer:
    """An importer saves the characters of one file.

    Converting portraits is slow, so that is done when the importer is made, before the campaign is locked.
    """

    def __init__(self, seat: Seat, parsed: "ParsedFile", npc: bool) -> None:
        self.seat = seat
        self.npc = npc
        self.arrivals = parsed.arrivals

        self.warnings: list[Name] = list(parsed.warnings)
        if parsed.skipped:
            skipped = [CONTROL_CHARACTERS.sub("", text)[:LONGEST_SKIPPED_TEXT] for text in parsed.skipped]
            self.warnings.append(phrase(COMMON_WORDS["warn_skipped"], texts=skipped))
        for arrival in self.arrivals:
            for warning in arrival.warnings:
                self._warn(arrival, warning)

        # Several characters may share a picture, which is then converted once.
        self.webp_by_original: dict[bytes, bytes] = {}
        self.portraits = [self._convert_portrait(arrival) for arrival in self.arrivals]

    def save(self, locked: Write) -> dict[str, Any]:
        """Creates the characters with their portraits and texts, and returns their ids as the result of the write."""
        character_ids = []

        def create_all(play: Play) -> None:
            for arrival, portrait in zip(self.arrivals, self.portraits, strict=True):
                character_ids.append(self._create_character(play, arrival, portrait).id)

        commands.run_in_write(locked, create_all)
        portraits = [portrait for portrait in self.portraits if portrait]
        quotas.charge(locked.seat.campaign, locked.seat.user, _stored_size(self.arrivals, portraits))
        Image.objects.bulk_create(portraits)
        for character_id, arrival in zip(character_ids, self.arrivals, strict=True):
            _save_texts(character_id, arrival, by_gm=locked.seat.viewer.gm)
        return {"characters": character_ids}

    def _warn(self, arrival: Arrival, warning: Name) -> None:
        self.warnings.append(phrase(COMMON_WORDS["of_character"], character=arrival.character.name, what=warning))

    def _convert_portrait(self, arrival: Arrival) -> Image | None:
        """Returns the portrait as an unsaved image. One that cannot be read is left out, with a warning."""
        original = arrival.portrait
        if not original:
            return None
        if original not in self.webp_by_original:
            try:
                self.webp_by_original[original] = images.keep_or_shrink(original, images.PORTRAIT_SIDE)
            except RuleError:
                self._warn(arrival, COMMON_WORDS["warn_portrait"])
                return None
        return Image(campaign=self.seat.campaign, webp=self.webp_by_original[original])

    def _create_character(self, play: Play, arrival: Arrival, portrait: Image | None) -> Character:
        """Creates one character. A player's imports are their own, and the GM's are NPCs or free to be claimed."""
        source = arrival.character
        if len(source.effects) > MOST_EFFECTS:
            raise RuleError("too_many_effects", most=MOST_EFFECTS)
        effects = tuple(effect.but(id=play.dice.new_id()) for effect in source.effects)
        character = create(
            play,
            source.name,
            source.sheet,
            arrival.exact,
            npc=play.by.gm and (self.npc or source.npc),
            owner=None if play.by.gm else play.by.id,
            effects=effects,
            growth=source.growth,
            colour=source.colour,
            drawing=source.drawing,
            portrait=portrait.id if portrait else None,
            crop=source.crop if portrait else None,
        )
        if play.by.gm:
            # Only the GM may give these, so a player's file does not bring them.
            character = play.put(character.but(token_size=source.token_size, dark_sight=source.dark_sight))
        play.emit("created", character=character)
        return character


def _stored_size(arrivals: list[Arrival], portraits: list[Image]) -> int:
    """Returns how many bytes the texts and portraits will take."""
    size = sum(len(portrait.webp) for portrait in portraits)
    for arrival in arrivals:
        for text in arrival.texts.values():
            size += len(text.encode())
    return size


def _save_texts(character_id: str, arrival: Arrival, by_gm: bool) -> None:
    """Saves a new character's background and notes. Raises InvalidError if one is too long."""
    texts = dict(arrival.texts)
    # A player cannot read the GM's notes, so any that their file holds are added to their own.
    if not by_gm and texts.get("gm_notes"):
        gm_notes = texts.pop("gm_notes")
        if texts.get("notes"):
            texts["notes"] += "\n\n" + gm_notes
        else:
            texts["notes"] = gm_notes

    for kind in notes.KINDS:
        text = texts.get(kind, "")
        if len(text) > LONGEST_PROSE:
            name = arrival.character.name
            raise InvalidError("notes_too_long", field="file", character=name, most=f"{LONGEST_PROSE:,}")
        if text:
            Note.objects.create(character_id=character_id, kind=kind, text=text, version=1)
