"""Serves the catalogue's page and its dialogs. In their URLs, `ware_id` is an entry's id.

An outline is a short form of an entry. The outlines of a whole catalogue are kept in memory.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from campaigns.house.controls import Group
from campaigns.house.forms import Forms
from campaigns.house.updates import holders_by_entry
from campaigns.house.views import saved_toast
from campaigns.log.regions import entry_html
from core.live.pages import render_live
from core.seats import Seat, seat_in
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.characters import Character
from rules.core.parts.catalogue import CatalogueEntry, may_see
from rules.errors import RuleError
from sheets.catalogue import editing, packs, pasting, queries
from sheets.catalogue.outlines import load_outlines
from sheets.catalogue.regions import catalogue_page
from sheets.catalogue.shop import catalogue_of, film_is_running, seat_with_catalogue


def _context(seat: Seat, **variables: object) -> dict[str, Any]:
    """Returns these template variables, together with those that all of the catalogue's templates need."""
    return {
        "campaign_id": seat.campaign.id,
        "system": seat.campaign.system,
        "gm": seat.viewer.gm,
        "plays": seat.viewer.plays,
        **variables,
    }


def _toast(request: HttpRequest, seat_before: Seat) -> HttpResponse:
    """Returns a toast that says what has changed since this seat was read, with a button to undo it."""
    seat = seat_in(request, seat_before.campaign.id)
    message = None
    if seat.campaign.revision > seat_before.campaign.revision:
        message = entry_html(seat, seat.campaign.revision, "undo")
    return HttpResponse(message or _("Nothing has changed."), headers={"X-Toast": "saved"})


def _search_in(request: HttpRequest) -> queries.Search:
    return queries.Search.model_validate(form_body(request.GET))


def _may_buy_for(seat: Seat, buyer: Character | None) -> bool:
    return buyer is not None and seat.viewer.controls(buyer)


def _possible_buyers(seat: Seat, chosen_id: str | None) -> list[Character]:
    """Returns the chosen buyer, if there is one, and then the other members of the party that the viewer controls."""
    chosen_buyer = queries.find_buyer(seat, chosen_id)
    buyers = [chosen_buyer] if chosen_buyer else []
    for character in seat.snapshot.collection("party"):
        if seat.viewer.controls(character) and character.id != chosen_id:
            buyers.append(character)
    return buyers


def _count_proposals(seat: Seat) -> int:
    """Returns how many proposals are waiting: all of them for the GM, and their own for a player."""
    count = 0
    for outline in load_outlines(seat.campaign):
        if outline.proposed_by and may_see(seat.viewer, outline):
            count += 1
    return count


def _results_context(seat: Seat, search: queries.Search) -> dict[str, Any]:
    buyer = queries.find_buyer(seat, search.buyer)
    previous_start = max(0, search.start - queries.PAGE_SIZE)
    return _context(
        seat,
        search=search,
        found=queries.run_search(seat, search),
        earlier=previous_start,
        buyer=buyer,
        may_buy=_may_buy_for(seat, buyer),
        balance=catalogue_of(seat.campaign).balance(buyer) if buyer else None,
        film_is_running=film_is_running(seat.snapshot),
    )


@slow
@require_GET
def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the catalogue, with the first results of the search in the query string."""
    seat = seat_with_catalogue(request, campaign_id)
    search = _search_in(request)
    catalogue = catalogue_of(seat.campaign)
    buyers = _possible_buyers(seat, search.buyer)
    # A player starts with a buyer. The GM buys for nobody until one is chosen.
    if buyers and not seat.viewer.gm:
        search = search.model_copy(update={"buyer": buyers[0].id})

    context = {
        "tab": "catalogue",
        "buyers": buyers,
        "kinds": catalogue.kinds.items(),
        "ranks": [(rank, rank) for rank in catalogue.ranks],
        "waiting": _count_proposals(seat),
        **_results_context(seat, search),
    }
    return render_live(request, seat, catalogue_page, "sheets/catalogue/page.html", **context)


@slow
@require_GET
def results(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Returns only the results of a search, for a page that is already open."""
    seat = seat_with_catalogue(request, campaign_id)
    context = _results_context(seat, _search_in(request))
    return render(request, "sheets/catalogue/results.html", context)


