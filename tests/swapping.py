"""Plays a story twice, differing only in a secret, and compares all that a person can fetch in the two tellings.

A story is a function of the cast, Mei's character, Jun's character and the secret, which is 0 or 1.
It returns the ids of any characters that it makes.
"""

import re
from itertools import zip_longest
from random import Random

from django.db import transaction
from django.urls import resolve

from core.storage import commands
from rules.dice.source import Dice
from tests.cast import Cast
from tests.routes import Atlas, fetch

ROLES = {"gm": "gm", "mei": "player", "spectator": "spectator"}
SECRET_WORDS = ("Lurker", "traitor", "butler", "priest")
STORED = re.compile(r'"stored":\d+|[\d.]+\s(KB|bytes)')

refusing_get = set()
"""The routes that have answered 405. They refuse a GET before they read anything, so they are not asked again."""


def tries(cast, name, path, **body):
    """Posts a request in the middle of a story. Its answer, even a refusal, is compared with all the rest."""
    reply = getattr(cast, name).request("post", path, body)
    cast.answers.setdefault(name, []).append(f"{path} {reply.status_code} {reply.content.decode()}")
    return reply.status_code


def everything_for(name, cast, characters):
    """Yields the reply of every route, and of the previews that are asked for with a POST."""
    person = getattr(cast, name)
    yield from getattr(cast, "answers", {}).get(name, ())
    atlas = Atlas(cast.id, characters, SECRET_WORDS)
    for path in atlas.paths(ROLES[name]):
        route = resolve(path.partition("?")[0]).route
        if route in refusing_get:
            continue
        status, text = fetch(person, path)
        assert status < 500
        if status == 405:
            refusing_get.add(route)
            continue
        if path.endswith("/server/"):
            # The owner of the server is told how much each campaign stores, secrets and all.
            text = STORED.sub("", text)
        yield f"{path} {status} {text}"
    for place in atlas.places:
        yield person.request("post", f"{cast.campaign}route/preview/", {"to": place}).content.decode()
        yield person.submit(f"{cast.campaign}route/plan/", {"to": place}).content.decode()
    for target in characters if hasattr(cast, "fight") else ():
        attack = {"type": "attack", "character": characters[0], "target": target}
        yield person.request("post", f"{cast.fight}odds/", attack).content.decode()


def normalised(text):
    """Returns the text without what differs between any two campaigns: ids, times and CSRF tokens."""
    text = re.sub(r'.\bat.: ?["\'][^"\']+.|\b[A-Za-z0-9]{64}\b|\d{4}-\d\d-\d\d([T ][\d:.+Z]+)?', "", text)
    ids = {}
    return re.sub(r"\b[a-z2-9]{16}\b", lambda match: ids.setdefault(match[0], f"id{len(ids)}"), text)


def played_both_ways(monkeypatch, system, stories, people, replies_for=everything_for):
    """Tells the stories in one campaign. Returns, for each person, the lines that differ between the tellings."""
    received = {name: [] for name in people}
    for secret in (0, 1):
        with transaction.atomic():
            random = Random(secret)
            monkeypatch.setattr(commands, "new_dice", lambda random=random: Dice(random))
            cast = Cast(system)
            cast.answers = {}
            party = [cast.hero(cast.mei, "甲"), cast.hero(cast.jun, "乙")]
            characters = list(party)
            for story in stories:
                characters += story(cast, *party, secret)
            for name, tellings in received.items():
                replies = "\n".join(replies_for(name, cast, characters))
                tellings.append(normalised(replies).splitlines())
            transaction.set_rollback(True)
    return {name: differing_lines(*tellings) for name, tellings in received.items()}


def differing_lines(first, second):
    return [(one, other) for one, other in zip_longest(first, second) if one != other]
