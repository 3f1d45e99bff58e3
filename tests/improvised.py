"""An evening of random commands and undos in a game's demo, and a page that follows it by patches."""

from collections import Counter
from random import Random

from tests.combat.board.maps import ROOM

ROLES = {"gm": "gm", "mei": "player", "jun": "player", "spectator": "spectator"}
CHECKS = {
    "alpha": {"stat": "INS"},
    "infinity": {"attribute": "perception"},
    "arcana": {"skill": "acting", "values": [7]},
}
FOES = {"alpha": "hound", "infinity": "shambler"}


def _joined(lines, before):
    known = before.split("\n") if isinstance(before, str) else []
    return "\n".join(known[line] if isinstance(line, int) else line for line in lines)


def patched(regions, patches):
    """What `static/js/regions.js` does with a frame. Rows are kept as pairs, so that their order counts."""
    regions = dict(regions)
    for name, patch in patches.items():
        if isinstance(patch, list):
            regions[name] = _joined(patch, regions.get(name))
            continue
        rows = dict(regions[name]) if isinstance(regions.get(name), list) else {}
        rows |= {key: _joined(lines, rows.get(key)) for key, lines in patch.get("put", {}).items()}
        regions[name] = [(key, rows[key]) for key in patch.get("order", rows) if key not in patch.get("drop", ())]
    return regions