@slow
@require_GET
def entry_dialog(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    """Shows one entry in full, with what it would cost the search's buyer."""
    seat = seat_with_catalogue(request, campaign_id)
    search = _search_in(request)
    entry = queries.find_entry(seat, ware_id)
    buyer = queries.find_buyer(seat, search.buyer)
    listed_entry = queries.listed_entry(seat, entry, buyer)
    context = _context(seat, entry=listed_entry, buyer=buyer, may_buy=_may_buy_for(seat, buyer))
    if seat.viewer.gm:
        context["holders"] = holders_by_entry(seat.stored, None, entry).get(entry.id)
    return render(request, "sheets/catalogue/entry.html#dialog", context)


def _entry_form(seat: Seat) -> Group:
    """Returns the form for an entry, which is generated from its model. Only the GM's has the field `secret`."""
    catalogue = catalogue_of(seat.campaign)
    unlisted = catalogue.unlisted
    if not seat.viewer.gm:
        unlisted = unlisted | {"secret"}
    return Forms(seat.campaign.game, seat.snapshot.ruleset, unlisted).of(catalogue.entry_type)


@slow
def new_entry(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows an empty form, or adds the entry that was posted with it. A player's entry is a proposal."""
    seat = seat_with_catalogue(request, campaign_id).require_player()
    form = _entry_form(seat)
    defaults = {name: control.default for name, control in form.children.items()}
    if request.method != "POST":
        context = _context(seat, ware=None, form=form.to_context("", defaults))
        return render(request, "sheets/catalogue/form.html", context)

    fields = form.read(form_body(request.POST), defaults)
    entry = catalogue_of(seat.campaign).entry_type.model_validate(fields)
    editing.add_entries(seat, [entry])
    return _toast(request, seat)


@slow
def edit_entry(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    """Shows an entry in its form, or saves the form. It refuses if someone has edited the entry in between."""
    seat = seat_with_catalogue(request, campaign_id).require_player()
    form = _entry_form(seat)
    entry = editing.editable_entry(seat, ware_id)
    if request.method != "POST":
        context = _context(seat, ware=entry, form=form.to_context("", entry.model_dump(mode="json")))
        return render(request, "sheets/catalogue/form.html", context)

    posted = form_body(request.POST)

    def edited_fields(old: CatalogueEntry) -> dict[str, Any]:
        if old.edition != request.POST.get("_edition"):
            raise RuleError("ware_changed")
        fields: dict[str, Any] = form.read(posted, old.model_dump(mode="json"))
        return fields

    editing.change_entry(seat, entry.id, edited_fields, retry_of(request))
    return _toast(request, seat)


@slow
@require_POST
def accept_or_set_secret(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    """Accepts the entry if it is a proposal. If `secret` is posted, it also makes the entry secret or known."""
    seat = seat_with_catalogue(request, campaign_id)
    posted = form_body(request.POST)
    changes: dict[str, object] = {"proposed_by": None}
    if "secret" in posted:
        changes["secret"] = posted["secret"]
    editing.change_entry(seat.require_gm(), ware_id, lambda old: dict(old) | changes, retry_of(request))
    return _toast(request, seat)


@slow
@require_POST
def remove_entry(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id)
    editing.remove_entry(seat, ware_id, retry_of(request))
    return _toast(request, seat)


def _posted_paste(request: HttpRequest) -> dict[str, Any]:
    """Returns the fields of a posted paste. Its preview has a box for each item, and unticked items are left out."""
    listed_positions = request.POST.getlist("_listed")
    ticked_positions = set(request.POST.getlist("_ticked"))
    fields = form_body(request.POST)
    fields["leave_out"] = [position for position in listed_positions if position not in ticked_positions]
    return fields


@slow
def paste_entries(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the dialog for pasting entries. A post previews them if it is a dry run, and adds them if not."""
    seat = seat_with_catalogue(request, campaign_id).require_player()
    if request.method != "POST":
        return render(request, "sheets/catalogue/paste.html#dialog", _context(seat, route="catalogue_paste"))

    paste = pasting.EntryPaste.model_validate(_posted_paste(request))
    reading = pasting.read_entries(seat, paste)
    if paste.dry_run:
        entries = [queries.listed_entry(seat, entry) for entry in reading.found]
        context = _context(seat, entries=entries, warnings=reading.warnings)
        return render(request, "sheets/catalogue/paste.html#entries", context)

    editing.add_entries(seat, paste.chosen(reading))
    return _toast(request, seat)


@slow
def paste_foes(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the dialog for pasting stat blocks. A post previews the foes if it is a dry run, and adds them if not."""
    seat = seat_with_catalogue(request, campaign_id).require_gm()
    if request.method != "POST":
        context = _context(seat, route="catalogue_foes", of_foes=True)
        return render(request, "sheets/catalogue/paste.html#dialog", context)

    paste = pasting.Paste.model_validate(_posted_paste(request))
    reading = pasting.read_foes(seat, paste)
    if paste.dry_run:
        # The house rules' form for a foe can put a sheet's values into words.
        foe_form = Forms(seat.campaign.game, seat.snapshot.ruleset).entry("foes")
        described_foes = []
        for foe in reading.found:
            description = foe_form.summary_phrases({"sheet": foe.sheet.model_dump(mode="json")})
            described_foes.append((foe, description))
        context = _context(seat, foes=described_foes, warnings=reading.warnings)
        return render(request, "sheets/catalogue/paste.html#foes", context)

    pasting.add_foes(seat, paste.chosen(reading))
    return saved_toast(request, seat)


@slow
@require_POST
def add_starter_entries(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Adds the entries that the game ships with."""
    seat = seat_with_catalogue(request, campaign_id).require_gm()
    editing.add_entries(seat, catalogue_of(seat.campaign).starter())
    return _toast(request, seat)


@takes_upload(settings.LARGEST_CATALOGUE, Pool.SLOW)
@slow
def pack(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Returns the catalogue as a file. A post imports such a file."""
    seat = seat_with_catalogue(request, campaign_id).require_gm()
    if request.method != "POST":
        return packs.export_pack(seat)
    packs.import_pack(seat, uploaded(request))
    return _toast(request, seat)
