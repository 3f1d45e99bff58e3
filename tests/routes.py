"""Every address that can be fetched in a campaign, taken from the URL configuration, so that no route is forgotten."""

import io
import re
from itertools import product
from zipfile import ZipFile

from django.urls import URLResolver, get_resolver

from campaigns.house.forms import Forms
from campaigns.models import PageVersion
from core.live.pages import PAGES
from core.models import Campaign, Entry
from core.storage.snapshot import Snapshot
from sheets.import_export import exporting
from table.travel.queries import chart_in

PARAMETER = re.compile(r"<\w+:(\w+)>")
SAME_FOR_EVERY_CAMPAIGN = {"schema", "api_docs", "api_missing", "stylesheet", "drawing", "service_worker"}
REPLAYS = ["form=markdown", "form=bbcode&asides=true&bookkeeping=true", "edition=gm"]
QUERIES = {
    "replay": REPLAYS,
    "api_replay": REPLAYS,
    "journal": ["archive"],
    "search_links": ["q=e"],
    "characters": ["archive"],
    "api_characters": ["archived=true"],
    "api_pages": ["archived=true"],
    "api_encounters": ["closed=true"],
    "api_maps": ["archived=true"],
    "api_scenes": ["archived=true"],
    "reference": ["topic=attack"],
    "encounter_pick": ["tool=circle&start=0,0&to=249,249"],
    "board_pick": ["tool=circle&start=0,0&to=249,249", "to=1,1"],
}
SEARCHES = ("search", "api_search", "history", "api_log", "catalogue_results", "api_catalogue")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield pattern.name, prefix + str(pattern.pattern)


class Atlas:
    """All that a route's parameters can stand for, secret or not. One that is not known here fails the test."""

    def __init__(self, campaign_id, characters=None, words=()):
        self.campaign, self.words = Campaign.objects.get(id=campaign_id), words
        game, records = self.campaign.game, self.campaign.records
        self.characters = characters or [record.key for record in records.filter(kind="character")]
        self.encounters = [record.key for record in records.filter(kind="encounter")]
        self.maps = [record.key for record in records.filter(kind="board")]
        self.scenes = [record.key for record in records.filter(kind="scene")]
        wares = [record.key for record in records.filter(kind="ware")]
        self.pages = list(self.campaign.pages.order_by("changed").values_list("id", flat=True))
        chart = chart_in(Snapshot(self.campaign))
        self.places = [place.id for place in chart.places]
        self.sections = Forms(game, game.starter_ruleset).sections
        lists = game.character_type.model_fields["sheet"].annotation.lists()
        changes = Entry.objects.filter(campaign=campaign_id, in_force=True).order_by("revision")
        whispers = Entry.objects.filter(campaign=campaign_id, channel="whisper").order_by("revision")
        versions = PageVersion.objects.filter(page__in=self.pages).order_by("at")
        self.dialogs = {
            "character_dialog": list(dict.fromkeys(["manage", "look", *game.sheet.dialogs, *lists])),
            "group_dialog": list(dict.fromkeys(["effect", *game.sheet.group_dialogs])),
            "history_dialog": ["growth", "ledger"],
        }
        self.values = {
            "campaign_id": [campaign_id],
            "page_id": self.pages,
            "character": self.characters,
            "scene_id": self.scenes,
            "ware_id": wares[:3] or ["none"],
            "place_id": self.places or ["none"],
            "leg_id": [leg.id for leg in chart.legs] or ["none"],
            "rows": ["effects", "holdings"],
            "number": [0],
            "image_id": list(self.campaign.images.values_list("id", flat=True)),
            "sound_id": list(self.campaign.sounds.values_list("id", flat=True)),
            "version_id": [version.id for version in versions[:1]],
            "revision": [entry.revision for entry in (*changes[:1], *whispers[:1])],
            "section": self.sections,
            "form": list(exporting.FORMATS),
            "value": list(game.effects.adjustable(game.starter_ruleset))[:2],
            "kind": ["notes"],
            "given_key": ["none"],
            "device_id": ["none"],
            "upload_id": ["none"],
            "arrival_id": [record.key for record in records.filter(kind="adventure")] or ["none"],
            "page": list(PAGES),
            **{
                name: ["none"] for name in ("code", "secret", "signature", "token_id", "user_id", "former_id", "row_id")
            },
        }

    def _choices(self, name, route, parameter):
        if parameter == "name":
            return [*self.dialogs[name], "none"]
        if parameter != "key":
            return self.values[parameter]
        if "library/" in route:
            return ["rat"]
        if "maps/" in route:
            return self.maps or ["none"]
        return self.encounters if "encounters/" in route else self.characters

    def _wishes(self):
        yield "channels=main+aside+whisper+game&older=whisper&since=0"
        yield from (f"view={view}" for view in ("stage", "route", "play", *self.encounters, *self.maps))
        yield from (f"notes={page}" for page in self.pages)

    def _queries(self, name, path, role):
        if name == "explain":
            return [f"term=HP&character={character}" for character in self.characters]
        if name == "stream":
            subjects = {"sheet_page": self.characters, "journal_page": self.pages, "table_page": ["", *self.encounters]}
            subjects["market_page"] = self.places
            page = path.split("/")[-2]
            queries = [f"of={subject}" for subject in subjects.get(page, [""])]
            queries += self._wishes() if page == "table_page" else []
            return [f"poll&as={role}&{query}" for query in queries]
        return ["", *QUERIES.get(name, ()), *(f"q={word}" for word in self.words if name in SEARCHES)]

    def paths(self, role):
        for name, route in routes():
            if name in SAME_FOR_EVERY_CAMPAIGN:
                continue
            parameters = PARAMETER.findall(route)
            for values in product(*(self._choices(name, route, parameter) for parameter in parameters)):
                path = "/" + PARAMETER.sub("{}", route).format(*values)
                for query in self._queries(name, path, role):
                    yield f"{path}?{query}".rstrip("?")


def fetch(person, path):
    """The status and the content as text, with any zip unpacked."""
    is_api = path.startswith("/api/")
    reply = person.request("get", path.removeprefix("/api/v1/")) if is_api else person.browser.get(path)
    content = reply.getvalue()
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(archive.read(name) for name in archive.namelist() if name != "docProps/core.xml")
    return reply.status_code, content.decode(errors="replace")
