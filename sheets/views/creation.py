"""Serves the page for creating a character. It shows one step, which is posted at every change and drawn again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from core.seats import Seat, seat_in
from core.web.bodies import form_body, retry_of
from rules.core.creation import Draft, DraftRoll, DraftSuggestion
from sheets import drafts


def _is_begun(draft: Draft) -> bool:
    """Returns whether any choice about the character has been made."""
    blank_draft = type(draft)(npc=draft.npc, step=draft.step)
    return draft != blank_draft


def _render_draft(
    request: HttpRequest, seat: Seat, template: str, draft: Draft, faces: object = None, untouched: bool = False
) -> HttpResponse:
    """Renders the page or its form. `faces` is what the player has typed for real dice and not yet used.

    An `untouched` draft has just been suggested whole. Only then is another one offered, since nothing would be lost.
    """
    steps = draft.steps(seat.snapshot.ruleset)
    step_ids = [step.id for step in steps]
    position = step_ids.index(draft.step) if draft.step in step_ids else 0
    context = {
        "seat": seat,
        "campaign": seat.campaign,
        "tab": "characters",
        "system": seat.campaign.system,
        "draft": draft,
        "begun": _is_begun(draft),
        "untouched": untouched,
        "steps": steps,
        "step": steps[position],
        "previous_step": steps[position - 1] if position > 0 else None,
        "next_step": steps[position + 1] if position + 1 < len(steps) else None,
        "faces": faces or "",
        "page": draft.page(seat.snapshot.ruleset),
    }
    return render(request, template, context)


def _finish(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Turns the draft into a character, and sends the browser to its sheet."""
    receipt = drafts.finish(seat, retry_of(request))
    # If the browser sent this request twice, the second creates no character. But `create` has just saved its form
    # as a new draft, which must not be left behind.
    drafts.discard(seat)
    return HttpResponseClientRedirect(reverse("character", args=[receipt.result["character"]]))


def create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the member's draft, or saves the posted form to it.

    The field `_step` says what the pressed button does, and `_go` names the step that it leads to.
    """
    seat = seat_in(request, campaign_id)
    if request.method != "POST":
        return _render_draft(request, seat, "sheets/create.html", drafts.load(seat))

    action = request.POST.get("_step")
    if action == "discard":
        drafts.discard(seat)
        return HttpResponseClientRefresh()

    choices = form_body(request.POST)
    faces = choices.pop("faces", None)
    if "_go" in request.POST:
        choices["step"] = request.POST["_go"]
    draft = drafts.edit(seat, choices)
    if action == "finish":
        return _finish(request, seat)
    untouched = False
    if action in ("suggest", "suggest_another"):
        suggestion = DraftSuggestion(start_over=action == "suggest_another")
        untouched = suggestion.start_over or not _is_begun(draft)
        draft = drafts.suggest(seat, suggestion, retry_of(request))
    if action == "roll":
        draft = drafts.roll(seat, DraftRoll(faces=faces), retry_of(request))
        faces = None
    return _render_draft(request, seat, "sheets/create.html#form", draft, faces, untouched)