class Evening:
    """`send(name, method, path, body)` makes a request as that person, and gives a reply with `json()`."""

    def __init__(self, system, send, seed=0):
        self.system, self.send, self.random, self.done = system, send, Random(seed), Counter()
        self.id = self.gm("post", "campaigns/", {"system": system, "demo": True})["id"]
        self.campaign = f"campaigns/{self.id}/"
        for name in ("mei", "jun", "spectator"):
            code = self.gm("post", f"{self.campaign}invites/", {"role": ROLES[name]})["code"]
            send(name, "post", f"invites/{code}/accept/", {})
        self.users = {member["name"]: member["id"] for member in self.listed("members")}
        self.notes = self.listed("scenes")[0]["notes"]
        self.for_later = {each["id"] for each in self.listed("encounters") if each["phase"] == "preparation"}
        self.heroes = [character["id"] for character in self.listed("characters") if not character["npc"]]
        for name, hero in zip(("mei", "jun"), self.heroes, strict=False):
            self.gm("post", f"characters/{hero}/commands/", {"type": "hand_over", "user": self.users[name]})

    def gm(self, method, path, body=None):
        return self.send("gm", method, path, body).json()

    def listed(self, what):
        return self.gm("get", f"{self.campaign}{what}/")["results"]

    def _encounters(self):
        """Returns the open encounters, without those that the demo has prepared for later in its evening."""
        return [encounter for encounter in self.listed("encounters") if encounter["id"] not in self.for_later]

    def _sorts(self):
        """Returns the methods that offer commands, and how often each is asked."""
        play = self._cards if self.system == "arcana" else self._fight
        sorts = [self._talk, self._stage, self._sheets, self._undo, play, self._board, self._lord_god, self._route]
        return sorts, [2, 1, 3, 1, 7, 3 * (self.system != "arcana"), 3 * (self.system == "infinity"), 2]

    def step(self):
        """Goes on until a request is accepted."""
        while True:
            cast = [character["id"] for character in self.listed("characters")]
            sorts, weights = self._sorts()
            choices = self.random.choices(sorts, weights)[0](cast)
            path, body, *method = self.random.choice(choices)
            for name in self.random.choice([["mei", "jun", "gm"], ["gm"]]):
                if self.send(name, *(method or ["post"]), path, body).status_code < 300:
                    self.done[body.get("type", path.split("/")[-2])] += 1
                    return

    def _coin(self):
        return self.random.random() < 0.5

    def _talk(self, cast):
        here, pick = f"{self.campaign}commands/", self.random.choice
        return [
            (here, {"type": "say", "text": "psst", "to": [self.users[pick(["mei", "jun"])]]}),
            (here, {"type": "roll", "expression": "1d20", "secret": self._coin(), "character": pick(cast)}),
            (here, {"type": "say", "text": "hello", "channel": pick(["main", "aside"]), "character": pick(cast)}),
            (here, {"type": "call_check", "private": self._coin(), **CHECKS[self.system]}),
            (f"{self.campaign}clock/commands/", {"type": "advance", "minutes": 1, "force": True}),
            (f"{self.campaign}stash/commands/", {"type": "fund", "amount": 1}),
            (f"{self.campaign}ruleset/", {"allies_swap_freely": self._coin()}, "patch"),
        ]

    def _stage(self, cast):
        here, pick = f"{self.campaign}stage/commands/", self.random.choice
        scene, line = pick(self.listed("scenes"))["id"], pick(self.listed("log"))["revision"]
        lines = [{"type": "amend", "text": "rather"}, {"type": "retract"}, {"type": "strike"}]
        return [
            (here, {"type": "create_scene", "title": pick("甲乙")}),
            (here, {"type": "edit_scene", "scene": scene, "title": pick("丙丁"), "cast": [pick(cast)]}),
            (here, {"type": "show", "scene": pick([scene, scene, None])}),
            (here, {"type": "turn_to_play"}),
            *((f"{self.campaign}commands/", command | {"revision": line}) for command in lines),
            (f"pages/{self.notes}/", {"readers": [self.users[pick(["mei", "jun"])]]}, "patch"),
        ]

    def _sheets(self, cast):
        pick, number = self.random.choice, self.random.randint(1, 9)
        harm = {"alpha": {"type": "damage", "amount": number}, "infinity": {"type": "damage", "L": number % 4 + 1}}
        commands = [
            *[harm.get(self.system, {"type": "strain", "amount": 1})] * 2,
            {"type": "heal", "amount": number},
            {"type": "edit", "name": f"名{number}"},
            {"type": "expose", "exposure": pick(["hidden", "seen", "open"])},
            {"type": "hand_over", "user": self.users[pick(["mei", "jun"])]},
            {"type": "add_effect", "name": "dread", "public": self._coin(), "until": {"slot": pick(cast)}},
            {"type": "answer_call"},
            {"type": "set_look", "colour": pick(["teal", "rose"])},
        ]
        return [(f"characters/{pick(cast)}/commands/", command) for command in commands]

    def _undo(self, cast):
        revision = self.gm("get", self.campaign)["revision"] - self.random.randint(0, 3)
        return [(f"{self.campaign}undo/", body) for body in ({}, {"revision": revision, "rewind": self._coin()})]

    def _fight(self, cast):
        encounters, pick = self._encounters(), self.random.choice
        if not encounters:
            return [(f"{self.campaign}commands/", {"type": "create_encounter", "name": "again", "with_party": True})]
        fight = self.gm("get", f"encounters/{encounters[-1]['id']}/")
        one, other = pick(fight["order"] or cast), pick(fight["order"] or cast)
        actor, stance = fight["active"] or fight["due"] or one, pick(["steady", "guard", "overwatch"])
        attack = {"type": "attack", "character": actor, "target": other, "force": self._coin()}
        commands = [
            *[{"type": "end_turn", "character": actor}] * 5,
            *[attack] * 2,
            *[{"type": "declare", "character": actor, "stance": stance}, {"type": "next_round"}] * 3,
            *({"type": name, "character": actor} for name in ("move", "delay", "aim", "full_defence")),
            {"type": "resume", "character": pick(fight["delayed"] or cast)},
            {"type": "queue_stance", "character": one, "stance": stance},
            {"type": "brace", "character": one, "willpower": self._coin()},
            {"type": "hide", "character": one, "hidden": self._coin()},
            {"type": "mark_out", "character": one, "out": pick([True, None, None])},
            {"type": "swap", "character": one, "ally": other},
            {"type": "set_scene", "name": pick("甲乙"), "scene": pick("丙丁")},
            *({"type": name} for name in ("start", "close")),
        ]
        if self.random.random() < 0.15 and self.done["end_turn"]:
            commands += [{"type": "finish"}, {"type": "leave", "character": one}]
            commands += [{"type": "add_foes", "foe": FOES[self.system], "hidden": self._coin()}] * 3
        return [(f"encounters/{fight['id']}/commands/", command) for command in commands]

    def _board(self, cast):
        encounters, pick = self._encounters(), self.random.choice
        if not encounters:
            return self._fight(cast)
        here = f"encounters/{encounters[-1]['id']}/"
        actor, board = self.gm("get", here)["active"] or pick(cast), self.gm("get", f"{here}board/")
        x, y = cell = [self.random.randint(1, 20), self.random.randint(1, 12)]
        row, *columns = pick(board.get("reach") or [[y, x, x]])
        commands = [
            *[{"type": "move", "character": actor, "to": [pick(columns), row]}] * 3,
            *[{"type": "put", "character": pick(cast), "cell": cell}] * 2,
            {"type": "door", "door": self.random.randrange(3), "open": self._coin()},
            {"type": "carry_light", "character": actor, "radius": pick([None, 0])},
            {"type": "draw_wall", "line": [x, y, x, y + 5]},
            {"type": "paint", "layer": pick(["cover", "rough", "fog"]), "cell": cell, "to": [x + 3, y + 2]},
            {"type": "edit_board", "fog": self._coin(), "dark": self._coin()},
        ]
        return [(f"{here}commands/", command) for command in commands]

    def _lord_god(self, cast):
        pick, film = self.random.choice, f"{self.campaign}film/"
        hero, entry = pick(self.heroes), pick(self.listed("catalogue"))["id"]
        sheet, missions = self.gm("get", f"characters/{hero}/")["sheet"], self.gm("get", film)["missions"]
        power, mission = (pick(rows or [{"id": "none"}])["id"] for rows in (sheet["powers"], missions))
        own = [
            *[{"type": "buy_entry", "entry": entry, "gift": True}] * 2,
            *[{"type": "use_power", "power": power, "targets": [pick(cast)][: self._coin()], "force": True}] * 2,
            {"type": "afflict", "condition": pick(["fear", "entangled"]), "points": 1},
            *({"type": f"{verb}_gene_lock"} for verb in ("stir", "open", "close")),
        ]
        of_the_film = [
            {"type": "begin_film", "title": "霧港"},
            {"type": "add_mission", "name": pick("甲乙"), "reward": "D+100", "secret": self._coin()},
            {"type": "edit_mission", "mission": mission, "done": self._coin()},
            {"type": "return_home", "force": True},
        ]
        owned = pick([row["entry"] for row in sheet["holdings"] if row["entry"]] or [entry])
        return [
            *((f"characters/{hero}/commands/", command) for command in own),
            *((f"{film}commands/", command) for command in of_the_film),
            (f"{self.campaign}catalogue/{owned}/", {"text": pick("甲乙"), "secret": self._coin()}, "patch"),
        ]

    def _route(self, cast):
        pick, route = self.random.choice, f"{self.campaign}route/"
        places = [each["id"] for each in self.gm("get", route)["places"]]
        new = {"type": "add_place", "name": pick("甲乙"), "x": self.random.randrange(999), "y": 9, "minutes": 3}
        commands = [
            new | {"secret": self._coin(), "near": pick(places or [None])},
            {"type": "edit_place", "place": pick(places or ["none"]), "secret": self._coin()},
            *[{"type": "travel", "to": pick(places or ["none"]), "force": True}] * 2,
            {"type": "add_supply", "name": "煤", "amount": 1, "every": pick([1, 2]), "per": "party"},
            {"type": "set_vehicle", "vehicle": {"name": "車", "speed": pick([50, 100])}},
        ]
        return [
            *((f"{route}commands/", command) for command in commands),
            (f"{self.campaign}stage/commands/", {"type": "show_route"}),
            (f"{self.campaign}stash/commands/", {"type": "stock", "name": "煤"}),
        ]

    def _cards(self, cast):
        pick = self.random.choice
        one, other = self.random.sample(cast, 2)
        hand = self.gm("get", f"{self.campaign}cards/")["hands"].get(one, {})
        sides = {role: {"character": key, "skill": "acting"} for role, key in (("active", one), ("passive", other))}
        commands = [
            *({"type": name, "character": one} for name in ("draw", "deal", "discard")),
            {"type": "place", "character": one, "hand": pick(["main", "reserve"])},
            *[{"type": "play", "character": one, "main": hand.get("main", [])[:1]}] * 4,
            {"type": "contest", **sides},
            *({"type": name} for name in ("resolve", "resolve", "advance_time", "reshuffle")),
        ]
        return [(f"{self.campaign}cards/commands/", command) for command in commands]


