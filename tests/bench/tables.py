"""Campaigns to measure on."""

from copy import copy
from functools import cache
from itertools import product
from random import Random
from urllib.parse import urlencode

from django.core import serializers
from django.db import connection, transaction
from django.db.models import F

from accounts.keys import new_id
from core.models import Campaign, Entry, Role
from core.seats import Seat
from core.storage import commands
from rules.board import cells, paths, segments
from rules.board.walls import Walls
from rules.core.commands.characters import Archive, CreateCharacter
from tests.cast import STATS, Person, at
from tests.entries import CRANE, PISTOL, TIDES, page

HUNTER = {"archetype": "hunter", "stats": STATS | {"VIT": 900}, "weapons": [{"name": "軍刀", "damage": "1d8+2"}]}


@cache
def people():
    return [Person(name) for name in ("gm", *(f"player{number}" for number in range(6)))]


def to_a_players_turn(table):
    """Then each blow redraws a player's attack form too. Left to initiative, like tables differ by a quarter."""
    while (active := table.gm.get(table.fight)["active"]) != table.heroes[0]:
        table.gm.do(table.fight, "end_turn", character=active)


def short_walls(random, side, count):
    lines = []
    while len(lines) < count:
        x, y, length = random.randrange(side), random.randrange(side), random.choice([1, 1, 2])
        dx, dy = random.choice([(length, 0), (0, length), (0.7, 0.4)])
        lines.append([x, y, min(side, x + dx), min(side, y + dy)])
    return lines


class Fight:
    """A GM, six players with a character each, and foes to make up the number, in the first round's turns."""

    def __init__(self, combatants=12, system="alpha"):
        self.gm, *self.players = people()
        self.id = self.gm.post("campaigns/", name="篝火之夜", system=system)["id"]
        self.campaign = f"campaigns/{self.id}/"
        code, self.heroes = self.gm.post(f"{self.campaign}invites/")["code"], []
        for player in self.players:
            player.post(f"invites/{code}/accept/")
            self.heroes.append(
                player.post("characters/", campaign=self.id, name=f"獵人{len(self.heroes)}", sheet=HUNTER)["id"]
            )
        self.fight = f"encounters/{self.gm.post('encounters/', campaign=self.id, name='夜襲', with_party=True)['id']}/"
        self.gm.patch(f"{self.campaign}ruleset/", foes={"hound": {"sheet": {"hp_bonus": 900}}})
        for first in range(6, combatants, 50):
            self.gm.do(self.fight, "add_foes", foe="hound", count=min(50, combatants - first))
        self.gm.do(self.fight, "start")
        self.order = self.gm.get(self.fight)["order"]
        self.gm.do(self.fight, "queue_stance", characters=self.order, stance="steady")
        to_a_players_turn(self)
        self.random = Random(self.id)

    def fill_log(self):
        for _ in range(30):
            self.gm.do(self.fight, **self.attack())

    def attack(self):
        """Between a hero and the foe that they are paired with; out of turn, so that any number can be sent."""
        foes = [each for each in self.order if each not in self.heroes]
        attacker, target = self.random.sample(self.random.choice(list(zip(self.heroes, foes, strict=False))), 2)
        faces = self.random.choice([[5, 6, 7], [12, 12, 13, 1]])
        return {
            "type": "attack",
            "character": attacker,
            "target": target,
            "damage": "1d4",
            "faces": faces,
            "force": True,
        }

    def lay_board(self, side, walls):
        """Short walls at random, with fog on, and everyone somewhere on it."""
        random = Random(side)
        lines = short_walls(random, side, walls)
        self.gm.do(self.fight, "set_board", width=side, height=side, walls=lines, fog=True)
        for character in self.order:
            self.gm.do(self.fight, "put", character=character, cell=[random.randrange(side), random.randrange(side)])

    def move(self):
        """Of whichever hero is next to act, to a cell in reach that is at least five away."""
        while (fight := self.gm.get(self.fight))["active"] not in self.heroes or not self._reach():
            if fight["active"]:
                self.gm.do(self.fight, "end_turn", character=fight["active"])
            else:
                self.gm.do(self.fight, "next_round")
                self.gm.do(self.fight, "queue_stance", characters=self.order, stance="steady")
        return {"type": "move", "character": fight["active"], "to": self.random.choice(self._reach())}

    def _reach(self):
        board = self.gm.get(f"{self.fight}board/")
        x0, y0 = board["tokens"][self.gm.get(self.fight)["active"]]
        reach = [(x, y) for y, first, last in board["reach"] for x in range(first, last + 1)]
        return [(x, y) for x, y in reach if max(abs(x - x0), abs(y - y0)) >= 5]

    def talk(self, player):
        hero = self.heroes[self.players.index(player)]
        return {"type": "say", "character": hero, "text": f"我沿著月臺往前走了 {self.random.randrange(999)} 步。"}

    def clone(self):
        """Another table that has got as far, made in a fraction of the time."""
        campaign, twin = Campaign.objects.get(id=self.id), copy(self)
        rows = [campaign, *campaign.memberships.all(), *campaign.records.all(), *campaign.entries.order_by("id")]
        text = serializers.serialize("json", rows)
        keys = [record.key for record in campaign.records.all() if not record.key.startswith(self.id)]
        ids = {key: new_id() for key in (self.id, *keys)}
        for old, new in ids.items():
            text = text.replace(old, new)
        with transaction.atomic():
            for row in serializers.deserialize("json", text):
                row.object.pk = row.object.pk if isinstance(row.object, Campaign) else None
                row.save()
        twin.id, twin.random = ids[self.id], Random(self.random.random())
        twin.campaign, twin.fight = f"campaigns/{twin.id}/", f"encounters/{ids[self.fight.split('/')[1]]}/"
        twin.heroes, twin.order = ([ids[key] for key in keys] for keys in (self.heroes, self.order))
        return twin

    def age(self, entries, characters, in_talk=False):
        """Years of play: the characters beyond the fight are NPCs, half of them archived."""
        seat = Seat(Campaign.objects.get(id=self.id), self.gm.user, Role.GM)
        for number in range(characters - len(self.order)):
            made = commands.send(seat, [CreateCharacter(name=f"路人{number}", npc=True, sheet={"stats": STATS})])
            if number % 2:
                commands.send(seat, [Archive(character=made.result["character"])])
        self.fill_log()
        if in_talk:
            self.players[0].do(self.campaign, **self.talk(self.players[0]))
        latest = Entry.objects.filter(campaign=self.id).latest("revision")
        fields = {
            each.attname: getattr(latest, each.attname)
            for each in Entry._meta.fields
            if each.name not in ("id", "revision")
        }
        Entry.objects.bulk_create((Entry(revision=latest.revision + 1 + n, **fields) for n in range(entries)), 2000)
        Campaign.objects.filter(id=self.id).update(revision=F("revision") + entries)
        self.fill_log()

    @property
    def sheet(self):
        return at(self.heroes[0])


