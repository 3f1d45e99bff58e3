"""Cached equals uncached, and patched equals freshly loaded, for every viewer, after random commands and undos.

The fresh pages are rendered by Django itself, so these tests also check the compiled templates against it.
"""

import json
from functools import partial
from random import Random

import pytest
from django.db import connection
from django.template import Context, Engine
from django.test.utils import CaptureQueriesContext
from django.utils.safestring import SafeString
from pydantic_core import PydanticSerializationError, to_json

from campaigns.regions import summary_from
from combat import regions as combat_regions
from core.live import feed, parts, patches
from core.live.hub import HUB
from core.live.listener import Listener
from core.live.messages import PageOptions, Subscription
from core.live.pages import PAGES
from core.live.renderer import Renderer, reused
from core.models import Campaign
from core.storage import commands
from core.storage.memo import Memo
from core.storage.snapshot import Snapshot
from core.templating import compiler
from rules.characters import Viewer
from rules.core.base import Frozen, View
from rules.core.channels import CHANNELS
from rules.dice.source import Dice
from rules.views.characters import CharacterSummary
from tests.cast import Person, at
from tests.improvised import ROLES, Evening, EveningApart, Exploration, ExplorationApart, patched
from tests.tinkering import TINKERED, Tinkering

STEPS = 60


def render_by_django(template_name, variables):
    return compiler.template_named(template_name).render(Context(dict(variables)))


class Screens:
    """Open pages, fed as the hub feeds them: from what each write hands over."""

    def __init__(self, monkeypatch, capture_commits, campaign_id, wanted):
        self.monkeypatch, self.capture_commits, self.feed = monkeypatch, capture_commits, feed.Feed(campaign_id)
        self.listeners = {subscription: Listener(subscription) for subscription in wanted}
        self.shown = {subscription: {} for subscription in wanted}
        monkeypatch.setattr(feed, "close_old_connections", lambda: None)
        self.draw(None)

    def draw(self, saved):
        """What each page was sent."""
        drawn = self.feed.draw(self.listeners, saved)
        sent = {}
        for subscription, listener in self.listeners.items():
            if drawn[subscription]:
                listener.offer(drawn[subscription])
            for message in listener.news():
                sent[subscription] = json.loads(message)["regions"]
                self.shown[subscription] = patched(self.shown[subscription], sent[subscription])
        return sent

    def handed_over(self, change):
        published = []
        self.monkeypatch.setattr(HUB, "publish", lambda campaign, saved=None: published.append(saved))
        self.monkeypatch.setattr(HUB, "publish_command", lambda campaign, saved: published.append(saved))
        with self.capture_commits(execute=True):
            change()
        return published[-1]

    def check(self, subscriptions):
        with self.monkeypatch.context() as patching:
            patching.setattr(parts, "CACHE", parts.PartCache(0))
            patching.setattr(compiler, "render", render_by_django)
            for subscription in subscriptions:
                if fresh := feed.frame_for(Snapshot(Campaign.objects.get(id=subscription.campaign)), subscription):
                    whole_page = json.loads(to_json(patches.between({}, fresh.regions)))
                    assert self.shown[subscription] == patched({}, whole_page), subscription


@pytest.fixture
def screens(db, monkeypatch, django_capture_on_commit_callbacks):
    return lambda *given: Screens(monkeypatch, django_capture_on_commit_callbacks, *given)


def page(campaign_id, person, name="table_page", language="en", **more):
    role = ROLES[person.user.username]
    who = {"campaign": campaign_id, "user": person.user.id, "role": role}
    return Subscription(**who, language=language, page=name, **more)


@pytest.fixture
def play(screens, monkeypatch):
    def evening(system, must_happen=frozenset(), kind=Evening):
        people, dice = {name: Person(name) for name in ROLES}, Random(0)
        monkeypatch.setattr(commands, "new_dice", lambda: Dice(dice))
        evening = kind(system, lambda name, *request: people[name].request(*request))
        tables = [page(evening.id, person) for person in people.values()]
        beside = PageOptions(channels=CHANNELS, view="stage", notes=evening.notes)
        others = [
            page(evening.id, people["gm"], "screen_page", for_all=True),
            page(evening.id, people["mei"], language="zh-hant"),
            page(evening.id, people["gm"], options=PageOptions(eyes=True, group="rest")),
            *(page(evening.id, people[name], options=beside) for name in ("gm", "jun")),
            *(page(evening.id, people[name], "sheet_page", subject=evening.heroes[0]) for name in ("gm", "mei", "jun")),
            *(page(evening.id, people[name], "characters_page") for name in ("mei", "jun")),
            *(page(evening.id, people["jun"], name) for name in ("overview_page", "stash_page")),
            page(evening.id, people["mei"], "stash_page"),
        ]
        open_pages = screens(evening.id, tables + others)
        for number in range(8 * STEPS):
            if number >= STEPS and evening.done.keys() >= must_happen:
                break
            open_pages.draw(open_pages.handed_over(evening.step))
            # Drawing afresh is slow, and a stale part stays stale, so the pages take turns.
            open_pages.check([tables[number % len(tables)], others[number % len(others)]])
        return evening

    return evening


