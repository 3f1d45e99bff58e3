"""Shows the GM what a change of the house rules would do, before it is saved."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import ValidationError

from core.seats import Seat
from core.storage import house_rules
from core.storage.house_rules import Edit
from core.web.problems import as_refusal, problem
from rules.core.house import preview
from rules.core.house.preview import RulesPreview
from rules.core.ruleset import Ruleset
from rules.core.text import Text
from rules.errors import RuleError


def of_ruleset(seat: Seat, new_ruleset: Ruleset) -> RulesPreview:
    """Returns what other rules would do to the party and the NPCs. Only the GM may know."""
    snapshot = seat.require_gm().stored
    return preview.preview(snapshot.game, snapshot.everyone(), snapshot.ruleset, new_ruleset)


def of_edit(seat: Seat, edit: Edit) -> RulesPreview:
    """Returns what an edit of the rules would do. It is refused for the same faults as saving it would be."""
    snapshot = seat.require_gm().stored
    return of_ruleset(seat, house_rules.edited(snapshot.game, snapshot.ruleset, edit))


def is_asked_for(request: HttpRequest) -> bool:
    """Returns whether a form was posted only to see what saving it would do."""
    return "preview" in request.GET


def _label_of(seat: Seat, field_path: str | None) -> Text | None:
    """Returns the label of the field at a dotted path, if the game has a word for it."""
    if not field_path:
        return None
    name = field_path.rpartition(".")[2]
    try:
        return seat.campaign.game.words.label(name)
    except KeyError:
        return None


def context(seat: Seat, work_out: Callable[[], RulesPreview]) -> dict[str, object]:
    """Returns the template variables for the GM's preview. A fault in a half-typed form is told in its place."""
    try:
        return {"preview": work_out()}
    except (RuleError, ValidationError) as error:
        refusal = as_refusal(error)
        assert refusal is not None
        return {"obstacle": problem(refusal).detail, "field_at_fault": _label_of(seat, refusal.field)}


def fragment(request: HttpRequest, seat: Seat, work_out: Callable[[], RulesPreview]) -> HttpResponse:
    """Returns the preview that is shown beside a form."""
    return render(request, "campaigns/house/preview.html#outcome", context(seat, work_out))
