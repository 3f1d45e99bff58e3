"""Saving a page again after its answer was lost."""

import pytest

from campaigns.models import Page
from tests.campaigns.journal.test_journal import write

KEY = {"Idempotency-Key": "one"}


def test_a_new_page_that_is_sent_twice_is_one_page(cast):
    path, fields = f"/{cast.campaign}journal/new/", {"title": "Diary", "text": "x"}
    first, second = (cast.mei.browser.post(path, fields, headers={"HX-Request": "true", **KEY}) for _ in range(2))
    assert first["HX-Redirect"] == second["HX-Redirect"]
    assert Page.objects.count() == 1


def test_a_retry_does_not_open_a_page_that_has_since_been_made_secret(cast):
    def create():
        return cast.mei.request("post", f"{cast.campaign}pages/", {"title": "Diary"}, **KEY)

    cast.gm.patch(f"pages/{create().json()['id']}/", visibility="gm", body="A secret.")
    assert create().status_code == 404


@pytest.mark.parametrize("writer", ["gm", "mei"])
def test_an_edit_that_is_sent_twice_does_not_clash_with_itself(cast, writer):
    person = getattr(cast, writer)
    page = write(cast, "Diary", "one", cast.mei)
    cast.gm.patch(page, body="one\n\n%%secret%%")
    edit = {"title": "Days", "body": "two\n\n\n[[Someday|then]]", "version": person.get(page)["version"]}
    assert person.patch(page, **edit)["body"] == person.patch(page, **edit)["body"]
    assert len(cast.gm.get(f"{page}history/")["results"]) == 3
    assert person.refused(page, "patch", **edit | {"body": "three"}) == (409, "stale_text")
