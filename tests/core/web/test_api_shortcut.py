"""The API skips the middleware of pages, and must lose nothing else by that."""

from unittest.mock import Mock

from django.db import OperationalError

from campaigns.groups import api as groups_api


def test_the_api_skips_the_headers_of_pages_and_keeps_its_own(cast):
    reply = cast.mei.request("get", cast.campaign, **{"Accept-Language": "zh-Hant"})
    assert reply.status_code == 200
    assert "Content-Security-Policy" not in reply.headers
    assert reply.headers["X-Content-Type-Options"] == "nosniff"
    assert reply.headers["Content-Language"] == "zh-hant"
    assert int(reply.headers["Content-Length"]) == len(reply.content)


def test_the_page_of_the_apis_reference_keeps_the_headers_of_pages(cast):
    reply = cast.mei.browser.get("/api/v1/docs/")
    assert reply.status_code == 200
    assert "Content-Security-Policy" in reply.headers
    assert "X-Frame-Options" in reply.headers


def test_a_session_is_no_use_where_csrf_is_not_checked(cast):
    reply = cast.gm.browser.post(f"/api/v1/{cast.campaign}rolls/", {"expression": "1d6"}, "application/json")
    assert reply.status_code == 401


def test_a_replay_from_the_api_is_never_shown_as_a_page(cast):
    reply = cast.gm.request("get", f"{cast.campaign}replay/")
    assert reply.headers["Content-Type"].startswith("text/html")
    assert reply.headers["Content-Disposition"].startswith("attachment")


def test_a_body_that_is_too_large_is_refused_even_if_the_view_would_not_read_it(cast):
    assert cast.gm.refused("me/push/key/", padding="x" * 2**21) == (413, "too_large")


def test_a_views_failure_is_answered_as_a_problem(cast, monkeypatch):
    cast.gm.client.raise_request_exception = False
    monkeypatch.setattr(groups_api, "group_views", Mock(side_effect=ZeroDivisionError))
    assert cast.gm.refused(f"{cast.campaign}groups/", "get") == (500, "server_error")

    monkeypatch.setattr(groups_api, "group_views", Mock(side_effect=OperationalError("database is locked")))
    assert cast.gm.request("get", f"{cast.campaign}groups/").status_code == 503
