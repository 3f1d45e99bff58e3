"""A random evening in which the GM keeps changing the map, its pins, the sound, the groups' names and the rules."""

from tests.cast import Person
from tests.improvised import ExplorationApart
from tests.pictures import picture
from tests.sounds import add_sound

TINKERED = {
    *("create_map", "edit_map", "remove_picture", "make_windows", "make_door", "set_peaceful", "set_dark_sight"),
    *("edit_pin", "remove_pin", "rearm_trap", "take_way_out", "send_party", "put_party", "place_foes", "draw_in"),
    *("play_sound", "rename_group", "ruleset", "take_update", "update_holders", "check"),
}
DOOR = [5, 4, 5, 5]


class Tinkering(ExplorationApart):
    def __init__(self, system, send, seed=0):
        super().__init__(system, send, seed)
        self.hero, self.sound = self.heroes[1], add_sound(self)
        gm, here = Person("gm"), f"maps/{self.map}/"
        # Nobody in a fight can take a way out.
        for encounter in self._encounters():
            for command in ("finish", "close"):
                gm.do(f"encounters/{encounter['id']}/", command)
        self.attic = gm.post(f"{self.campaign}maps/", name="閣樓")["id"]
        gm.upload(f"maps/{self.attic}/board/", picture((600, 400)))
        far_end = {"map": self.attic, "cell": [1, 1]}
        self.stairs = gm.do(here, "add_pin", cell=[3, 5], title="梯", leads_to=far_end)["pin"]
        self.trap = gm.do(here, "add_pin", cell=[4, 6], title="坑", trap=True)["pin"]
        self.spare_pin = gm.do(here, "add_pin", cell=[0, 0], title="井")["pin"]
        self.nests = [gm.do(here, "place_foes", foe="rat", cell=[9, row], name=f"窩{row}") for row in (1, 6)]
        self.gun = gm.do(f"characters/{self.hero}/", "add_row", rows="weapons", template="revolver")["row"]

    def _sorts(self):
        return [self._tinker, self._what_is_left, self._come_back, self._undo], [1, 12, 3, 1]

    def _what_is_left(self, cast):
        choices = self._tinker(cast)
        return [choice for choice in choices if not self.done[choice[1].get("type", "ruleset")]] or choices

    def _come_back(self, cast):
        """Offers what some of the other commands need first."""
        return [
            (self.here, {"type": "put", "character": self.hero, "cell": [4, 5]}),
            (self.here, {"type": "move", "character": self.hero, "to": [4, 6]}),
            (f"{self.campaign}stage/commands/", {"type": "show_map", "map": self.map}),
            self._change_of_rules(),
        ]

    def _change_of_rules(self):
        number = self.random.randint(2, 99)
        changes = {
            "formulas": {"HP": f"{number}+VIT"},
            "skills": {"locks": {"name": f"鎖{number}", "stat": "DEX"}},
            "weapons": {"revolver": {"range": number}},
        }
        return f"{self.campaign}ruleset/", changes, "patch"

    def _tinker(self, cast):
        pick, (nest, other_nest) = self.random.choice, self.nests
        on_the_map = [
            {"type": "edit_map", "name": pick("甲乙"), "music": pick([self.sound, None])},
            {"type": "make_windows", "line": DOOR},
            {"type": "make_door", "line": DOOR},
            {"type": "set_peaceful", "character": nest["characters"][0], "peaceful": self._coin()},
            {"type": "set_dark_sight", "character": self.hero, "metres": self.random.randint(0, 9)},
            {"type": "edit_pin", "pin": self.stairs, "title": pick("丙丁")},
            {"type": "remove_pin", "pin": self.spare_pin},
            {"type": "rearm_trap", "pin": self.trap},
            {"type": "take_way_out", "character": self.hero, "pin": self.stairs},
            {"type": "send_party", "pin": self.stairs},
            {"type": "put_party", "cell": [3, 4]},
            {"type": "place_foes", "foe": "rat", "cell": [10, 3], "hidden": self._coin()},
        ]
        in_the_campaign = [
            {"type": "create_map", "name": pick("戊己")},
            {"type": "rename_group", "group": self.group_ids[-1], "name": pick("庚辛")},
            {"type": "update_holders", "library": "weapons", "entry": "revolver"},
        ]
        on_the_sheet = [
            {"type": "take_update", "row": self.gun, "entry": "revolver"},
            {"type": "check", "skill": "locks"},
        ]
        return [
            *((self.here, command) for command in on_the_map),
            *((f"{self.campaign}commands/", command) for command in in_the_campaign),
            *((f"characters/{self.hero}/commands/", command) for command in on_the_sheet),
            (f"maps/{self.attic}/commands/", {"type": "remove_picture"}),
            (f"encounters/{nest['encounter']}/commands/", {"type": "draw_in", "other": other_nest["encounter"]}),
            (f"{self.campaign}stage/commands/", {"type": "play_sound", "sound": self.sound, "once": self._coin()}),
            self._change_of_rules(),
        ]
