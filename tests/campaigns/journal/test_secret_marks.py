"""Every way of marking a secret in a page keeps it with the GM."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from campaigns.journal import markup, old_pages, reading
from campaigns.models import Page, PageVersion
from core.markup import passages
from core.models import Campaign, Entry
from core.storage import formats
from rules.characters import Viewer
from tests.campaigns.journal.test_journal import write
from tests.campaigns.journal.test_journal_secrets import show

SECRETS = [
    ":::gm\n```\n:::\n```\nBUTLER\n:::",
    ":::gm\n~~~\n:::\n~~~\nBUTLER\n:::",
    ":::gm\n````\n```\n:::\n```\n:::\n````\nBUTLER\n:::",
    ":::gm\n```\n    ```\n:::\n```\nBUTLER\n:::",
    ":::gm\n- ```\n  :::\n  ```\nBUTLER\n:::",
    ":::gm\n> ```\n> :::\n> ```\nBUTLER\n:::",
    ":::gm\n```\n:::gm\nx\n:::\n```\nBUTLER\n:::",
    ":::gm ```\n:::\n``` BUTLER :::",
    ":::gm\nEnd with `:::` or ``a ` :::``. BUTLER\n:::",
    ":::gm\ncode:\n\n    :::\n\nBUTLER\n:::",
    ":::gm\n\\::: BUTLER\n:::",
    ":::gm\n::: warning\nx\n:::\nBUTLER\n:::",
    ":::gm\n%% ::: %% BUTLER\n:::",
    ":::gm BUTLER, 100%% :::",
    ":::gm a stray ` BUTLER :::",
    "%%BUTLER%%",
    "％％BUTLER％％",
    "%%\nBUTLER\n\nBUTLER\n%%",
    "%% `%%` BUTLER %%",
    "%% :::gm BUTLER ::: BUTLER %%",
    "%%\n> [!secret]\n> BUTLER\n%%",
    "<!-- BUTLER\n\nBUTLER -->",
    "> [!secret]- BUTLER\n> BUTLER\n>\n> BUTLER",
    ">[!SECRET|wide]+\n>BUTLER\nBUTLER goes on",
    "> [!gm] BUTLER\n> > [!note]\n> > BUTLER",
    "- > [!secret]\n  > BUTLER",
    "> [!秘密] BUTLER",
]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_is_cut_out_whole_and_the_gm_sees_it_marked(secret):
    body = f"Before.\n\n{secret}\n\nAfter."
    assert passages.without_secrets(body) == "Before.\n\nAfter."
    before, _, marked = markup.render(body, {}, str).partition('<aside class="secret">')
    assert "BUTLER" not in before + marked.rpartition("</aside>")[2]
    assert "BUTLER" in marked


@pytest.mark.parametrize(
    ("body", "public"),
    [
        ("Kind.%%BUTLER%% Old.", "Kind. Old."),
        ("Kind. %%BUTLER\n\nBUTLER", "Kind."),
        ("Kind.\n:::gm\n```\n:::\nBUTLER", "Kind."),
        ("`%%` is a mark.%%BUTLER%%", "`%%` is a mark."),
        ("```\n%% a graph\n```\n%%BUTLER%%", "```\n%% a graph\n```"),
        ("```\n%%BUTLER%%", "```"),
        ("Kind. %%it`s%% Old `x`. %%BUTLER%%", "Kind."),
        ("Kind. %%one%% Old. %%BUTLER", "Kind.  Old."),
        ("> [!note] Open\n> > [!secret]\n> > BUTLER\n>\n> Open too", "> [!note] Open\n\n>\n> Open too"),
        ("> [!secret]\n> BUTLER\n## Open", "## Open"),
        ("- a\n\n    :::gm\n    BUTLER\n\n    :::\n\nOpen", "- a\n\n    \n\nOpen"),
    ],
)
def test_where_a_secret_ends(body, public):
    assert passages.without_secrets(body) == public


def everything_read_by(person, cast, page):
    paths = [page, f"{page}history/", f"{cast.campaign}search/?q=Kind", f"{cast.campaign}search/?q=BUTLER"]
    answers = [str(person.get(path)) for path in [*paths, f"{cast.campaign}log/", f"{cast.campaign}stage/"]]
    screens = [page, f"{page}history/", f"{cast.campaign}table/"]
    screens += [f"{cast.campaign}replay/?form={form}" for form in ("html", "markdown", "bbcode")]
    return "\n".join([*answers, *map(person.page, screens)])


def test_comments_and_callouts_reach_no_player_through_a_page_or_a_scene(cast):
    text = "Kind.%%BUTLER%% [[BUTLER]] [[BUTLER|The maid]] bows.\n\n> [!secret]\n> BUTLER"
    page = write(cast, "Inn", text)
    show(cast, page)
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Inn", text=text)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    assert "BUTLER" not in everything_read_by(cast.mei, cast, page)
    assert cast.mei.get(f"{cast.campaign}stage/")["scene"]["text"] == "Kind. ＿＿＿ The maid bows."
    assert cast.gm.get(f"{cast.campaign}scenes/")["results"][0]["text"] == text


@pytest.mark.parametrize("secret", ["%%BUTLER%%", "<!-- BUTLER -->", "> [!secret]\n> BUTLER"])
@pytest.mark.parametrize("edit", ["```\nKind.\n```", "Kind.\nAnd old.", "`\nKind.\n`", "`%%`\nKind."])
def test_no_edit_by_a_player_uncovers_a_secret_or_hides_her_words(cast, secret, edit):
    page = write(cast, "Diary", "Kind.", cast.mei)
    cast.gm.patch(page, body=f"Kind.\n\n{secret}")
    assert cast.mei.patch(page, body=edit)["body"].split() == edit.split()
    assert "BUTLER" in cast.gm.get(page)["body"]


def upgrade():
    migration = import_module("campaigns.migrations.0010_hide_journal_secrets")
    migration.hide_secrets(apps, SimpleNamespace(connection=connection))


def test_the_upgrade_hides_the_secrets_of_pages_that_were_stored_before(cast):
    body = "Kind.%%BUTLER%%\n\n:::gm\n```\n:::\n```\nBUTLER\n:::"
    page = write(cast, "Inn", body)
    Page.objects.update(public_body="Kind.%%BUTLER%%\n\n```\nBUTLER\n:::")
    upgrade()
    assert "BUTLER" not in everything_read_by(cast.mei, cast, page)
    assert cast.gm.get(page)["body"] == body


def test_the_upgrade_keeps_the_words_of_a_players_own_links(cast):
    page = write(cast, "Diary", "one", cast.mei)
    PageVersion.objects.update(body="[[Someday]]")
    Page.objects.update(body="[[Someday]]")
    cast.gm.patch(page, body="[[Someday]] [[BUTLER]]")
    upgrade()
    assert cast.mei.get(page)["body"] == "[[Someday]] [[＿＿＿]]"


def test_a_file_from_before_links_were_blanked_is_protected_as_it_is_imported(cast, monkeypatch):
    monkeypatch.setattr(old_pages, "LAST_FORMAT_WITH_OPEN_LINKS", formats.current_version())
    cast.hero(cast.mei)
    cast.gm.post(f"{cast.campaign}scenes/", title="BUTLER")
    diary = write(cast, "Diary", "one", cast.mei)
    PageVersion.objects.update(body="[[Someday]] [[BUTLER]]")
    cast.gm.patch(diary, body="[[Someday]] [[BUTLER]] [[BUTLER too]]")
    write(cast, "Inn", "Kind.%%BUTLER%% [[BUTLER again]]\n\n> [!secret]\n> BUTLER")

    file = b"".join(cast.gm.request("get", f"{cast.campaign}export/"))
    copy = Campaign.objects.get(id=cast.gm.upload("campaigns/import/", file).json()["id"])
    assert {page.title: reading.body_for(page, Viewer()) for page in copy.pages.all()} == {
        "Diary": "[[Someday]] [[＿＿＿]] [[＿＿＿]]",
        "Inn": "Kind. [[＿＿＿]]",
    }


def test_the_upgrade_takes_withdrawn_handouts_out_of_the_players_log(cast):
    for title in ("Open", "Withdrawn", "Erased"):
        show(cast, write(cast, title, "x"))
    Page.objects.filter(title="Withdrawn").update(visibility="gm")
    Page.objects.filter(title="Erased").delete()
    entries = Entry.objects.count()
    upgrade()
    assert cast.said(cast.mei) == ["The GM shows “Open”"]
    assert Entry.objects.count() == entries
