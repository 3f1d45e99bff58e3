"""The catalogue's page and its dialogs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from campaigns.house.forms import Forms
from campaigns.log.regions import entry_html
from campaigns.views.house import saved_toast
from core.live.pages import render_live
from core.seats import Seat, seat_in
from core.web.bodies import form_body, retry_of, uploaded
from rules.characters import Character
from rules.core.parts.catalogue import CatalogueEntry, may_see
from rules.errors import RuleError
from sheets.catalogue import editing, packs, queries
from sheets.catalogue import paste as pasting
from sheets.catalogue.live_results import catalogue_page
from sheets.catalogue.outlines import outlines
from sheets.catalogue.shop import catalogue_of, film_is_running, seat_with_catalogue


def _context(seat: Seat, **more: Any) -> dict[str, Any]:
    viewer, campaign = seat.viewer, seat.campaign
    return {"campaign_id": campaign.id, "system": campaign.system, "gm": viewer.gm, "plays": viewer.plays, **more}


def _toast(request: HttpRequest, before: Seat) -> HttpResponse:
    """What has changed, with its Undo."""
    seat = seat_in(request, before.campaign.id)
    changed = seat.campaign.revision > before.campaign.revision and entry_html(seat, seat.campaign.revision, "undo")
    return HttpResponse(changed or _("Nothing has changed."), headers={"X-Toast": "saved"})


def _buyers(seat: Seat, asked: str | None) -> list[Character]:
    """Whoever was asked for comes first. The GM buys for nobody until one is chosen."""
    party = [each for each in seat.snapshot.collection("party") if seat.viewer.controls(each)]
    first = queries.find_buyer(seat, asked)
    return [first, *(each for each in party if each.id != first.id)] if first else party


def _results(seat: Seat, search: queries.Search) -> dict[str, Any]:
    buyer, catalogue = queries.find_buyer(seat, search.buyer), catalogue_of(seat.campaign)
    return _context(
        seat,
        search=search,
        found=queries.search(seat, search),
        earlier=max(0, search.start - queries.PAGE),
        buyer=buyer,
        may_buy=buyer is not None and seat.viewer.controls(buyer),
        balance=buyer and catalogue.balance(buyer),
        film_is_running=film_is_running(seat.snapshot),
    )


@require_GET
def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, search = seat_with_catalogue(request, campaign_id), queries.Search.model_validate(form_body(request.GET))
    buyers, catalogue = _buyers(seat, search.buyer), catalogue_of(seat.campaign)
    if buyers and not seat.viewer.gm:
        search = search.model_copy(update={"buyer": buyers[0].id})
    choices = {"buyers": buyers, "kinds": catalogue.kinds.items(), "ranks": [(rank, rank) for rank in catalogue.ranks]}
    waiting = sum(bool(each.proposed_by) and may_see(seat.viewer, each) for each in outlines(seat.campaign))
    context = choices | _results(seat, search)
    return render_live(
        request, seat, catalogue_page, "sheets/catalogue/page.html", tab="catalogue", waiting=waiting, **context
    )


@require_GET
def results(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, search = seat_with_catalogue(request, campaign_id), queries.Search.model_validate(form_body(request.GET))
    return render(request, "sheets/catalogue/results.html", _results(seat, search))


@require_GET
def details(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    seat, search = seat_with_catalogue(request, campaign_id), queries.Search.model_validate(form_body(request.GET))
    ware, buyer = queries.find_ware(seat, ware_id), queries.find_buyer(seat, search.buyer)
    may_buy = buyer is not None and seat.viewer.controls(buyer)
    context = _context(seat, entry=queries.listed(seat, ware, buyer), buyer=buyer, may_buy=may_buy)
    return render(request, "sheets/catalogue/entry.html#dialog", context)


def form(request: HttpRequest, campaign_id: str, ware_id: str | None = None) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id).as_player()
    catalogue = catalogue_of(seat.campaign)
    unlisted = catalogue.unlisted if seat.viewer.gm else catalogue.unlisted | {"secret"}
    control = Forms(seat.campaign.game, seat.snapshot.ruleset, unlisted).of(catalogue.entry_type)
    ware = editing.own_ware(seat, ware_id) if ware_id else None
    blank = {name: child.default for name, child in control.children.items()}
    if request.method != "POST":
        drawn = control.drawn("", ware.model_dump(mode="json") if ware else blank)
        return render(request, "sheets/catalogue/form.html", _context(seat, ware=ware, form=drawn))
    posted = form_body(request.POST)

    def edit(old: CatalogueEntry) -> dict[str, Any]:
        if old.edition != request.POST.get("_edition"):
            raise RuleError("ware_changed")
        fields: dict[str, Any] = control.read(posted, old.model_dump(mode="json"))
        return fields

    if ware:
        editing.change(seat, ware.id, edit, retry_of(request))
    else:
        editing.add(seat, [catalogue.entry_type.model_validate(control.read(posted, blank))])
    return _toast(request, seat)


@require_POST
def change(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    """Accepts a proposal, or makes an entry secret or known."""
    seat, posted = seat_with_catalogue(request, campaign_id), form_body(request.POST)
    changes = {"proposed_by": None, **({"secret": posted["secret"]} if "secret" in posted else {})}
    editing.change(seat.as_gm(), ware_id, lambda old: dict(old) | changes, retry_of(request))
    return _toast(request, seat)


@require_POST
def remove(request: HttpRequest, campaign_id: str, ware_id: str) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id)
    editing.remove(seat, ware_id, retry_of(request))
    return _toast(request, seat)


def _posted_paste(request: HttpRequest) -> dict[str, Any]:
    """The list that was read has a box for each, and those that are not ticked are left out."""
    ticked, listed = set(request.POST.getlist("_ticked")), request.POST.getlist("_listed")
    return form_body(request.POST) | {"leave_out": [place for place in listed if place not in ticked]}


def paste(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id).as_player()
    if request.method != "POST":
        return render(request, "sheets/catalogue/paste.html#dialog", _context(seat, route="catalogue_paste"))
    wanted = pasting.EntryPaste.model_validate(_posted_paste(request))
    reading = pasting.read_entries(seat, wanted)
    if wanted.dry_run:
        entries = [queries.listed(seat, ware) for ware in reading.found]
        return render(
            request, "sheets/catalogue/paste.html#entries", _context(seat, entries=entries, warnings=reading.warnings)
        )
    editing.add(seat, wanted.chosen(reading))
    return _toast(request, seat)


def paste_foes(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id).as_gm()
    if request.method != "POST":
        return render(
            request, "sheets/catalogue/paste.html#dialog", _context(seat, route="catalogue_foes", of_foes=True)
        )
    wanted = pasting.Paste.model_validate(_posted_paste(request))
    reading = pasting.read_foes(seat, wanted)
    if wanted.dry_run:
        control = Forms(seat.campaign.game, seat.snapshot.ruleset).entry("foes")
        foes = [(foe, control.told({"sheet": foe.sheet.model_dump(mode="json")})) for foe in reading.found]
        return render(request, "sheets/catalogue/paste.html#foes", _context(seat, foes=foes, warnings=reading.warnings))
    pasting.add_foes(seat, wanted.chosen(reading))
    return saved_toast(request, seat)


@require_POST
def starter(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id).as_gm()
    editing.add(seat, catalogue_of(seat.campaign).starter())
    return _toast(request, seat)


def pack(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_with_catalogue(request, campaign_id).as_gm()
    if request.method != "POST":
        return packs.export(seat)
    packs.adopt(seat, uploaded(request))
    return _toast(request, seat)
