"""Udonarium's saves: XML, alone or in a zip with its images."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from defusedxml import DefusedXmlException, ElementTree
from PIL import Image

from rules.core.import_export.labels import BACKGROUND, NAME, Labels, folded, spellings
from rules.core.import_export.reading import Cell, Paper
from rules.core.import_export.writing import Written
from rules.core.text import COMMON_WORDS, Language, say
from rules.errors import InvalidError
from sheets.import_export import ccfolia, limits
from sheets.import_export.limits import DEEPEST

OF_THE_PIECE = ("name", "size", "altitude", "height")
GROUPS = ("gauges", "sheet", "derived")
OUR_GROUPS = set(spellings(*(COMMON_WORDS[f"group_{group}"] for group in GROUPS)))
LARGEST_IMAGE = 2 * 2**20
"""Udonarium passes over an image of more bytes than this, and says nothing."""


def _data(parent: Element, name: str, text: object = None, **attributes: str) -> Element:
    element = SubElement(parent, "data", {"name": name, **attributes})
    element.text = None if text is None else str(text)
    return element


def _as_png(portrait: bytes) -> bytes:
    """Returns the portrait as a PNG, made smaller if that is needed for Udonarium to load it."""
    picture = Image.open(io.BytesIO(portrait))
    while True:
        output = io.BytesIO()
        picture.save(output, "PNG")
        if output.tell() <= LARGEST_IMAGE:
            return output.getvalue()
        side = max(picture.size) * 4 // 5
        picture.thumbnail((side, side))


def write(character: Written, portrait: bytes | None, language: Language) -> bytes:
    picture = _as_png(portrait) if portrait else b""
    output = io.BytesIO()
    identifier = hashlib.sha256(picture).hexdigest() if portrait else ""
    root = Element("character", {"location.name": "table", "location.x": "0", "location.y": "0", "posZ": "0"})
    top = _data(root, "character")
    _data(_data(top, "image"), "imageIdentifier", identifier, type="image")
    common, detail = _data(top, "common"), _data(top, "detail")
    _data(common, "name", character.name)
    _data(common, "size", 1)
    gauges, sheet, derived = (_data(detail, say(COMMON_WORDS[f"group_{each}"], language)) for each in GROUPS)
    for label, current, most in character.meters():
        _data(gauges, label, most, type="numberResource", currentValue=str(current))
    for group, values in ((sheet, character.plain()), (derived, list(character.derived.items()))):
        for label, value in values:
            _data(group, label, value)
    _data(sheet, character.labels[BACKGROUND], character.background, type="note")
    SubElement(root, "chat-palette", dicebot="DiceBot").text = ccfolia.palette(character)
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        archive.writestr("data.xml", tostring(root, "utf-8", xml_declaration=True))
        if portrait:
            archive.writestr(f"{identifier}.png", picture)
    return output.getvalue()


def _named_only(name: str, group: str, labels: Labels) -> Cell:
    """An item with no value, such as a pocket watch, goes under its group's name, which may be that of a list."""
    heading, slot = labels.find(group), labels.find(name)
    if heading and heading.kind == "rows":
        return Cell(group, name)
    if slot and not slot.sparse:
        return Cell(name, "")
    return Cell("" if heading or group == "detail" else group, name)


def _values(element: Element, labels: Labels, room: int = DEEPEST) -> Iterator[Cell]:
    if not room:
        raise InvalidError("too_deep", field="file", most=DEEPEST)
    for each in element.findall("data"):
        label, text = each.get("name", ""), (each.text or "").strip()
        if each.get("type") == "numberResource":
            yield from ccfolia.gauge_cells(label, each.get("currentValue", ""), text, labels)
        elif value := text or each.get("currentValue", ""):
            yield Cell(label, value)
        elif not len(each) and folded(label) not in OUR_GROUPS:
            yield _named_only(label, element.get("name", ""), labels)
        yield from _values(each, labels, room - 1)


def count_elements(xml: str) -> int:
    """Attributes take memory too, so they count once there are more than the three that an element usually has."""
    return max(xml.count("<") - xml.count("</"), xml.count("=") // 3)


def read(
    xml: str, labels: Labels, language: Language, image: Callable[[str], bytes | None] = lambda name: None
) -> list[Paper]:
    limits.check_values(count_elements(xml))
    if limits.LONG_NAMESPACE.search(xml):
        raise InvalidError("bad_xml", field="file", why="xmlns")
    try:
        root = ElementTree.fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", xml), forbid_dtd=True)
    except (ParseError, DefusedXmlException, ValueError) as error:
        raise InvalidError("bad_xml", field="file", why=str(error)[:100]) from None
    papers = []
    characters = list(root.iter("character"))
    limits.check_characters(len(characters))
    for character in characters:
        cells = [Cell(NAME, character.findtext("data/data[@name='common']/data[@name='name']", ""))]
        for common in character.findall("data/data[@name='common']"):
            cells += [cell for cell in _values(common, labels) if cell.text and cell.label not in OF_THE_PIECE]
        for detail in character.findall("data/data[@name='detail']"):
            cells += _values(detail, labels)
        cells.append(ccfolia.palette_cell(character.findtext("chat-palette", ""), language))
        papers.append(Paper(cells, image(character.findtext("data/data[@name='image']/data", "").strip())))
    return papers
