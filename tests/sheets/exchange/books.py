"""Workbooks for the tests."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl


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
