"""Writes and reads the saves of the online tabletop Udonarium. A save is XML, alone or in a zip with its images.

A `<character>` holds a tree of `<data name="…">` elements, whose top branches are `image`, `common` and `detail`.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from defusedxml import DefusedXmlException, ElementTree

from campaigns.pillow import Pillow
from rules.core.import_export.cells import Cell, RawCharacter
from rules.core.import_export.labels import BACKGROUND, NAME, Labels, fold, spellings
from rules.core.import_export.writing import ExportedCharacter
from rules.core.text import COMMON_WORDS, Language, Text, say
from rules.errors import InvalidError, TooLargeError
from sheets.import_export import archives, ccfolia, decoding, limits

ImageFinder = Callable[[str], bytes | None]
"""Such a function returns the image that has an identifier, or None."""

# These describe the piece on the table, and not the character's sheet.
PIECE_FIELDS = ("name", "size", "altitude", "height")
# An export puts its values in these three groups.
GAUGES_GROUP = COMMON_WORDS["group_gauges"]
SHEET_GROUP = COMMON_WORDS["group_sheet"]
DERIVED_GROUP = COMMON_WORDS["group_derived"]
OUR_GROUPS = set(spellings(GAUGES_GROUP, SHEET_GROUP, DERIVED_GROUP))
LARGEST_IMAGE = 2 * archives.MEGABYTE
"""Udonarium passes over an image of more bytes than this, and says nothing."""
CHARACTER_TAG = b"<character"
CHARACTER_TAG_IN_UTF16 = "<chara".encode("utf-16-le")
XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
USUAL_ATTRIBUTES = 3
LONGEST_REASON = 100


def write(character: ExportedCharacter, portrait: bytes | None, language: Language) -> bytes:
    """Returns a zip that holds the character and its portrait."""
    png = b""
    image_id = ""
    if portrait:
        png = _as_png(portrait)
        # Udonarium knows an image by the hash of its bytes.
        image_id = hashlib.sha256(png).hexdigest()
    root = _character_element(character, image_id, language)

    output = io.BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        archive.writestr("data.xml", tostring(root, "utf-8", xml_declaration=True))
        if portrait:
            archive.writestr(f"{image_id}.png", png)
    return output.getvalue()


def _character_element(character: ExportedCharacter, image_id: str, language: Language) -> Element:
    """Returns the XML of a piece that stands on the table, with the character's values and chat palette."""
    root = Element("character", {"location.name": "table", "location.x": "0", "location.y": "0", "posZ": "0"})
    top = _add_data(root, "character")
    image = _add_data(top, "image")
    _add_data(image, "imageIdentifier", image_id, type="image")
    common = _add_data(top, "common")
    _add_data(common, "name", character.name)
    _add_data(common, "size", 1)

    detail = _add_data(top, "detail")
    gauges = _add_data(detail, say(GAUGES_GROUP, language))
    for gauge in character.gauges():
        _add_data(gauges, gauge.label, gauge.maximum, type="numberResource", currentValue=str(gauge.value))
    sheet = _add_data(detail, say(SHEET_GROUP, language))
    for label, value in character.full_list():
        _add_data(sheet, label, value)
    _add_data(sheet, character.labels[BACKGROUND], character.background, type="note")
    derived = _add_data(detail, say(DERIVED_GROUP, language))
    for label, value in character.derived.items():
        _add_data(derived, label, value)

    palette = SubElement(root, "chat-palette", dicebot="DiceBot")
    palette.text = ccfolia.palette(character)
    return root


def _add_data(parent: Element, name: str, value: int | str | None = None, **attributes: str) -> Element:
    element = SubElement(parent, "data", {"name": name, **attributes})
    if value is not None:
        element.text = str(value)
    return element


def _as_png(portrait: bytes) -> bytes:
    """Returns the portrait as a PNG, made smaller if that is needed for Udonarium to load it."""
    picture = Pillow.open(io.BytesIO(portrait))
    while True:
        output = io.BytesIO()
        picture.save(output, "PNG")
        if output.tell() <= LARGEST_IMAGE:
            return output.getvalue()
        side = max(picture.size) * 4 // 5
        picture.thumbnail((side, side))


def read_zip(
    archive: ZipFile, labels: Labels, language: Language, encoding: str | None
) -> tuple[list[RawCharacter], list[Text]]:
    """Returns the characters in a zipped save, with their portraits, and any warnings about its encoding."""
    xml_names = set()
    image_names_by_id = {}
    for name in dict.fromkeys(archive.namelist()):
        # A zip that was made on a Mac has a folder of metadata.
        if "__MACOSX" in name:
            continue
        path = PurePosixPath(name)
        if path.suffix.lower() == ".xml":
            xml_names.add(name)
        else:
            image_names_by_id[path.stem] = name

    @cache
    def find_image(image_id: str) -> bytes | None:
        if image_id not in image_names_by_id:
            return None
        return archive.read(image_names_by_id[image_id])

    documents = []
    warnings = []
    for content in _files_with_characters(archive, sorted(xml_names)):
        decoded = decoding.decode(content, labels, encoding)
        documents.append(decoded.text)
        if decoded.warning:
            warnings.append(decoded.warning)
    limits.check_values(sum(map(_count_elements, documents)))

    characters = []
    for xml in sorted(documents):
        characters += read(xml, labels, language, find_image)
    return characters, warnings


