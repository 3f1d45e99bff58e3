"""Tells the GM what an adventure would add to a campaign, and what would clash."""

from django.utils.translation import gettext as _
from pydantic import Field

from core.storage.snapshot import Snapshot
from rules.core.base import View
from rules.core.text import say
from table.adventures.arrivals import PARTS, Part
from table.adventures.planning import Plan
from table.adventures.sharing import lacks_entries
from table.travel.queries import chart_in

MOST_NAMES_IN_A_WARNING = 10


class Counts(View):
    """Says how many things of each sort there are."""

    pages: int = 0
    scenes: int = 0
    maps: int = 0
    encounters: int = 0
    npcs: int = 0
    characters: int = Field(0, description="These are ready-made player characters.")
    places: int = 0
    library: int = 0
    catalogue: int = 0
    pictures: int = 0
    sounds: int = 0


class Renamed(View):
    """The campaign has something of this name, so the adventure's arrives under another."""

    name: str
    new_name: str


class Preview(View):
    """Shows an adventure that has been uploaded, and has yet to be brought in."""

    upload: str = Field(description="Send this id to bring the adventure in, within a day.")
    title: str
    author: str
    summary: str
    system: str | None = Field(description="This is null if the adventure suits any game.")
    has_cover: bool
    adds: Counts
    renamed: list[Renamed]
    differing_rules: list[str] = Field(description="The campaign keeps its own rules for these.")
    parts: list[Part] = Field(description="Players get each of these only if it is shared.")
    warnings: list[str]


def takes_route_picture(snapshot: Snapshot) -> bool:
    """Returns whether a route's picture can be laid. It would not fit another route, and a shown one is no secret."""
    chart = chart_in(snapshot)
    return not chart.places and not chart.image and not any(stage.route_unfolded for stage in snapshot.stages)


def parts_of(plan: Plan) -> list[Part]:
    """Returns the parts of an adventure that wait for the GM to share them."""
    contents = {
        "characters": plan.ready_made_ids,
        "library": lacks_entries(plan.seat.stored, plan.merger.entries),
        "route": plan.route.open_ids,
        "catalogue": plan.open_catalogue_ids,
        "film": plan.head.films,
    }
    return [part for part in PARTS if contents[part]]


def _renamed(plan: Plan) -> list[Renamed]:
    language = plan.seat.viewer.language
    pairs = [*plan.names.renamed.items(), *plan.map_names.renamed.items(), *plan.place_names.renamed.items()]
    for name, new_name in plan.merger.renamed:
        pairs.append((say(name, language), say(new_name, language)))
    return [Renamed(name=name, new_name=new_name) for name, new_name in dict.fromkeys(pairs)]


def _listed(plan: Plan, names: list[str]) -> str:
    if len(names) > MOST_NAMES_IN_A_WARNING:
        names = [*names[:MOST_NAMES_IN_A_WARNING], f"… ({len(names)})"]
    return say(names, plan.seat.viewer.language)


def _warnings(plan: Plan) -> list[str]:
    warnings = list(plan.warnings)
    for path in plan.media.unused_paths():
        sentence = _("“%(path)s” is left out, since it is not a note, nor a picture or a sound that is used.")
        warnings.append(sentence % {"path": path})
    if plan.route.image and not takes_route_picture(plan.seat.stored):
        warnings.append(_("The campaign has a route of its own, so the picture of the adventure's route is left out."))
    return warnings


def _differing_rules(plan: Plan) -> list[str]:
    if plan.head.system is None:
        return []
    return [say(name, plan.seat.viewer.language) for name in plan.merger.differing]


def warnings_after(plan: Plan) -> list[str]:
    """Returns all that a preview warns of as sentences, for someone who has not seen it."""
    warnings = _warnings(plan)
    new_names = [renamed.new_name for renamed in _renamed(plan)]
    if new_names:
        sentence = _("These have a number after their names, which the campaign had already: %(names)s")
        warnings.append(sentence % {"names": _listed(plan, new_names)})
    if _differing_rules(plan):
        sentence = _("The adventure was written for other house rules. The campaign keeps its own for: %(names)s")
        warnings.append(sentence % {"names": _listed(plan, _differing_rules(plan))})
    if set(parts_of(plan)) - set(plan.share):
        warnings.append(_("Parts that players would see at once are waiting. Share them from the list of adventures."))
    return warnings


def _new_entry_count(plan: Plan) -> int:
    merger = plan.merger
    count = 0
    for section in merger.ruleset.libraries():
        new_keys = merger.ruleset.library(section).keys() - merger.ours.library(section).keys()
        count += len(new_keys)
    return count


def preview_of(plan: Plan, upload_id: str) -> Preview:
    head = plan.head
    ready_made_count = len(plan.ready_made_ids)
    counts = Counts(
        pages=len(plan.pages.rows),
        scenes=len(head.scenes),
        maps=len(head.maps),
        encounters=len(head.encounters),
        npcs=len(head.characters) - ready_made_count,
        characters=ready_made_count,
        places=len(plan.route.places),
        library=_new_entry_count(plan),
        catalogue=len(plan.catalogue_entries),
        pictures=plan.media.picture_count,
        sounds=len(plan.media.sounds),
    )
    return Preview(
        upload=upload_id,
        title=head.title,
        author=head.author,
        summary=head.summary,
        system=head.system,
        has_cover=head.cover is not None,
        adds=counts,
        renamed=_renamed(plan),
        differing_rules=_differing_rules(plan),
        parts=parts_of(plan),
        warnings=_warnings(plan),
    )
