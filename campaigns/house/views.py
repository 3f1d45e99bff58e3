"""These are the pages of a campaign's rules. The GM edits them, and everyone may read all but the foes.

A ruleset has libraries, such as its weapons or its effects, which hold entries by key. A URL calls a library a
`section`. The "numbers" are all the other fields of the ruleset.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.keys import new_id
from campaigns.house import foe_pictures, packs, previews, updates
from campaigns.house.forms import Forms
from campaigns.log.regions import entry_html
from campaigns.regions import render_framed
from core.seats import Seat, seat_in
from core.storage import house_rules
from core.storage.house_rules import Edit, Rules
from core.web.bodies import form_body, parsed_json, retry_of, uploaded
from core.web.downloads import download
from core.web.handling import Pool, takes_upload
from rules.core.base import difference, merged
from rules.core.house.preview import RulesPreview
from rules.core.looks import CREATURE, usual_colour
from rules.errors import MissingError

NEW_KEY_LENGTH = 8

EntryState = Literal["removed", "added", "changed", ""]
"""This says how an entry differs from the game's own. It is empty if the campaign has left the entry alone."""


@dataclass(frozen=True)
class LibraryRow:
    """This is one entry as a library's page lists it. Its name and `about` are one text, or one for each language."""

    key: str
    name: str | dict[str, str]
    about: str | dict[str, str] | None
    told: list[str]
    """These short phrases sum up the entry's other fields."""
    state: EntryState


def _forms_for(seat: Seat) -> Forms:
    return Forms(seat.campaign.game, seat.snapshot.ruleset)


def _readable_sections(seat: Seat) -> list[str]:
    return [section for section in seat.snapshot.ruleset.libraries() if seat.viewer.gm or section != "foes"]


def _check_readable(seat: Seat, section: str) -> None:
    if section not in _readable_sections(seat):
        raise MissingError


def _new_key() -> str:
    """Returns the key that an entry will get if the GM adds one."""
    return new_id()[:NEW_KEY_LENGTH]


def library_tabs(seat: Seat) -> list[tuple[str, str]]:
    """Returns the key and the name of each library that has a tab for this reader."""
    forms = _forms_for(seat)
    tabs = []
    for section in _readable_sections(seat):
        # A library that neither the game nor the campaign has filled is of use only to the GM.
        if seat.viewer.gm or forms.ruleset.library(section) or forms.game.starter_ruleset.library(section):
            tabs.append((section, forms.label(section)))
    return tabs


def _render_page(request: HttpRequest, seat: Seat, **context: object) -> HttpResponse:
    tabs = library_tabs(seat)
    return render_framed(request, seat, "campaigns/house/page.html", tab="house", sections=tabs, **context)


def saved_toast(request: HttpRequest, before: Seat) -> HttpResponse:
    """Returns a toast that says how the rules have changed, with its Undo. `before` was fetched before the save."""
    seat = seat_in(request, before.campaign.id)
    changed_at_revision = seat.campaign.house_stamp
    if changed_at_revision == before.campaign.house_stamp:
        return HttpResponse(_("Nothing has changed."), headers={"X-Toast": "saved"})
    return HttpResponse(entry_html(seat, changed_at_revision, "undo"), headers={"X-Toast": "saved"})


def _save_or_preview(request: HttpRequest, seat: Seat, edit: Edit) -> HttpResponse:
    """Saves an edit of the rules, unless the form was posted only to see what it would do."""
    seat.require_gm()
    if previews.is_asked_for(request):
        return previews.fragment(request, seat, lambda: previews.of_edit(seat, edit))
    house_rules.change(seat, edit)
    return saved_toast(request, seat)


