"""Reads an exported adventure back, for the tests."""

import io
import json
from zipfile import ZipFile


def zip_of(gm, campaign, query=""):
    reply = gm.request("get", f"{campaign}adventure/{query}")
    assert reply.status_code == 200, reply.content
    return b"".join(reply.streaming_content)


def files_in(content):
    """Each file by its path: `adventure.json` parsed, a page as text, and any other as bytes."""
    with ZipFile(io.BytesIO(content)) as archive:
        files = {path: archive.read(path) for path in archive.namelist()}
    pages = {path: content.decode() for path, content in files.items() if path.endswith(".md")}
    return files | pages | {"adventure.json": json.loads(files["adventure.json"])}


def exported(cast, query=""):
    return files_in(zip_of(cast.gm, cast.campaign, query))


def head(cast, query=""):
    return exported(cast, query)["adventure.json"]


def moved(gm, campaign):
    """Moves a campaign through its file, and returns the path of the copy."""
    file = b"".join(gm.request("get", f"{campaign}export/").streaming_content)
    reply = gm.upload("campaigns/import/", file)
    assert reply.status_code == 201, reply.content
    return f"campaigns/{reply.json()['id']}/"