def _files_with_characters(archive: ZipFile, names: list[str]) -> Iterator[bytes]:
    """Yields those of the files that hold characters. Raises TooLargeError if together they are too large.

    A room's save also holds its chat, which can be long, and does not count.
    """
    total_size = 0
    for name in names:
        content = archive.read(name)
        if CHARACTER_TAG not in content and CHARACTER_TAG_IN_UTF16 not in content:
            continue
        total_size += len(content)
        if total_size > limits.MOST_XML_MEGABYTES * archives.MEGABYTE:
            raise TooLargeError("unpacks_too_large", field="file", most=f"{limits.MOST_XML_MEGABYTES} MB")
        yield content


def read(xml: str, labels: Labels, language: Language, find_image: ImageFinder | None = None) -> list[RawCharacter]:
    """Returns the characters in the XML of one character, or of a whole room."""
    elements = list(_parse(xml).iter("character"))
    limits.check_characters(len(elements))
    characters = []
    for element in elements:
        character = RawCharacter(_character_cells(element, labels, language))
        if find_image:
            image_id = element.findtext("data/data[@name='image']/data", "").strip()
            character.portrait = find_image(image_id)
        characters.append(character)
    return characters


def _count_elements(xml: str) -> int:
    """Estimates the size of a document. Attributes take memory too, so they count if there are unusually many."""
    elements = xml.count("<") - xml.count("</")
    attributes = xml.count("=")
    return max(elements, attributes // USUAL_ATTRIBUTES)


def _parse(xml: str) -> Element:
    """Returns the root of the document. Raises TooLargeError or InvalidError if it is too large, unsafe or broken."""
    limits.check_values(_count_elements(xml))
    if limits.LONG_NAMESPACE.search(xml):
        raise InvalidError("bad_xml", field="file", why="xmlns")
    # The text is already decoded, so the encoding that its declaration names no longer holds.
    xml = XML_DECLARATION.sub("", xml)
    try:
        root: Element = ElementTree.fromstring(xml, forbid_dtd=True)
    except (ParseError, DefusedXmlException, ValueError) as error:
        raise InvalidError("bad_xml", field="file", why=str(error)[:LONGEST_REASON]) from None
    return root


def _character_cells(element: Element, labels: Labels, language: Language) -> list[Cell]:
    """Returns the name, the values and the chat palette in a `<character>`."""
    name = element.findtext("data/data[@name='common']/data[@name='name']", "")
    cells = [Cell(NAME, name)]
    for common in element.findall("data/data[@name='common']"):
        for cell in _group_cells(common, labels):
            if cell.text and cell.label not in PIECE_FIELDS:
                cells.append(cell)
    for detail in element.findall("data/data[@name='detail']"):
        cells += _group_cells(detail, labels)
    cells.append(Cell(ccfolia.palette_label(language), element.findtext("chat-palette", "")))
    return cells


def _group_cells(group: Element, labels: Labels, depth: int = 0) -> Iterator[Cell]:
    """Yields the cells for every `<data>` in a group, and in the groups inside it."""
    if depth >= limits.DEEPEST:
        raise InvalidError("too_deep", field="file", most=limits.DEEPEST)
    for element in group.findall("data"):
        label = element.get("name", "")
        text = (element.text or "").strip()
        current_value = element.get("currentValue", "")
        if element.get("type") == "numberResource":
            # The text of a gauge is its maximum.
            yield from ccfolia.gauge_cells(label, current_value, text, labels)
        elif text or current_value:
            yield Cell(label, text or current_value)
        elif len(element) == 0 and fold(label) not in OUR_GROUPS:
            yield _cell_without_value(label, group.get("name", ""), labels)
        yield from _group_cells(element, labels, depth + 1)


def _cell_without_value(name: str, group_name: str, labels: Labels) -> Cell:
    """Returns the cell for an element that has only a name, such as a pocket watch in a group called "Gear"."""
    group_slot = labels.find(group_name)
    if group_slot and group_slot.kind == "rows":
        return Cell(group_name, name)
    slot = labels.find(name)
    if slot and not slot.sparse:
        return Cell(name, "")  # It is a field that was left blank.
    # Anything else is for the notes. It goes under its group's name, unless that would be taken for a slot's label.
    if group_slot or group_name == "detail":
        return Cell("", name)
    return Cell(group_name, name)