def numbers(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the form for all the rules that are in no library, and saves it on a POST."""
    seat = seat_in(request, campaign_id)
    forms = _forms_for(seat)

    def with_posted_numbers(rules: Rules) -> Rules:
        # Only what was edited in this form is saved, so that it does not take back a change made in another tab.
        shown = parsed_json(request.POST["_shown"]) if "_shown" in request.POST else rules
        typed = forms.numbers().read(form_body(request.POST), shown)
        shown_without_blanks = merged({}, shown)
        return merged(rules, difference(shown_without_blanks, typed))

    if request.method == "POST":
        return _save_or_preview(request, seat, with_posted_numbers)
    control = forms.numbers()
    values = forms.ruleset.model_dump(mode="json", include=set(control.children))
    form = control.to_context("", values)
    return _render_page(request, seat, form=form, shown=json.dumps(values, ensure_ascii=False))


def _library_rows(forms: Forms, section: str) -> list[LibraryRow]:
    """Returns a row for each entry of a library. The game's entries that were removed have one too, to be reset."""
    game_entries = house_rules.starter_rules(forms.game)[section]
    campaign_entries = forms.ruleset.model_dump(mode="json")[section]
    changes = difference(game_entries, campaign_entries)
    control = forms.entry(section)

    rows = []
    for key, entry in (game_entries | campaign_entries).items():
        state: EntryState = ""
        if key not in campaign_entries:
            state = "removed"
        elif key not in game_entries:
            state = "added"
        elif key in changes:
            state = "changed"
        # The name and the description have their own places in the row.
        phrases = control.summary_phrases(entry | {"name": None, "about": None})
        rows.append(LibraryRow(key=key, name=entry["name"], about=entry.get("about"), told=phrases, state=state))
    return rows


def library(request: HttpRequest, campaign_id: str, section: str) -> HttpResponse:
    """Lists the entries of one library."""
    seat = seat_in(request, campaign_id)
    _check_readable(seat, section)
    forms = _forms_for(seat)
    rows = _library_rows(forms, section)
    faces = {}
    if section == "foes":
        for key, foe in forms.ruleset.foes.items():
            faces[key] = foe_pictures.face_address(campaign_id, key, foe)
    holders = {}
    if seat.viewer.gm and section in forms.ruleset.held_libraries():
        holders = updates.holders_by_entry(seat.stored, section)
    context = {"section": section, "entries": rows, "faces": faces, "holders_by_entry": holders, "new_key": _new_key()}
    return _render_page(request, seat, **context)


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
def foe_picture(request: HttpRequest, campaign_id: str, key: str) -> HttpResponse:
    """Shows the dialog for a foe's picture. A POST chooses a drawing, uploads a file or, if empty, removes the file."""
    seat = seat_in(request, campaign_id)
    foe = foe_pictures.find_foe(seat, key)
    if request.method == "POST":
        if "drawing?" in request.POST:
            foe_pictures.set_drawing(seat, key, request.POST["drawing?"] or None)
        else:
            foe_pictures.set_picture(seat, key, request.FILES.get("file"), retry_of(request))
        return saved_toast(request, seat)
    context = {
        "campaign": campaign_id,
        "key": key,
        "foe": foe,
        "colour": usual_colour(key),
        "drawings": seat.campaign.game.drawings(with_foes=True),
        "chosen_drawing": foe.drawing,
        "suited_drawing": CREATURE,
    }
    return render(request, "campaigns/house/picture.html", context)


def _posted_entry(request: HttpRequest, section: str, key: str) -> Any:
    """Returns what was posted for one entry, whose fields are named `SECTION.KEY.FIELD`."""
    posted_section = form_body(request.POST).get(section)
    if not isinstance(posted_section, dict):
        return {}
    return posted_section.get(key, {})


def _saving_edited_fields(forms: Forms, section: str, key: str, posted: Any, shown: Rules) -> Edit:
    """Returns the edit that saves only what was edited in a dialog, and so takes back no change made in another."""

    def edit(rules: Rules) -> Rules:
        typed = forms.entry(section).read(posted, shown)
        typed_rules = rules | {section: rules[section] | {key: typed}}
        if key not in rules[section]:
            return typed_rules
        # A form posts texts and leaves out defaults, so only a validated entry can be compared with what was shown.
        typed_ruleset = forms.ruleset.model_validate(typed_rules, context={"replaced": forms.ruleset})
        typed_entry = typed_ruleset.model_dump(mode="json")[section][key]
        return merged(rules, {section: {key: difference(shown, typed_entry)}})

    return edit


def entry_dialog(request: HttpRequest, campaign_id: str, section: str, key: str) -> HttpResponse:
    """Shows the GM's form for one entry of a library, and saves or removes the entry on a POST.

    An unknown key makes a new entry. With `like`, the new entry starts as a copy of the entry that has that key.
    """
    seat = seat_in(request, campaign_id)
    _check_readable(seat, section)
    seat.require_gm()
    forms = _forms_for(seat)
    control = forms.entry(section)
    entries = forms.ruleset.model_dump(mode="json")[section]
    original = entries.get(request.GET.get("like") or request.POST.get("_like"))
    removal = house_rules.editing_entry(section, key, lambda old: None)

    if request.method == "POST":
        if "_remove" in request.POST:
            return _save_or_preview(request, seat, removal)
        posted = _posted_entry(request, section, key)
        edit = house_rules.editing_entry(section, key, lambda old: control.read(posted, old or original))
        if "_shown" in request.POST:
            edit = _saving_edited_fields(forms, section, key, posted, parsed_json(request.POST["_shown"]))
        return _save_or_preview(request, seat, edit)

    if key in entries:
        entry = entries[key]
    else:
        entry = original or forms.ruleset.new_entry(section)
    context = {
        "campaign": campaign_id,
        "section": section,
        "key": key,
        "exists": key in entries,
        "is_blank": key not in entries and original is None,
        # A new foe changes nobody, so its form has the whole dialog.
        "has_preview": key in entries or section != "foes",
        "title": control.label,
        "like": request.GET.get("like", ""),
        "new_key": _new_key(),
        "form": control.to_context(f"{section}.{key}", entry),
    }
    if key in entries:
        context["shown"] = json.dumps(entry, ensure_ascii=False)
        context["removal"] = previews.context(seat, lambda: previews.of_edit(seat, removal))
    return render(request, "campaigns/house/entry.html", context)


def _reset_edit(seat: Seat, fields: QueryDict) -> Edit:
    """Returns the reset that a form names: of the numbers, one section, one entry or, if it is empty, everything."""
    game = seat.campaign.game
    if "numbers" not in fields:
        return house_rules.resetting(game, fields.get("section"), fields.get("key"))
    field_names = _forms_for(seat).numbers().children

    def with_games_numbers(rules: Rules) -> Rules:
        games_rules = house_rules.after_reset(game, rules)
        return rules | {name: games_rules[name] for name in field_names}

    return with_games_numbers


@require_http_methods(["GET", "POST"])
def reset(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows what going back to the game's own rules would do, and goes back on a POST."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        return _save_or_preview(request, seat, _reset_edit(seat, request.POST))

    context = previews.context(seat, lambda: previews.of_edit(seat, _reset_edit(seat, request.GET)))
    context["title"] = _("Go back to the game's own rules")
    if not request.GET:
        context["warning"] = _("This also removes all that you added to the library. Go on?")
    return render(request, "campaigns/house/preview.html#confirmation", context)


def pack(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Downloads the house rules as a file. A POST takes the rules from such a file."""
    seat = seat_in(request, campaign_id).require_gm()

    def preview_of_upload() -> RulesPreview:
        document = parsed_json(uploaded(request).read())
        return previews.of_ruleset(seat, packs.ruleset_after(seat.campaign.game, seat.snapshot.ruleset, document))

    if request.method == "POST" and previews.is_asked_for(request):
        return previews.fragment(request, seat, preview_of_upload)
    if request.method == "POST":
        document = parsed_json(uploaded(request).read())
        packs.adopt(seat, document)
        return saved_toast(request, seat)
    text = json.dumps(packs.pack_of(seat).model_dump(), ensure_ascii=False, indent=2)
    return download(text, f"{seat.campaign.name}.rules.json", "application/json")
