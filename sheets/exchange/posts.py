"""Plain text, as in a forum post: `label: value`."""

import re
from collections.abc import Iterator

from rules.exchange.labels import BACKGROUND, NAME, Labels
from rules.exchange.reading import Cell, Paper
from rules.exchange.writing import Written
from rules.text import COMMON_WORDS, phrase
from sheets.exchange.grids import Found, check_size

DECORATION = re.compile(r"\[/?(?:b|i|u|size|color|list|quote|code|\*)(?:=[^\]]{0,20})?\]|\*\*", re.IGNORECASE)
LABEL = re.compile(r"([^\s:：=,，;；、|]{1,40}(?: [A-Za-z&-]{1,20}){0,3})[ \u3000]?[:：=]")
BARE = re.compile(r"([^\d\s/+-]{1,20})[ \t\u3000]*([+-]?\d+(?:/\d+)?)")


def write(character: Written) -> str:
    name, background = character.labels[NAME], character.labels[BACKGROUND]
    lines = [
        (name, character.name),
        *((label, f"{current}/{most}") for label, current, most in character.meters()),
        *character.plain(brief=True),
        *[(background, character.background)] * bool(character.background),
    ]
    return "".join(f"{label}{': ' if label.isascii() else '：'}{value}\n" for label, value in lines)


def _pairs(line: str, labels: Labels) -> Iterator[tuple[str, str]]:
    """A line may hold several, as in `體力：17　敏捷：14` or `PHY 17 AGI 14`. Text with no label has an empty one."""
    first = re.match(r"([^:：=]{1,60})[:：=]", line)
    if first is None:
        bare = BARE.findall(line)
        whole = (
            bare and not BARE.sub("", line).strip(" \t\u3000,，、;；/|") and any(labels.find(each) for each, _ in bare)
        )
        yield from bare if whole else [("", line)]
        return
    label, start, slot = first[1], first.end(), labels.find(first[1])
    for found in LABEL.finditer(line, start) if not slot or slot.id != BACKGROUND else ():
        words = found[1].split(" ")
        known = next((name for n in range(len(words)) if labels.find(name := " ".join(words[n:]))), None)
        if known and found.end(1) - len(known) > start:
            yield label, line[start : found.end(1) - len(known)].rstrip(" \t\u3000,，;；、|/")
            label, start = known, found.end()
    yield label, line[start:]


def _lines(text: str, labels: Labels) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        bare = DECORATION.sub("", line).strip().lstrip("-*•・>").strip()
        yield from ((number, label, value) for label, value in _pairs(bare, labels))


def score(text: str, labels: Labels) -> int:
    return len({slot.id for _, label, _ in _lines(text[:100_000], labels) if (slot := labels.find(label))})


def read(text: str, labels: Labels) -> Found:
    """A second name begins the next character, and a background runs on until then or until a number's label."""
    check_size(text.count("\n"), 1)
    papers, named, running = [Paper()], False, False
    for number, label, value in _lines(text, labels):
        slot, cells = labels.find(label), papers[-1].cells
        if running and slot is None:
            cells[-1] = Cell(cells[-1].label, f"{cells[-1].text}\n{f'{label}:' * bool(label)}{value}")
            continue
        if slot and slot.id == NAME:
            papers += [Paper()] * named
            named = True
        running = bool(slot and slot.id == BACKGROUND)
        papers[-1].cells.append(Cell(label, value, phrase(COMMON_WORDS["line_at"], line=number)))
    return Found(papers)
