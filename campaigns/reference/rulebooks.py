"""Makes the rulebook that a reader sees, and says where each of its terms is on the Rules page."""

from functools import cache
from typing import Any

from django.urls import reverse

from campaigns.house.forms import Forms
from core.models import Campaign
from core.seats import Seat
from core.web.language import current_language
from rules.core.game import Game
from rules.core.reference.rulebook import Explanation, Rulebook, opening_ruleset
from rules.core.ruleset import Ruleset


def _rulebook(game: Game, ruleset: Ruleset) -> Rulebook:
    # An entry's numbers are worded as they are in the library's own list, so a new field is explained at once.
    form_of = cache(Forms(game, ruleset).entry)

    def find_facts(library: str, entry: dict[str, Any]) -> list[str]:
        return form_of(library).summary_phrases(entry)

    return Rulebook(game, ruleset, current_language(), find_facts)


def rulebook_of(seat: Seat) -> Rulebook:
    """Returns the rules of the seat's campaign, in the active language."""
    return _rulebook(seat.campaign.game, seat.snapshot.ruleset)


def opening_rulebook(game: Game) -> Rulebook:
    """Returns the rules that a new campaign of this game has, in the active language."""
    return _rulebook(game, opening_ruleset(game))


def address_of(campaign: Campaign, explanation: Explanation) -> str:
    """Returns the address of the topic that a term belongs to, or of the Rules page if it belongs to none."""
    if explanation.topic is None:
        return reverse("reference", args=[campaign.id])
    return reverse("reference", args=[campaign.id], query={"topic": explanation.topic.id})
