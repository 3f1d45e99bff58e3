"""Lists the routes whose views are marked, so that a mark cannot be lost or hidden under another decorator."""

import socket
from contextlib import closing

import httpx
from django.urls import URLResolver, get_resolver

from core.web import handling
from core.web.handling import MEGABYTE, Handling, Pool

SLOW_ROUTES = {
    # Exports and imports
    "api_export", "api_export_campaign", "api_export_party", "api_import_characters", "api_my_data", "api_replay",
    "export", "export_campaign", "export_dialog", "export_party", "import_characters", "my_data", "replay",
    # Adventures
    "adventure_cover", "adventure_upload", "api_adventure", "api_adventure_cover", "api_adventure_upload",
    "api_run_again", "api_share_adventure", "api_take_adventure_out", "export_adventure", "run_again",
    "share_adventure", "take_adventure_out",
    # The catalogue
    "api_catalogue", "api_catalogue_entry", "api_catalogue_foes", "api_catalogue_pack", "api_catalogue_proposals",
    "catalogue", "catalogue_change", "catalogue_edit", "catalogue_entry", "catalogue_foes", "catalogue_new",
    "catalogue_pack", "catalogue_paste", "catalogue_remove", "catalogue_results", "catalogue_starter",
    # Measuring and erasing
    "api_bin_erase", "api_erase_campaign", "api_storage", "erase_account", "erase_campaign", "storage",
    # Pictures
    "api_board_picture", "api_map_picture", "board_tile", "encounter_tile", "route_picture",
    # Waiting for a push service
    "api_nudge", "api_test_device", "nudge", "test_device",
    # Long calculations
    "api_forecast", "api_rules", "api_search", "forecast", "reference", "schema", "search",
    "api_comparison", "api_comparison_fights", "compare_charts", "compare_fights",
}  # fmt: skip

CAMPAIGN = Handling(Pool.CAMPAIGN_IMPORT, 2000 * MEGABYTE, is_upload=True, checks_sender_first=True)
MAP = Handling(Pool.PICTURES, 100 * MEGABYTE, is_upload=True)
IMAGE = Handling(Pool.PICTURES, 40 * MEGABYTE, is_upload=True)
CATALOGUE = Handling(Pool.SLOW, 100 * MEGABYTE, is_upload=True)
CHARACTERS = Handling(Pool.SLOW, 10 * MEGABYTE, is_upload=True, leaves_garbage=True)
SOUND = Handling(Pool.SLOW, 30 * MEGABYTE, is_upload=True)
UPLOAD_ROUTES = {
    "api_import_campaign": CAMPAIGN,
    "import_campaign": CAMPAIGN,
    "api_adventure": CAMPAIGN,
    "api_preview_adventure": CAMPAIGN,
    "preview_adventure": CAMPAIGN,
    "export_adventure": Handling(Pool.SLOW, 40 * MEGABYTE, is_upload=True),
    "api_board": MAP,
    "api_map_board": MAP,
    "board_settings": MAP,
    "encounter_settings": MAP,
    "new_map": MAP,
    "api_foe_picture": IMAGE,
    "foe_picture": IMAGE,
    "api_images": IMAGE,
    "api_say_with_picture": IMAGE,
    "say": IMAGE,
    "api_portrait": IMAGE,
    "portrait": IMAGE,
    "route_picture": IMAGE,
    "upload_backdrop": IMAGE,
    "api_sounds": SOUND,
    "sounds_dialog": SOUND,
    "upload_image": IMAGE,
    "api_catalogue_pack": CATALOGUE,
    "catalogue_pack": CATALOGUE,
    "api_import_characters": CHARACTERS,
    "import_characters": CHARACTERS,
}
FORM = "multipart/form-data; boundary=x"
CSRF_TOKEN = "a" * 32


def marks_by_route(patterns, attribute):
    marks = {}
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            marks.update(marks_by_route(pattern.url_patterns, attribute))
        elif hasattr(pattern.callback, attribute):
            marks[pattern.name] = getattr(pattern.callback, attribute)
    return marks


def page_headers(person):
    session_key = person.browser.session.session_key
    return {"Cookie": f"alpha_session={session_key}; alpha_csrf={CSRF_TOKEN}", "X-CSRFToken": CSRF_TOKEN}


def status_before_body(site, headers):
    """Announces a huge campaign to the page's import, sends none of it, and returns the answer's status."""
    lines = ["POST /campaigns/import/ HTTP/1.1", "Host: x", f"Content-Length: {10**9}", f"Content-Type: {FORM}"]
    for name, value in headers.items():
        lines.append(f"{name}: {value}")
    with closing(socket.create_connection(("127.0.0.1", httpx.URL(site).port), timeout=20)) as phone:
        phone.sendall("\r\n".join(lines).encode() + b"\r\n\r\n")
        return int(phone.recv(12).split()[1])


def test_these_routes_are_slow():
    assert marks_by_route(get_resolver().url_patterns, "handling").keys() == SLOW_ROUTES


def test_these_routes_take_uploads_of_their_own_size():
    assert marks_by_route(get_resolver().url_patterns, "upload_handling") == UPLOAD_ROUTES


def test_a_request_is_handled_by_its_view_and_by_whether_it_is_an_upload():
    assert handling.handling_of("/api/v1/encounters/abc/board/", FORM) == MAP
    assert handling.handling_of("/api/v1/encounters/abc/board/", "application/json") == handling.USUAL
    assert handling.handling_of("/api/v1/schema/", "") == handling.SLOW
    assert handling.handling_of("/nowhere/export/", "") == handling.USUAL
    assert handling.handling_of("/nowhere/board/" * 50, FORM) == handling.USUAL_UPLOAD


def test_the_page_refuses_a_stranger_or_a_guest_before_a_campaign_is_sent(site, live_cast):
    stranger = {"Cookie": f"alpha_csrf={CSRF_TOKEN}", "X-CSRFToken": CSRF_TOKEN}
    assert status_before_body(site, stranger) == 302

    guest = live_cast.mei
    type(guest.user).objects.filter(id=guest.user.id).update(guest=True)
    assert status_before_body(site, page_headers(guest)) == 403


def test_admitting_an_upload_does_not_use_up_its_idempotency_key(site, live_cast):
    exported = live_cast.gm.request("get", f"{live_cast.campaign}export/").getvalue()
    headers = page_headers(live_cast.gm) | {"Idempotency-Key": "once"}
    reply = httpx.post(
        f"{site}/campaigns/import/", headers=headers, files={"file": exported}, timeout=20, trust_env=False
    )
    assert reply.headers["HX-Redirect"].startswith("/campaigns/")
