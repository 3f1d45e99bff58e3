"""The people of every test: a GM, the players Mei and Jun, a spectator and an outsider."""

import re
from functools import cached_property

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

STATS = {"PHY": 17, "AGI": 14, "DEX": 12, "VIT": 13, "MND": 10, "RSN": 9, "SOC": 11, "INS": 16, "BLESS": 18}
CSRF_TOKEN = re.compile(r'(?<="X-CSRFToken": ")\w+|(?<=name="csrfmiddlewaretoken" value=")\w+')


class Person:
    """Someone with an API token and a signed-in browser session."""

    def __init__(self, name):
        from accounts import tokens
        from accounts.models import User

        self.user = User.objects.filter(username=name).first() or User.objects.create_user(name)
        self.token = tokens.issue(self.user, "tests")
        self.client = Client()

    @cached_property
    def browser(self):
        browser = Client()
        browser.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        return browser

    def request(self, method, path, body=None, **headers):
        given = [] if body is None else [body, "application/json"]
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        return getattr(self.client, method)(f"/api/v1/{path}", *given, headers=headers)

    def call(self, method, path, body=None):
        reply = self.request(method, path, body)
        assert reply.status_code < 300, reply.content.decode()
        return reply.json()

    def get(self, path):
        return self.call("get", path)

    def post(self, path, **body):
        return self.call("post", path, body)

    def patch(self, path, **body):
        return self.call("patch", path, body)

    def do(self, path, type, **fields):
        return self.post(f"{path}commands/", type=type, **fields)["result"]

    def upload(self, path, content, name="file", headers=None, **fields):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return self.client.post(
            f"/api/v1/{path}", {"file": SimpleUploadedFile(name, content), **fields}, headers=headers
        )

    def refused(self, path, method="post", **body):
        """The status and the code."""
        reply = self.request(method, path, None if method == "get" else body)
        return reply.status_code, reply.json().get("code")

    def page(self, path):
        """Returns a page without its CSRF tokens, whose random letters could spell a word that a test looks for."""
        reply = self.browser.get(f"/{path}")
        assert reply.status_code == 200
        return CSRF_TOKEN.sub("", reply.content.decode())

    def submit(self, path, fields):
        return self.browser.post(f"/{path}", fields, headers={"HX-Request": "true"})


class Bot(Person):
    def __init__(self, cast, acting_for):
        made = cast.gm.post(f"{cast.campaign}bots/", name="骰子")
        self.id, self.token, self.handle, self.client = made["id"], made["token"], acting_for.user.name, Client()
        acting_for.call("put", f"{cast.campaign}bots/{self.id}/link/", {"handle": self.handle})

    def request(self, method, path, body=None, **headers):
        return super().request(method, path, body, **({"Acting-For": self.handle} if self.handle else {}), **headers)


def at(character):
    return f"characters/{character}/"


class Cast:
    def __init__(self, system="alpha"):
        from core.models import Entry

        self.gm, self.mei, self.jun, self.spectator, self.outsider = map(
            Person, ("gm", "mei", "jun", "spectator", "outsider")
        )
        self.id = self.gm.post("campaigns/", name="篝火之夜", system=system)["id"]
        self.campaign = f"campaigns/{self.id}/"
        self.system = system
        for role, people in (("player", [self.mei, self.jun]), ("spectator", [self.spectator])):
            self.code = self.gm.post(f"{self.campaign}invites/", role=role)["code"]
            for person in people:
                person.post(f"invites/{self.code}/accept/")
        # Each test starts from an empty log, without the lines that say who joined.
        Entry.objects.filter(campaign=self.id).delete()

    def make(self, sheet, by=None, name="阿明", npc=False):
        return (by or self.gm).post("characters/", campaign=self.id, name=name, npc=npc, sheet=sheet)["id"]

    def hero(self, by=None, name="阿明", npc=False, **stats):
        sheet = {"archetype": "scholar", "stats": STATS | stats} if self.system == "alpha" else {}
        return self.make(sheet, by, name, npc)

    def foe(self, name="Brute", **stats):
        return self.hero(name=name, npc=True, **stats)

    def hp(self, character):
        return self.gm.get(at(character))["derived"]["hp"]["current"]

    def prepare(self, *characters, hidden=(), **plan):
        self.fight = f"encounters/{self.gm.post('encounters/', campaign=self.id, name='夜襲', **plan)['id']}/"
        for character in characters:
            self.step("join", character=character, side=character, hidden=character in hidden)

    def start(self, *characters, hidden=()):
        """A fight with these characters in this order, up to its first turn."""
        self.prepare(*characters, hidden=hidden)
        for place, character in enumerate(characters):
            self.step("set_initiative", character=character, total=100 - place)
        self.step("start")
        self.declare_all()

    def declare_all(self):
        for character in self.gm.get(self.fight)["to_declare"]:
            self.step("declare", character=character, stance="steady")

    def step(self, type, **fields):
        return self.gm.do(self.fight, type, **fields)

    def undo(self, by=None, **body):
        return (by or self.gm).post(f"{self.campaign}undo/", **body)

    def log(self, by=None):
        return (by or self.gm).get(f"{self.campaign}log/")["results"]

    def said(self, by=None):
        return [event["text"] for entry in self.log(by) for event in entry["events"]]

    @property
    def revision(self):
        return self.gm.get(self.campaign)["revision"]

    def state(self):
        """All the game state there is."""
        from core.models import Record

        return dict(Record.objects.filter(campaign=self.id).exclude(state="").values_list("key", "state"))
