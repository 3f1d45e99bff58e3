"""Workbooks for the tests."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS


def book(hidden=(), **worksheets):
    made, file = openpyxl.Workbook(), io.BytesIO()
    made.remove(made.active)
    for title, rows in worksheets.items():
        worksheet = made.create_sheet(title)
        worksheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            worksheet.append(row)
    made.save(file)
    return file.getvalue()


def edited(content, path, old, new):
    """The same zip, with some text replaced in one of its files."""
    with ZipFile(io.BytesIO(content)) as source, ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as target:
        assert old in source.read(path).decode()
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(old.encode(), new.encode(), 1) if name == path else part)
    return file.getvalue()


def with_shared_texts(content):
    """The same workbook as Excel saves it, with the texts in a table of their own."""
    texts = []

    def moved(cell):
        texts.append(f"<si>{cell[1]}</si>")
        return f't="s"><v>{len(texts) - 1}</v>'

    listed = f'<Override PartName="/xl/texts.xml" ContentType="{SHARED_STRINGS}"/>'
    with ZipFile(io.BytesIO(content)) as source, ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = re.sub(r't="inlineStr"><is>(.*?)</is>', moved, source.read(name).decode())
            target.writestr(name, part.replace("<Override", listed + "<Override", 1))
        target.writestr("xl/texts.xml", f'<sst xmlns="{SHEET_MAIN_NS}">{"".join(texts)}</sst>')
    return file.getvalue()
