"""Telling what a file is by what is in it, whatever it is called."""

import io
import re
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZipFile

from core.web.bodies import parsed_json
from rules.characters import Character
from rules.core.game import Game
from rules.core.import_export.labels import Labels
from rules.core.import_export.reading import Arrival, Paper, read_in
from rules.core.import_export.writing import write_out
from rules.core.text import COMMON_WORDS, Language, Name, Text, phrase, say
from rules.errors import InvalidError, TooLargeError
from sheets.import_export import archives, ccfolia, decoding, limits, long_texts, own, posts, tables, udonarium
from sheets.import_export.grids import Found

MOST_SKIPPED = 40
JSON_KIND = re.compile(r'(?m)^[\s[{]*"kind": ?"(alpha-table )?character"')
"""JSON with a stray line above it is to be refused as JSON, and not read as `label: value` text."""
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass
class Delivery:
    arrivals: list[Arrival]
    skipped: list[str] = field(default_factory=list)
    warnings: list[Text] = field(default_factory=list)
    """These are about the whole file. Each arrival has its own."""


def _check_json(document: Any) -> None:
    waiting, count = [document], 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            count += len(value)
            limits.check_values(count)
            waiting += value.values() if isinstance(value, dict) else value


class Reader:
    def __init__(self, game: Game, ruleset: Any, language: Language) -> None:
        self.game, self.ruleset, self.language, self.labels = game, ruleset, language, Labels(game, ruleset)

    def file(self, content: bytes, encoding: str | None = None) -> Delivery:
        if content.startswith(OLD_OFFICE):
            raise InvalidError("old_workbook", field="file")
        if not content.startswith(b"PK\x03\x04"):
            decoded = decoding.decoded(content, self.labels, encoding)
            delivery = self.text(decoded.text)
            if decoded.warning:
                delivery.warnings.append(decoded.warning)
            return delivery
        with archives.opened(io.BytesIO(content), limits.MOST_UNPACKED_MEGABYTES) as archive:
            names = archive.namelist()
            if "campaign.json" in names:
                raise InvalidError("whole_campaign", field="file")
            if "xl/workbook.xml" in names:
                return self._delivery(tables.read_xlsx(io.BytesIO(content), self.labels))
            return self._udonarium(archive, encoding)

    def text(self, text: str) -> Delivery:
        # A paste from a chat often comes in a code fence.
        text = re.sub(r"(?s)\A\s*```\w*\n(.*)```\s*\Z", r"\n\1", text)
        start = text.lstrip()
        if not start:
            raise InvalidError("empty_file", field="file")
        if start.startswith("{") or re.match(r"\[\s*\{", start) or JSON_KIND.search(start[:500]):
            return self._json(start)
        if start.startswith("<"):
            return self._delivery(Found(udonarium.read(start, self.labels, self.language)))
        limits.check_text(len(text))
        (in_cells, separator), in_lines = tables.best_grid(text, self.labels), posts.score(text, self.labels)
        if max(in_cells, in_lines) < 2:
            raise InvalidError("no_labels", field="file", game=self.game.name)
        found = tables.read_csv(text, separator, self.labels) if in_cells >= in_lines else posts.read(text, self.labels)
        return self._delivery(found)

    def summary(self, character: Character) -> str:
        written = write_out(self.game, self.ruleset, character, "", self.language)
        main = [(written.labels[key], written.values[key]) for key, slot in self.labels.slots.items() if slot.expected]
        others = [pair for pair in written.plain(brief=True) if pair not in main and pair[1]]
        return " · ".join(f"{label} {value}" for label, value in main + others)

    def _json(self, text: str) -> Delivery:
        listed = parsed_json(f'{{"all": {text if text[0] == "[" else f"[{text}]"}}}', limits.DEEPEST)["all"]
        _check_json(listed)
        kinds = {str(each.get("kind")) if isinstance(each, dict) else "" for each in listed}
        self._check_count(len(listed))
        if kinds == {own.KIND}:
            return Delivery([own.read(each, self.game) for each in listed])
        if kinds == {"character"}:
            return self._delivery(Found([ccfolia.read(each, self.labels, self.language) for each in listed]))
        raise InvalidError("unknown_file", field="file")

    def _udonarium(self, archive: ZipFile, encoding: str | None) -> Delivery:
        files = {name: PurePosixPath(name) for name in archive.namelist() if "__MACOSX" not in name}
        images = {path.stem: name for name, path in files.items() if path.suffix.lower() != ".xml"}

        @cache
        def image(stem: str) -> bytes | None:
            return archive.read(images[stem]) if stem in images else None

        saves, size = [], 0
        warnings = []
        for name in sorted(name for name, path in files.items() if path.suffix.lower() == ".xml"):
            # A room's save also holds its chat, which can be long.
            content = archive.read(name)
            if b"<character" in content or b"<\0c\0h\0a\0r\0a\0" in content:
                size += len(content)
                if size > limits.MOST_XML_MEGABYTES * 2**20:
                    raise TooLargeError("unpacks_too_large", field="file", most=f"{limits.MOST_XML_MEGABYTES} MB")
                decoded = decoding.decoded(content, self.labels, encoding)
                saves.append(decoded.text)
                if decoded.warning:
                    warnings.append(decoded.warning)
        limits.check_values(sum(map(udonarium.count_elements, saves)))
        papers = [paper for text in sorted(saves) for paper in udonarium.read(text, self.labels, self.language, image)]
        return replace(self._delivery(Found(papers)), warnings=warnings)

    def _check_count(self, count: int) -> None:
        if not count:
            raise InvalidError("no_characters", field="file")
        limits.check_characters(count)

    def _is_our_palette(self, palettes: set[str], character: Character) -> bool:
        languages: tuple[Language, ...] = ("hant", "hans", "en")
        ours = (ccfolia.palette(write_out(self.game, self.ruleset, character, "", each)) for each in languages)
        return any(each in palettes for each in ours)

    def _arrival(self, paper: Paper) -> Arrival:
        """A palette that we would write ourselves says nothing new, so it need not be kept."""
        paper = replace(paper, cells=long_texts.rejoined(paper.cells))
        label = ccfolia.palette_cell("", self.language).label
        palettes = {cell.text.strip() for cell in paper.cells if cell.label == label}
        others = replace(paper, cells=[cell for cell in paper.cells if cell.label != label])
        arrival = read_in(self.game, self.ruleset, self.labels, others)
        if palettes <= {""} or self._is_our_palette(palettes, arrival.character):
            return arrival
        return read_in(self.game, self.ruleset, self.labels, paper)

    def _delivery(self, found: Found) -> Delivery:
        self._check_count(len(found.papers))
        limits.check_values(sum(len(paper.cells) for paper in found.papers))
        skipped: list[Name] = list(found.skipped)
        if len(skipped) > MOST_SKIPPED:
            skipped[MOST_SKIPPED - 1 :] = [phrase(COMMON_WORDS["and_more"], count=len(skipped) - MOST_SKIPPED + 1)]
        return Delivery(
            [self._arrival(paper) for paper in found.papers], [say(text, self.language) for text in skipped]
        )
