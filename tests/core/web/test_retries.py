"""Every form that creates something is safe to send again when its answer is lost."""

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import User
from tests.pictures import picture

KEY = {"Idempotency-Key": "once"}
FORMS = [
    ("campaigns/", {"system": "alpha", "demo": "true"}),
    ("campaigns/import/", {"file": "campaign"}),
    ("tokens/new/", {"label": "bot"}),
    ("{here}invitations/", {"role": "player"}),
    ("{here}imports/", {"text": "name: x\nPHY: 9", "_save": "true"}),
    ("{here}imports/", {"file": "table", "_save": "true"}),
    ("{here}images/", {"file": "picture"}),
    ("{here}journal/new/", {"title": "x"}),
    ("{here}handout/", {"page": "{page}"}),
    ("pages/{page}/edit/", {"text": "new", "version": "{version}"}),
    ("characters/{hero}/portrait/", {"file": "picture"}),
    ("characters/{hero}/do/", {"type": "copy"}),
    ("characters/{hero}/notes/notes/", {"text": "new", "version": "0"}),
]


def rows():
    models = [
        model for label in ("accounts", "campaigns", "sheets") for model in apps.get_app_config(label).get_models()
    ]
    return {model.__name__: model.objects.count() for model in models}


@pytest.mark.parametrize(("path", "fields"), FORMS)
def test_a_form_sent_twice_makes_its_thing_once(cast, path, fields):
    page = cast.gm.post(f"{cast.campaign}pages/", title="x")
    names = {"here": cast.campaign, "hero": cast.hero(), "page": page["id"], "version": page["version"]}
    campaign = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    files, counts = {"picture": picture((9, 9)), "table": b"name,PHY\nA,9", "campaign": campaign}, [rows()]
    for _ in range(2):
        sent = {name: value.format(**names) for name, value in fields.items()}
        if "file" in sent:
            sent["file"] = SimpleUploadedFile("file", files[sent["file"]])
        reply = cast.gm.browser.post(f"/{path.format(**names)}", sent, headers={"HX-Request": "true", **KEY})
        assert reply.status_code < 300, reply.content
        counts.append(rows())
    assert counts[0] != counts[1] == counts[2]


def test_the_api_answers_a_repeated_upload_as_it_did_and_refuses_the_key_with_another_file(cast):
    def send(name):
        return cast.gm.upload(f"{cast.campaign}imports/", f"name,PHY\n{name},9".encode(), headers=KEY).json()

    assert send("A") == send("A")
    assert send("B")["code"] == "key_reused"


def test_join_tapped_twice_makes_one_guest_and_signs_both_taps_in(cast):
    url, first, second = f"/join/{cast.code}/", Client(), Client()
    first.get(url)
    second.cookies["alpha_csrf"] = first.cookies["alpha_csrf"].value
    for tap in (first, second):
        tap.post(url, {"name": "小華"})
    assert [tap.session["_auth_user_id"] for tap in (first, second)] == [User.objects.get(guest=True).id] * 2