class Dungeon(Fight):
    """Six heroes explore a map with fog, among short walls at random. Six foes wait in a shut room in its last row."""

    def __init__(self, side, walls):
        super().__init__()
        self.gm.do(self.fight, "finish")
        self.gm.do(self.fight, "close")
        key = self.gm.post(f"{self.campaign}maps/", name="水塔")["id"]
        # Commands go to the map, as they go to the encounter at other tables.
        self.fight, self.random = f"maps/{key}/", Random(side)
        room = [[0, side - 1, 6, side - 1], [6, side - 1, 6, side]]
        lines = short_walls(self.random, side, walls - len(room)) + room
        self.gm.do(self.fight, "set_board", width=side, height=side, walls=lines, fog=True)
        self.blocked = Walls((side, side), segments.from_lines(lines), ()).blocked(frozenset())
        self.walks = list(self._strips(side))
        self.random.shuffle(self.walks)
        for number, hero in enumerate(self.heroes):
            foe = self.gm.post("characters/", campaign=self.id, name="敵人", npc=True, sheet=HUNTER)["id"]
            self.gm.do(self.fight, "put", character=foe, cell=[number, side - 1])
            self.gm.do(self.fight, "put", character=hero, cell=[number * side // 6, side - 2])
        self.gm.do(f"{self.campaign}stage/", "show_map", map=key)

    def _strips(self, side):
        """Yields the ends of walks of 30 cells or more, each within a strip of three rows that no other shares."""
        for top, left in product(range(0, side - 3, 3), range(0, side - 29, 30)):
            strip = cells.block(left, top, left + 29, top + 2)
            start, end = (left, top), (left + 29, top + 2)
            path = paths.Search(start, 999, self.blocked, strip, 0, 3, 1).path_to(end)
            if path:
                yield start, end

    def walk(self, number):
        """Three commands leave only one strip known. The fourth walks along it, and so lifts the fog on both sides."""
        start, end = self.walks[number]
        hero = self.heroes[0]
        return [
            {"type": "put", "character": hero, "cell": start},
            {"type": "forget"},
            {"type": "paint", "layer": "fog", "cell": start, "to": end, "on": False},
            {"type": "move", "character": hero, "to": list(end)},
        ]


class Film:
    """A fight of 無限恐怖, six against six, beside a catalogue."""

    def __init__(self, entries=0):
        self.gm, *self.players = people()
        self.id = self.gm.post("campaigns/", name="霧港", system="infinity")["id"]
        self.campaign, self.random = f"campaigns/{self.id}/", Random(0)
        code, sheet = (
            self.gm.post(f"{self.campaign}invites/")["code"],
            {"health_max": 60, "points": 3000, "plots": {"D": 2}},
        )
        for player in self.players:
            player.post(f"invites/{code}/accept/")
        self.heroes = [
            each.post("characters/", campaign=self.id, name="隊員", sheet=sheet)["id"] for each in self.players
        ]
        self.sheet = at(self.heroes[0])
        self.fight = f"encounters/{self.gm.post('encounters/', campaign=self.id, name='夜襲', with_party=True)['id']}/"
        self.gm.do(self.fight, "add_foes", foe="shambler", count=6)
        self.gm.do(self.fight, "start")
        to_a_players_turn(self)
        self.foes = [each for each in self.gm.get(self.fight)["order"] if each not in self.heroes]
        for first in range(0, entries, 50):
            self.gm.post(f"{self.campaign}catalogue/", text=page(*map(self._entry, range(first, first + 50))))

    def _words(self, count):
        return "".join(chr(0x4E00 + self.random.randrange(600)) for _ in range(count))

    def _entry(self, number):
        return f"{number}{self.random.choice([PISTOL, CRANE, TIDES])}\n{self._words(800)}。"

    def search(self):
        filters = self.random.choice([{}, {"kind": "weapon"}, {"rank": "D"}, {"affordable": "true"}])
        asked = {"q": self._words(self.random.randrange(3)), "buyer": self.heroes[0], **filters}
        return f"{self.campaign}catalogue/results/?{urlencode(asked)}"

    def attack(self):
        pair = {"character": self.random.choice(self.foes), "target": self.random.choice(self.heroes)}
        return {"type": "attack", "touch": True, "force": True, **pair}


class Expedition:
    """Six hunters at one corner of a grid of places, each joined to its neighbours. The far side is days away."""

    def __init__(self, count, width=25):
        self.gm, *self.players = people()
        self.id = self.gm.post("campaigns/", name="遠征", system="alpha")["id"]
        self.campaign, self.random, self.places = f"campaigns/{self.id}/", Random(0), []
        code, route = self.gm.post(f"{self.campaign}invites/")["code"], f"{self.campaign}route/"
        for player in self.players:
            player.post(f"invites/{code}/accept/")
            player.post("characters/", campaign=self.id, name="獵人", sheet=HUNTER)
        for number in range(count):
            row, column = divmod(number, width)
            self.places.append(self.gm.do(route, "add_place", name=f"地點{number}", x=40 * column, y=row)["place"])
            for other in [number - 1] * bool(column) + [number - width] * bool(row):
                ends = [self.places[other], self.places[number]]
                self.gm.do(route, "add_leg", between=ends, minutes=self.random.randint(30, 180))
        self.gm.do(route, "set_vehicle", vehicle={"name": "車", "bonfire": True})
        self.gm.do(f"{self.campaign}stash/", "stock", name="煤", count=40)
        self.gm.do(route, "add_supply", name="煤", amount=1, every=60, per="party", fuel=True)

    def far(self):
        return self.random.choice(self.places[-25:])


def stored_bytes():
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            return cursor.execute("PRAGMA page_count").fetchone()[0] * cursor.execute("PRAGMA page_size").fetchone()[0]
        cursor.execute("SELECT pg_total_relation_size('campaigns_entry')")
        return cursor.fetchone()[0]
