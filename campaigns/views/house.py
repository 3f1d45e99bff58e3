"""The library and the house rules. Everyone may read them, but for the foes; the GM edits them."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.keys import new_id
from campaigns.house import packs
from campaigns.house.forms import Forms
from campaigns.log.regions import entry_html
from campaigns.regions import render_framed
from core.seats import Seat, seat_in
from core.storage import house_rules
from core.web.bodies import form_body, parsed_json, uploaded
from core.web.downloads import download
from rules.core.base import difference
from rules.errors import MissingError


def _open(request: HttpRequest, campaign_id: str, section: str | None = None) -> tuple[Seat, Forms, list[str]]:
    seat = seat_in(request, campaign_id)
    forms = Forms(seat.campaign.game, seat.snapshot.ruleset)
    sections = [each for each in forms.sections if seat.viewer.gm or each != "foes"]
    if section not in (None, *sections):
        raise MissingError
    return seat, forms, sections


def _render(request: HttpRequest, seat: Seat, forms: Forms, sections: list[str], **context: object) -> HttpResponse:
    tabs = [(each, forms.label(each)) for each in sections]
    return render_framed(request, seat, "campaigns/house/page.html", tab="house", sections=tabs, **context)


def saved_toast(request: HttpRequest, before: Seat) -> HttpResponse:
    """A toast that says what has changed, with its Undo."""
    seat = seat_in(request, before.campaign.id)
    stamp = seat.campaign.house_stamp
    if stamp == before.campaign.house_stamp:
        return HttpResponse(_("Nothing has changed."), headers={"X-Toast": "saved"})
    return HttpResponse(entry_html(seat, stamp, "undo"), headers={"X-Toast": "saved"})


def numbers(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, forms, sections = _open(request, campaign_id)
    if request.method == "POST":
        house_rules.change(seat, lambda rules: forms.numbers().read(form_body(request.POST), rules))
        return saved_toast(request, seat)
    form = forms.numbers().drawn("", forms.ruleset.model_dump(mode="json"))
    return _render(request, seat, forms, sections, form=form)


def library(request: HttpRequest, campaign_id: str, section: str) -> HttpResponse:
    seat, forms, sections = _open(request, campaign_id, section)
    own, now = house_rules.starter_rules(seat.campaign.game)[section], forms.ruleset.model_dump(mode="json")[section]
    changed, control = difference(own, now), forms.entry(section)
    entries = [
        {
            "key": key,
            "name": entry["name"],
            "about": entry.get("about"),
            "told": control.told({**entry, "name": None, "about": None}),
            "state": "removed" if key not in now else "added" if key not in own else "changed" * (key in changed),
        }
        for key, entry in (own | now).items()
    ]
    return _render(request, seat, forms, sections, section=section, entries=entries, new_key=new_id()[:8])


def entry(request: HttpRequest, campaign_id: str, section: str, key: str) -> HttpResponse:
    """With `like`, the form starts as a copy of another entry."""
    seat, forms, _sections = _open(request, campaign_id, section)
    control, entries = forms.entry(section), forms.ruleset.model_dump(mode="json")[section]
    model = entries.get(request.GET.get("like") or request.POST.get("_like"))
    seat.as_gm()
    if request.method != "POST":
        shown = entries.get(key, model or forms.ruleset.new_entry(section))
        context = {"campaign": campaign_id, "section": section, "key": key, "exists": key in entries}
        context |= {"title": control.label, "like": request.GET.get("like", ""), "new_key": new_id()[:8]}
        return render(
            request, "campaigns/house/entry.html", {**context, "form": control.drawn(f"{section}.{key}", shown)}
        )
    if "_remove" in request.POST:
        house_rules.change_entry(seat, section, key, lambda old: None)
    else:
        posted = form_body(request.POST)
        for step in (section, key):
            posted = posted.get(step, {}) if isinstance(posted, dict) else {}
        house_rules.change_entry(seat, section, key, lambda old: control.read(posted, old or model))
    return saved_toast(request, seat)


@require_POST
def reset(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, forms, _sections = _open(request, campaign_id)

    def with_own_numbers(rules: house_rules.Rules) -> house_rules.Rules:
        own = house_rules.after_reset(seat.campaign.game, rules)
        return rules | {name: own[name] for name in forms.numbers().children}

    if "numbers" in request.POST:
        house_rules.change(seat, with_own_numbers)
    else:
        house_rules.reset(seat.as_gm(), request.POST.get("section"), request.POST.get("key"))
    return saved_toast(request, seat)


def pack(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    if request.method == "POST":
        packs.adopt(seat, parsed_json(uploaded(request).read()))
        return saved_toast(request, seat)
    text = json.dumps(packs.pack_of(seat).model_dump(), ensure_ascii=False, indent=2)
    return download(text, f"{seat.campaign.name}.rules.json", "application/json")
