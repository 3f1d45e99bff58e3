"""Udonarium's saves: XML, alone or in a zip with its images."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from defusedxml import DefusedXmlException, ElementTree
from PIL import Image

from rules.errors import InvalidError
from rules.exchange.labels import BACKGROUND, NAME, Labels
from rules.exchange.reading import Cell, Paper
from rules.exchange.writing import Written
from rules.text import COMMON_WORDS, Language, say
from sheets.exchange import ccfolia

DEEPEST = 32


def _data(parent: Element, name: str, text: object = None, **attributes: str) -> Element:
    element = SubElement(parent, "data", {"name": name, **attributes})
    element.text = None if text is None else str(text)
    return element


def write(character: Written, portrait: bytes | None, language: Language) -> bytes:
    picture, output = io.BytesIO(), io.BytesIO()
    if portrait:
        Image.open(io.BytesIO(portrait)).save(picture, "PNG")
    identifier = hashlib.sha256(picture.getvalue()).hexdigest() if portrait else ""
    root = Element("character", {"location.name": "table", "location.x": "0", "location.y": "0", "posZ": "0"})
    top = _data(root, "character")
    _data(_data(top, "image"), "imageIdentifier", identifier, type="image")
    common, detail = _data(top, "common"), _data(top, "detail")
    _data(common, "name", character.name)
    _data(common, "size", 1)
    gauges, sheet, derived = (
        _data(detail, say(COMMON_WORDS[f"group_{each}"], language)) for each in ("gauges", "sheet", "derived")
    )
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
            archive.writestr(f"{identifier}.png", picture.getvalue())
    return output.getvalue()


def _values(element: Element, labels: Labels, room: int = DEEPEST) -> Iterator[Cell]:
    if not room:
        raise InvalidError("too_deep", field="file", most=DEEPEST)
    for each in element.findall("data"):
        label, text = each.get("name", ""), (each.text or "").strip()
        if each.get("type") == "numberResource":
            yield from ccfolia.gauge_cells(label, each.get("currentValue", ""), text, labels)
        else:
            yield Cell(label, text or each.get("currentValue", ""))
        yield from _values(each, labels, room - 1)


def read(
    xml: str, labels: Labels, language: Language, image: Callable[[str], bytes | None] = lambda name: None
) -> list[Paper]:
    try:
        root = ElementTree.fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", xml), forbid_dtd=True)
    except (ParseError, DefusedXmlException, ValueError) as error:
        raise InvalidError("bad_xml", field="file", why=str(error)[:100]) from None
    papers = []
    for character in root.iter("character"):
        cells = [Cell(NAME, character.findtext("data/data[@name='common']/data[@name='name']", ""))]
        for detail in character.findall("data/data[@name='detail']"):
            cells += _values(detail, labels)
        cells.append(ccfolia.palette_cell(character.findtext("chat-palette", ""), language))
        papers.append(Paper(cells, image(character.findtext("data/data[@name='image']/data", "").strip())))
    return papers
