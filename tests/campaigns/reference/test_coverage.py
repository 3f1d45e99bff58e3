"""Every term that a page shows has an explanation, in every language."""

import re
from html import unescape

import pytest
from django.conf import settings
from django.utils.translation import override

from campaigns.reference import markup
from campaigns.reference.rulebooks import opening_rulebook
from rules.core.text import say
from rules.registry import GAMES
from tests.cast import Person, at

SYSTEMS = ("alpha", "infinity", "arcana")
LANGUAGES = ("en", "zh-hant", "zh-hans")
CHINESE = re.compile(r"[\u4e00-\u9fff]")


def unexplained(system, term_ids):
    missing = []
    for language in LANGUAGES:
        with override(language):
            rulebook = opening_rulebook(GAMES[system])
            for term_id in sorted(term_ids):
                explanation = rulebook.find(term_id)
                if explanation is None or (language != "en" and not CHINESE.search(explanation.summary)):
                    missing.append((term_id, language))
    return missing


def terms_in(html):
    return {unescape(term_id) for term_id in re.findall(r'data-term="([^"]*)"', html)}


def demo(system):
    """Returns a demo's GM, a player, the campaign's address, and its characters. The player has the first."""
    gm, mei = Person("gm"), Person("mei")
    campaign = f"campaigns/{gm.post('campaigns/', system=system, demo=True)['id']}/"
    mei.post(f"invites/{gm.post(f'{campaign}invites/', role='player')['code']}/accept/")
    characters = sorted(gm.get(f"{campaign}characters/")["results"], key=lambda character: character["npc"])
    mei.do(at(characters[0]["id"]), "claim")
    return gm, mei, campaign, characters


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_term_on_the_pages_of_a_demo_is_explained(db, system):
    gm, mei, campaign, characters = demo(system)
    paths = [campaign + page for page in ("", "table/", "characters/", "characters/new/", "reference/")]
    shown = set()
    for person in (gm, mei):
        for path in [*paths, at(characters[0]["id"])]:
            shown |= terms_in(person.page(path))
    for character in characters:
        shown |= terms_in(gm.page(at(character["id"])))
    assert shown
    assert unexplained(system, shown) == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_so_is_every_term_that_a_games_templates_name(system):
    named = set()
    for path in (settings.PACKAGE.parent / "templates" / "games" / system).glob("*.html"):
        named.update(re.findall(r'{% explained "([\w.]+)" ', path.read_text("utf-8")))
    assert unexplained(system, named) == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_so_is_every_score_gauge_derived_value_list_and_entry(db, system):
    gm, _mei, _campaign, characters = demo(system)
    game = GAMES[system]
    ruleset = game.starter_ruleset
    term_ids = {*game.effects.adjustable(ruleset), *game.checks.kinds(ruleset)} - {"all"}
    for library in set(ruleset.libraries()) - {"foes"}:
        term_ids.add(library)
        term_ids.update(f"{library}.{key}" for key in ruleset.library(library))
    term_ids.update(game.character_type.model_fields["sheet"].annotation.lists())
    for character in characters:
        whole = gm.get(at(character["id"]))
        term_ids.update(gauge["id"] for gauge in whole["gauges"])
        term_ids.update(name for name in whole["derived"] if name in game.words.terms)
    assert unexplained(system, term_ids) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_text_is_whole_and_its_links_lead_somewhere(system, language):
    with override(language):
        rulebook = opening_rulebook(GAMES[system])
        assert len(rulebook.topics) == sum(len(chapter.topics) for chapter in rulebook.chapters)
        for explanation in rulebook.everything():
            assert say(explanation.name, rulebook.language)
            assert "{" not in explanation.summary
            assert explanation.topic
        for topic in rulebook.topics.values():
            html = markup.as_html(rulebook, topic.body)
            assert not re.search(r"\{\{|\*\*|\.md|style=|\[[HR]\]", html), topic.id
            assert set(re.findall(r"\?topic=([\w-]+)", html)) <= set(rulebook.topics)


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_language_has_the_same_numbers_and_marks(system):
    def marks(text):
        return sorted(re.findall(r"\{\{.*?\}\}|\[[HR]\]", text))

    for chapter in GAMES[system].reference.chapters():
        for topic in chapter.topics:
            for text in (topic.body, *(term.text for term in topic.terms)):
                assert marks(text.en) == marks(text.hant) == marks(text.hans), topic.id