class Exploration(Evening):
    """An evening on a lasting map with two rooms, whose commands are sent to the map itself."""

    def __init__(self, system, send, seed=0):
        super().__init__(system, send, seed)
        self.map = self.gm("post", f"{self.campaign}maps/", {"name": "水塔"})["id"]
        self.here = f"maps/{self.map}/commands/"
        self.gm("post", self.here, {"type": "set_board", **ROOM})
        for row, hero in enumerate(self.heroes):
            self.gm("post", self.here, {"type": "put", "character": hero, "cell": [4, 4 + row]})
        self.gm("post", f"{self.campaign}stage/commands/", {"type": "show_map", "map": self.map})

    def _sorts(self):
        return [self._walk, self._draw, self._sheets, self._undo], [5, 4, 2, 1]

    def _cell(self):
        return [self.random.randrange(12), self.random.randrange(8)]

    def _walk(self, cast):
        pick = self.random.choice
        hero = pick(self.heroes[:2])
        commands = [
            *[{"type": "move", "character": hero, "to": self._cell()}] * 4,
            *[{"type": "door", "character": pick([hero, None]), "door": 0, "open": self._coin()}] * 3,
            *[{"type": "put", "character": pick(cast), "cell": self._cell()}] * 2,
            {"type": "carry_light", "character": hero, "radius": pick([None, 0])},
            {"type": "follow", "character": hero, "follows": self._coin()},
            {"type": "hold", "held": self.random.random() < 0.2},
        ]
        showing = (f"{self.campaign}stage/commands/", {"type": "show_map", "map": self.map})
        return [showing, *((self.here, command) for command in commands)]

    def _draw(self, cast):
        pick = self.random.choice
        x, y = cell = self._cell()
        commands = [
            *({"type": f"draw_{what}", "line": [x, y, x, y + 2]} for what in ("wall", "door", "window")),
            {"type": "erase", "box": [x, y, x + 2, y + 2]},
            {"type": "paint", "layer": pick(["cover", "rough", "fog"]), "cell": cell, "on": self._coin()},
            {"type": "add_pin", "cell": cell, "title": pick(["1 甲", "乙"]), "trap": self._coin()},
            {"type": "edit_board", "darkness_hides": self._coin()},
            {"type": "hide_token", "character": pick(cast), "hidden": self._coin()},
            {"type": "set_size", "character": pick(cast), "cells": pick([1, 2])},
            {"type": "forget"},
            {"type": "fight_here"},
        ]
        return [(self.here, command) for command in commands]


