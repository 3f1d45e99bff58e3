"""Serves the Rules page, and the explanation that a tap on a term opens."""

from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.excerpts import excerpt_round
from campaigns.reference import markup
from campaigns.reference.api import Query
from campaigns.reference.rulebooks import opening_rulebook, rulebook_of
from campaigns.regions import render_framed
from core.seats import Seat, seat_in
from core.web.handling import slow
from rules.characters import Character
from rules.core.reference.rulebook import Explanation, Rulebook
from rules.core.reference.source import Topic
from rules.core.scripts import folded, holds_all
from rules.core.text import Text, say
from rules.errors import MissingError
from rules.registry import GAMES

Context = dict[str, Any]


class FoundTopic(NamedTuple):
    """A topic whose text has the words that were searched for."""

    topic: Topic
    excerpt: str


def _primer_context(rulebook: Rulebook) -> Context:
    primer = rulebook.game.reference.primer()
    if primer is None:
        return {"setting": rulebook.game.about}
    steps = [(step.title, markup.as_html(rulebook, step.text)) for step in primer.steps]
    return {"setting": primer.setting, "steps": steps}


def _search_context(rulebook: Rulebook, query: str) -> Context:
    words = folded(query).split()
    found_topics = []
    for topic in rulebook.topics.values():
        text = markup.as_plain_text(rulebook, topic.body)
        if holds_all(f"{say(topic.title, rulebook.language)} {text}", words):
            found_topics.append(FoundTopic(topic, excerpt_round(text, words[0])))
    return {"found_terms": rulebook.search(query), "found_topics": found_topics}


def _topic_context(rulebook: Rulebook, topic: Topic) -> Context:
    terms = []
    entries_by_library: dict[Text, list[Explanation]] = {}
    for explanation in rulebook.everything():
        if explanation.topic is not topic:
            continue
        if explanation.library is None:
            terms.append(explanation)
        # A topic that has a table of a library need not list its entries again.
        elif f"table.{explanation.library}" not in topic.body.en:
            library_name = rulebook.game.words.label(explanation.library)
            entries_by_library.setdefault(library_name, []).append(explanation)

    in_order = [None, *rulebook.topics.values(), None]
    place = in_order.index(topic)
    return {
        "topic": topic,
        "body": markup.as_html(rulebook, topic.body),
        "is_off": not rulebook.is_on(topic),
        "terms": terms,
        "libraries": list(entries_by_library.items()),
        "previous": in_order[place - 1],
        "next": in_order[place + 1],
    }


@slow
def rules_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the primer, or the results for `?q=`, or one `?topic=`. An unknown topic gets the primer."""
    seat = seat_in(request, campaign_id)
    rulebook = rulebook_of(seat)
    query = Query.model_validate(request.GET.dict()).q.strip()
    topic = rulebook.topics.get(request.GET.get("topic", ""))

    context: Context = {"tab": "rules", "q": query, "chapters": rulebook.chapters}
    if query:
        context |= _search_context(rulebook, query)
    elif topic:
        context |= _topic_context(rulebook, topic)
    else:
        context |= _primer_context(rulebook)

    # The search box asks for the results alone, as its reader types.
    if request.headers.get("HX-Target") == "reading":
        return render(request, "campaigns/reference/page.html#reading", context | {"campaign": seat.campaign})
    return render_framed(request, seat, "campaigns/reference/page.html", **context)


def _readable_character(seat: Seat, character_id: str) -> Character | None:
    """Returns a character whose sheet the viewer may read. One that is secret is answered as one that is not there."""
    if not character_id.isalnum():
        return None
    try:
        character = seat.snapshot.character(character_id, seat.viewer)
    except MissingError:
        return None
    if not seat.viewer.reads(character):
        return None
    return character


def explain(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Explains a `?term=` by the campaign's rules, with the working for a `?character=`."""
    seat = seat_in(request, campaign_id)
    rulebook = rulebook_of(seat)
    explanation = rulebook.find(request.GET.get("term", ""))
    character = _readable_character(seat, request.GET.get("character", ""))

    context: Context = {"explanation": explanation, "campaign": seat.campaign}
    if explanation and character:
        context["character_name"] = character.name
        context["breakdown"] = rulebook.working(explanation, character)
        context["gauge"] = rulebook.gauge(explanation, character)
    return render(request, "campaigns/reference/explanation.html", context)


@login_not_required
def explain_to_visitor(request: HttpRequest) -> HttpResponse:
    """Explains a `?term=` of a `?game=` on a page that belongs to no campaign, such as a shared sheet."""
    context: Context = {}
    game = GAMES.get(request.GET.get("game", ""))
    if game:
        context["explanation"] = opening_rulebook(game).find(request.GET.get("term", ""))
    return render(request, "campaigns/reference/explanation.html", context)