@pytest.mark.parametrize(
    ("system", "must_happen"),
    [
        ("alpha", {"attack", "end_turn", "hide", "declare", "move", "put", "door"}),
        ("infinity", {"attack", "end_turn", "hide", "brace", "move", "put", "paint"}),
        ("arcana", {"draw", "play", "resolve"}),
    ],
)
def test_every_page_follows_an_evening_exactly(play, system, must_happen):
    must_happen = must_happen | {"undo", "expose", "hand_over", "say", "show", "call_check"}
    assert play(system, must_happen).done.keys() >= must_happen


@pytest.mark.parametrize("system", ["alpha", "arcana"])
def test_every_page_follows_an_exploration_exactly(play, system):
    must_happen = {"move", "door", "put", "undo"}
    assert play(system, must_happen, Exploration).done.keys() >= must_happen


@pytest.mark.parametrize(
    ("system", "kind", "must_happen"),
    [
        ("alpha", EveningApart, {"attack", "end_turn"}),
        ("arcana", EveningApart, {"draw", "contest"}),
        ("infinity", ExplorationApart, {"move", "door"}),
    ],
)
def test_every_page_follows_a_split_party_exactly(play, system, kind, must_happen):
    must_happen = must_happen | {"split", "rejoin", "undo"}
    assert play(system, must_happen, kind).done.keys() >= must_happen


def test_every_page_follows_a_gm_who_tinkers_exactly(play):
    assert play("alpha", TINKERED, Tinkering).done.keys() >= TINKERED


def test_the_evening_notices_a_read_that_is_not_noted(play, monkeypatch):
    monkeypatch.setattr(Memo, "carry_over", lambda memo, earlier, changes: memo.lasting.update(earlier))
    with pytest.raises(AssertionError, match="_page"):
        play("alpha", must_happen={"the longest evening"})


@pytest.fixture
def add_to_template(monkeypatch):
    """Puts some source after a template, as if someone had edited it."""

    def add(name, source):
        compiled = compiler.template_named
        edited = Engine.get_default().from_string(f'{{% include "original" %}}{source}')
        replaced = {name: edited, "original": compiled(name)}
        monkeypatch.setattr(compiler, "template_named", lambda wanted: replaced.get(wanted) or compiled(wanted))
        monkeypatch.setattr(parts, "CACHE", parts.PartCache(2**20))

    return add


@pytest.fixture
def duel(cast):
    heroes = cast.hero(cast.mei, "甲"), cast.hero(cast.jun, "乙")
    cast.start(cast.foe(), *heroes)
    return heroes, [page(cast.id, person) for person in (cast.mei, cast.jun)]


def test_a_new_condition_in_a_template_needs_no_other_change(cast, duel, screens, add_to_template):
    (hero, other), (mei, jun) = duel
    add_to_template("combat/roster.html#row", "{% if row.character.mine %}MINE{% endif %}")
    add_to_template("combat/strip.html#strip", "{% if fight.decided %}DECIDED{% endif %}")
    open_pages = screens(cast.id, [mei, jun])
    for viewer, own in ((mei, hero), (jun, other)):
        assert [key for key, row in open_pages.shown[viewer]["order"] if "MINE" in row] == [own]
    for character in (hero, other):
        assert "DECIDED" not in open_pages.shown[mei]["strip"]
        open_pages.draw(open_pages.handed_over(partial(cast.step, "mark_out", character=character, out=True)))
    assert "DECIDED" in open_pages.shown[mei]["strip"]