class Splitting:
    """Mixed into an evening, this keeps splitting the party and bringing it together. The GM changes groups too."""

    def __init__(self, system, send, seed=0):
        self.group_ids = []
        super().__init__(system, self._sent_in_a_group(send), seed)
        self.gm("post", f"{self.campaign}commands/", {"type": "split", "name": "斥候", "characters": self.heroes[:1]})

    def _sent_in_a_group(self, send):
        def send_in_a_group(name, method, path, body):
            if name == "gm" and method == "post" and self.group_ids and self._coin():
                path += f"?group={self.random.choice(self.group_ids)}"
            reply = send(name, method, path, body)
            assert reply.status_code < 500
            if body and body.get("type") == "split" and reply.status_code < 300:
                self.group_ids = ["rest", *self.group_ids[1:][-1:], reply.json()["result"]["group"]]
            return reply

        return send_in_a_group

    def _sorts(self):
        sorts, weights = super()._sorts()
        return [*sorts, self._regroup], [*weights, sum(weights) / 8]

    def _regroup(self, cast):
        pick = self.random.choice
        commands = [
            {"type": "split", "name": pick("甲乙"), "characters": [pick(self.heroes)]},
            {"type": "regroup", "group": pick(self.group_ids), "characters": [pick(self.heroes)]},
            *[{"type": "rejoin", "group": pick(self.group_ids), "share": self._coin()}] * 2,
        ]
        return [(f"{self.campaign}commands/", command) for command in commands]


class EveningApart(Splitting, Evening):
    pass


class ExplorationApart(Splitting, Exploration):
    pass
