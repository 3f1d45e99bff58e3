"""Tells a file's format by its content, whatever the file is called, and reads the characters in it.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

import io
import re
from dataclasses import dataclass, field, replace
from zipfile import ZipFile

from core.web.bodies import parsed_json
from core.web.json_size import check_json_size
from rules.characters import Character
from rules.core.game import Game
from rules.core.import_export.cells import RawCharacter
from rules.core.import_export.labels import Labels
from rules.core.import_export.reading import Arrival, read_character
from rules.core.import_export.writing import export_character
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Language, Name, Text, phrase, say
from rules.errors import InvalidError
from sheets.import_export import archives, ccfolia, decoding, limits, long_texts, own, posts, tables, udonarium
from sheets.import_export.grids import FoundCharacters

MOST_SKIPPED = 40
FEWEST_LABELS = 2
# Files of these two kinds start with these bytes. An .xls file, or an .xlsx with a password, is of the first.
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
ZIP_SIGNATURE = b"PK\x03\x04"
CODE_FENCE = re.compile(r"(?s)\A\s*```\w*\n(.*)```\s*\Z")
JSON_KIND = re.compile(r'(?m)^[\s[{]*"kind": ?"(alpha-table )?character"')
SEARCHED_FOR_KIND = 500
PALETTE_LANGUAGES: tuple[Language, ...] = ("hant", "hans", "en")


@dataclass
class ParsedFile:
    """This holds the characters that were read from one file."""

    arrivals: list[Arrival]
    skipped: list[str] = field(default_factory=list)
    """These name what was left out, such as titles and hidden worksheets."""
    warnings: list[Text] = field(default_factory=list)
    """These are about the whole file. Each character has its own warnings too."""


class Reader:
    """A reader reads files for one game under one campaign's house rules. It words its messages in one language.

    It raises InvalidError for a file that it cannot read, and TooLargeError for one that is past a limit.
    """

    def __init__(self, game: Game, ruleset: Ruleset, language: Language) -> None:
        self.game = game
        self.ruleset = ruleset
        self.language = language
        self.labels = Labels(game, ruleset)

    def file(self, content: bytes, encoding: str | None = None) -> ParsedFile:
        """Reads an uploaded file. The encoding of any text in it is detected, unless one is given."""
        if content.startswith(OLD_OFFICE_SIGNATURE):
            raise InvalidError("old_workbook", field="file")
        if content.startswith(ZIP_SIGNATURE):
            with archives.open_zip(io.BytesIO(content), limits.MOST_UNPACKED_MEGABYTES) as archive:
                return self._read_zip(archive, encoding)

        decoded = decoding.decode(content, self.labels, encoding)
        parsed = self.text(decoded.text)
        if decoded.warning:
            parsed.warnings.append(decoded.warning)
        return parsed

    def text(self, text: str) -> ParsedFile:
        """Reads JSON, XML, a table, or lines of `label: value`."""
        # A paste from a chat often comes in a code fence. An empty line takes its place, so line numbers stay right.
        text = CODE_FENCE.sub(r"\n\1", text)
        stripped = text.lstrip()
        if not stripped:
            raise InvalidError("empty_file", field="file")
        if _looks_like_json(stripped):
            return self._read_json(stripped)
        if stripped.startswith("<"):
            characters = udonarium.read(stripped, self.labels, self.language)
            return self._build_characters(FoundCharacters(characters))
        return self._build_characters(self._find_in_table_or_lines(text))

    def summary(self, character: Character) -> str:
        """Returns one line with the main stats and every other value that is set, to check against the file."""
        exported = export_character(self.game, self.ruleset, character, "", self.language)
        main_stats = []
        for slot in self.labels.slots.values():
            if slot.is_main_stat:
                main_stats.append((exported.labels[slot.id], exported.values[slot.id]))
        others = []
        for label, value in exported.brief_list():
            if value and (label, value) not in main_stats:
                others.append((label, value))
        return " · ".join(f"{label} {value}" for label, value in main_stats + others)

    def _read_zip(self, archive: ZipFile, encoding: str | None) -> ParsedFile:
        """Reads an Excel workbook or a Udonarium save, which are both zips."""
        names = archive.namelist()
        if "campaign.json" in names:
            raise InvalidError("whole_campaign", field="file")
        if "xl/workbook.xml" in names:
            return self._build_characters(tables.read_xlsx(archive, self.labels))
        characters, warnings = udonarium.read_zip(archive, self.labels, self.language, encoding)
        parsed = self._build_characters(FoundCharacters(characters))
        parsed.warnings += warnings
        return parsed

    def _find_in_table_or_lines(self, text: str) -> FoundCharacters:
        """Reads the text as a table or as lines of `label: value`, whichever finds more labels."""
        limits.check_text(len(text))
        separator, labels_as_table = tables.best_separator(text, self.labels)
        labels_as_lines = posts.count_labels(text, self.labels)
        if max(labels_as_table, labels_as_lines) < FEWEST_LABELS:
            raise InvalidError("no_labels", field="file", game=self.game.name)
        if labels_as_table >= labels_as_lines:
            return tables.read_csv(text, separator, self.labels)
        return posts.read(text, self.labels)

    def _read_json(self, text: str) -> ParsedFile:
        """Reads one character or a list of them. They must all be our own, or all be CCFOLIA's."""
        if not text.startswith("["):
            text = f"[{text}]"
        # The parser takes only an object, so the list is put inside one.
        documents = parsed_json('{"all": ' + text + "}", limits.DEEPEST)["all"]
        check_json_size(text.encode(), limits.MOST_CELLS, values_per_container=1)
        _check_character_count(len(documents))

        if _all_of_kind(documents, own.KIND):
            return ParsedFile([own.read(document, self.game) for document in documents])
        if _all_of_kind(documents, ccfolia.KIND):
            characters = [ccfolia.read(document, self.labels, self.language) for document in documents]
            return self._build_characters(FoundCharacters(characters))
        raise InvalidError("unknown_file", field="file")

    def _build_characters(self, contents: FoundCharacters) -> ParsedFile:
        """Makes a character from each set of cells that was found."""
        _check_character_count(len(contents.characters))
        limits.check_values(sum(len(raw.cells) for raw in contents.characters))
        arrivals = [self._build_character(raw) for raw in contents.characters]
        skipped = [say(name, self.language) for name in _shorten_skipped(contents.skipped)]
        return ParsedFile(arrivals, skipped)

    def _build_character(self, raw: RawCharacter) -> Arrival:
        """Makes one character. Its chat palette is kept in the notes, unless we would write the same one ourselves."""
        raw = replace(raw, cells=long_texts.rejoin(raw.cells))
        palette_label = ccfolia.palette_label(self.language)
        palettes = set()
        other_cells = []
        for cell in raw.cells:
            if cell.label == palette_label:
                palettes.add(cell.text.strip())
            else:
                other_cells.append(cell)

        arrival = read_character(self.game, self.ruleset, self.labels, replace(raw, cells=other_cells))
        if not any(palettes) or self._includes_our_palette(palettes, arrival.character):
            return arrival
        # Read again with the palette, which has no slot and so goes to the notes.
        return read_character(self.game, self.ruleset, self.labels, raw)

    def _includes_our_palette(self, palettes: set[str], character: Character) -> bool:
        """Tells whether one of the palettes is what an export of the character would have, in any language."""
        for language in PALETTE_LANGUAGES:
            exported = export_character(self.game, self.ruleset, character, "", language)
            if ccfolia.palette(exported) in palettes:
                return True
        return False


def _looks_like_json(text: str) -> bool:
    if text.startswith("{") or re.match(r"\[\s*\{", text):
        return True
    # JSON with a stray line above it must be refused as JSON, and not read as lines of `label: value`.
    return bool(JSON_KIND.search(text[:SEARCHED_FOR_KIND]))


def _all_of_kind(documents: list[object], kind: str) -> bool:
    return all(isinstance(document, dict) and document.get("kind") == kind for document in documents)


def _check_character_count(count: int) -> None:
    if not count:
        raise InvalidError("no_characters", field="file")
    limits.check_characters(count)


def _shorten_skipped(skipped: list[Name]) -> list[Name]:
    """Returns as many of the names as a warning can list. If there are more, the last item counts the others."""
    if len(skipped) <= MOST_SKIPPED:
        return skipped
    named = skipped[: MOST_SKIPPED - 1]
    return [*named, phrase(COMMON_WORDS["and_more"], count=len(skipped) - len(named))]
