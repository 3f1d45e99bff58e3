"""Plain text, as in a forum post: `label: value`."""

import re
from collections.abc import Iterator

from rules.core.import_export.labels import BACKGROUND, NAME, Labels
from rules.core.import_export.numbers import figure
from rules.core.import_export.reading import Cell, Paper
from rules.core.import_export.rows import BRACKETED
from rules.core.import_export.writing import Written
from rules.core.text import COMMON_WORDS, phrase
from sheets.import_export.grids import Found, check_size
from sheets.import_export.limits import check_values

DECORATION = re.compile(r"\[/?(?:b|i|u|size|color|list|quote|code|\*)(?:=[^\]]{0,20})?\]|\*\*", re.IGNORECASE)
LABEL = re.compile(r"([^\s:：=,，;；、|]{1,40}(?: [A-Za-z&-]{1,20}){0,3})[ \u3000]?[:：=]")
BARE = re.compile(rf"([^\d\s/+\-,，、;；|(（][^\d\s/+,，、;；|]{{0,19}}?)\s*([+-]?\d+(?:[/／]\d+)?(?: ?{BRACKETED})?)")
GAPS = " \t\u3000,，;；、|/"
HEADING = re.compile("屬性|属性|技能|能力值|數值|数值|attribute|skill|stat", re.IGNORECASE)


def write(character: Written) -> str:
    name, background = character.labels[NAME], character.labels[BACKGROUND]
    lines = [
        (name, character.name),
        *((label, f"{current}/{most}") for label, current, most in character.meters()),
        *character.plain(brief=True),
        *[(background, character.background)] * bool(character.background),
    ]
    return "".join(f"{label}{': ' if label.isascii() else '：'}{value}\n" for label, value in lines)


def _bare_pairs(text: str, labels: Labels) -> list[tuple[str, str]]:
    """The pairs in `力量3，敏捷4`, if the text is nothing else."""
    pairs = BARE.findall(text)
    whole = not BARE.sub("", text).strip(GAPS + "。")
    return pairs if whole and any(labels.knows(label) for label, _ in pairs) else []


def _under_heading(label: str, value: str, labels: Labels) -> list[tuple[str, str]]:
    """`屬性：力量3，敏捷4` gives stats. `屬性：力量+2` and `前提：力量3` describe something else."""
    pairs = [] if labels.knows(label) else _bare_pairs(value, labels)
    signed = any(number[0] in "+-" for _, number in pairs)
    if pairs and not signed and (HEADING.search(label) or len(pairs) > 2):
        return [(label, ""), *pairs]
    return [(label, value)]


def _next_label(label: str, before: str, words: str, labels: Labels) -> str | None:
    """The end of `words`, if it is a new label and not a part of the value `before` it."""
    slot = labels.find(label)
    counts = slot.kind in ("number", "gauge") if slot else labels.knows(label)
    parts = words.split(" ")
    endings = [" ".join(parts[start:]) for start in range(len(parts))]
    for ending in (*endings, re.sub(r"^.*[\d)）]", "", words) if counts else ""):
        if labels.knows(ending) and (before or ending != words or counts or not slot):
            return ending
    # A label of another game or edition is told by its place: after a whole value, or after a wide gap.
    unknown, value = parts[-1], before + words.removesuffix(parts[-1])
    if not re.fullmatch(r"[^\W\d][^()（）+]*", unknown) or len(re.findall("[(（]", value)) > len(
        re.findall("[)）]", value)
    ):
        return None
    if value.endswith(("\t", "\u3000", "  ")):
        return unknown
    if counts:
        return unknown if not value.strip(GAPS) or figure(value.strip(GAPS).partition("/")[0]) else None
    is_short = slot is not None and (slot.id == NAME or slot.kind == "choice")
    return unknown if is_short and value.strip(GAPS) and not unknown.isascii() else None


def _pairs(line: str, labels: Labels) -> Iterator[tuple[str, str]]:
    """A line may hold several, as in `體力：17　敏捷：14` or `PHY 17 AGI 14`. Text with no label has an empty one."""
    first = re.match(r"([^:：=]{1,60})[:：=]", line)
    if first is None:
        yield from _bare_pairs(line, labels) or [("", line)]
        return
    label, start, slot = first[1], first.end(), labels.find(first[1])
    for found in LABEL.finditer(line, start) if not slot or slot.id != BACKGROUND else ():
        before = line[max(start, found.start() - 200) : found.start()]
        if following := _next_label(label, before, found[1], labels):
            yield from _under_heading(label, line[start : found.end(1) - len(following)].rstrip(GAPS), labels)
            label, start = following, found.end()
    yield from _under_heading(label, line[start:], labels)


def _lines(text: str, labels: Labels) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        bare = DECORATION.sub("", line).strip().lstrip("-*•・>").strip()
        yield from ((number, label, value) for label, value in _pairs(bare, labels))


def score(text: str, labels: Labels) -> int:
    return len({slot.id for _, label, _ in _lines(text[:100_000], labels) if (slot := labels.find(label))})


def read(text: str, labels: Labels) -> Found:
    """A second name begins the next character, and a background runs on until then or until a number's label."""
    check_size(text.rstrip().count("\n") + 1, 1)
    papers, named = [Paper()], False
    background: list[str] = []
    for count, (number, label, value) in enumerate(_lines(text, labels), 1):
        check_values(count)
        slot = labels.find(label)
        if background and not labels.knows(label):
            background.append(f"{label}:{value}" if label else value)
            continue
        if background:
            papers[-1].cells.append(Cell(BACKGROUND, "\n".join(background)))
            background = []
        if slot and slot.id == NAME:
            papers += [Paper()] * named
            named = True
        if slot and slot.id == BACKGROUND:
            background = [value]
        else:
            papers[-1].cells.append(Cell(label, value, phrase(COMMON_WORDS["line_at"], line=number)))
    papers[-1].cells.append(Cell(BACKGROUND, "\n".join(background)))
    return Found(papers)