def test_a_new_field_in_a_view_needs_no_other_change(cast, duel, screens, add_to_template, monkeypatch):
    (hero, _), (mei, jun) = duel

    class SummaryWithPurse(CharacterSummary):
        purse: int | None

    def with_purse(system, ruleset, character, viewer, names):
        summary = summary_from(system, ruleset, character, viewer, names)
        return SummaryWithPurse(**dict(summary), purse=character.sheet.money if viewer.controls(character) else None)

    monkeypatch.setattr(combat_regions, "summary_from", with_purse)
    add_to_template("combat/roster.html#row", "purse={{ row.character.purse }}.")
    open_pages = screens(cast.id, [mei, jun])
    open_pages.draw(open_pages.handed_over(lambda: cast.gm.do(at(hero), "edit", sheet={"money": 777})))
    assert "purse=777." in dict(open_pages.shown[mei]["order"])[hero]
    assert "purse=None." in dict(open_pages.shown[jun]["order"])[hero]


def test_a_function_that_starts_to_read_something_else_is_run_again_when_that_changes(cast, screens, monkeypatch):
    runs = []

    @reused
    def purse(renderer):
        runs.append(renderer.snapshot.stash.money)
        return parts.text_part(str(runs[-1]))

    monkeypatch.setitem(PAGES, "purse_page", lambda renderer, subject: {"purse": purse(renderer)})
    hero, mei = cast.hero(), page(cast.id, cast.mei, "purse_page")
    open_pages = screens(cast.id, [mei])
    open_pages.draw(open_pages.handed_over(lambda: cast.gm.do(at(hero), "damage", amount=1)))
    open_pages.draw(open_pages.handed_over(lambda: cast.gm.do(f"{cast.campaign}stash/", "fund", amount=5)))
    assert (runs, open_pages.shown[mei]["purse"]) == ([0, 5], "5")


def test_a_template_takes_no_database_row_and_a_builder_sees_only_its_inputs(cast):
    renderer = Renderer(Snapshot(Campaign.objects.get(id=cast.id)), Viewer())
    with pytest.raises(PydanticSerializationError):
        renderer.render("table/undo.html", undo=cast.gm.user)
    with pytest.raises(TypeError, match="could read more than its inputs"):
        renderer.render_from("table/undo.html", lambda: {"undo": renderer.viewer.id})


def test_inputs_that_would_be_drawn_differently_have_different_keys():
    class Hurt(View):
        hp: int

    class Well(View):
        hp: int

    assert parts.stand_in(Hurt(hp=1)) != parts.stand_in(Well(hp=1))
    assert parts.stand_in(SafeString("<b>")) != parts.stand_in("<b>")
    with pytest.raises(TypeError):
        parts.stand_in(iter([1]))


def test_no_view_hides_a_field_from_its_digest(db):
    Person("gm").get("schema/")
    models, hidden = [View, Frozen], []
    for model in models:
        models += model.__subclasses__()
        hidden += [name for name, field in model.model_fields.items() if field.exclude or field.exclude_if]
        hidden += model.__private_attributes__
    assert len(models) > 100
    assert hidden == []


def test_a_blow_sends_its_rows_and_its_entry_and_reads_nothing_back(cast, screens):
    hero, other, foe = cast.hero(cast.mei), cast.hero(cast.jun), cast.foe()
    cast.start(foe, hero, other)
    mei = page(cast.id, cast.mei)
    open_pages = screens(cast.id, [mei, page(cast.id, cast.gm)])
    saved = open_pages.handed_over(lambda: cast.gm.do(at(other), "damage", amount=1))
    with CaptureQueriesContext(connection) as queries:
        sent = open_pages.draw(saved)[mei]
    assert [query["sql"].split()[:2] for query in queries] == [["SELECT", "revision"]]
    assert {name: list(patch["put"]) for name, patch in sent.items()} == {"order": [other], "log": [str(cast.revision)]}


def test_a_part_that_came_out_empty_is_not_drawn_again(cast, screens, monkeypatch):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(foe, hero)
    open_pages = screens(cast.id, [page(cast.id, cast.mei), page(cast.id, cast.gm)])
    drawn, render = [], parts.render_uncached
    monkeypatch.setattr(parts, "render_uncached", lambda name, context: drawn.append(name) or render(name, context))
    open_pages.draw(open_pages.handed_over(lambda: cast.gm.do(at(foe), "damage", amount=1)))
    assert "combat/roster.html#row" in drawn
    assert "campaigns/calls.html" not in drawn


def test_what_a_write_handed_over_is_not_drawn_for_a_member_who_has_since_been_removed(cast, screens):
    mei = page(cast.id, cast.mei)
    open_pages = screens(cast.id, [mei])
    saved = open_pages.handed_over(lambda: cast.gm.do(cast.campaign, "say", text="hello"))
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")
    assert open_pages.draw(saved) == {}
