"""The first evenings of 無限恐怖 and Arcana, played as their notes say."""

import re

import pytest

from rules.core.calls import names_a_check
from rules.registry import GAMES
from table.adventures.evenings import evening_of
from tests.cast import at


class Evening:
    """A demo at its first scene, in which Mei plays the hero and the GM plays the others."""

    def __init__(self, cast, system, hero):
        self.gm, self.mei = cast.gm, cast.mei
        self.here = f"campaigns/{self.gm.post('campaigns/', system=system, demo=True, opening=True)['id']}/"
        self.mei.post(f"invites/{self.gm.post(f'{self.here}invites/')['code']}/accept/")
        self.people = self.listed(self.gm, "characters")
        self.hero = self.people[hero]
        self.mei.do(at(self.hero), "claim")

    def listed(self, person, what, by="name"):
        return {row[by]: row["id"] for row in person.get(f"{self.here}{what}/?limit=100")["results"]}

    def known(self):
        return set(self.listed(self.mei, "characters"))

    def show(self, title):
        self.gm.do(f"{self.here}stage/", "show", scene=self.listed(self.gm, "scenes", "title")[title])

    def enter(self, name, cell):
        key = self.listed(self.gm, "maps")[name]
        self.map = f"maps/{key}/"
        self.gm.do(f"{self.here}stage/", "show_map", map=key)
        self.gm.do(self.map, "put_party", cell=cell)

    def walk(self, *cell):
        return self.mei.do(self.map, "move", character=self.hero, to=cell).get("stopped")

    def open_door(self, *line):
        self.mei.do(self.map, "door", character=self.hero, line=line, walk=True)

    def rooms(self):
        """The numbers of the rooms that the players have seen."""
        titles = [pin["title"] for pin in self.mei.get(f"{self.map}board/")["pins"]]
        return "".join(sorted(title[0] for title in titles if title[0].isdigit()))

    def win(self, name, *foes):
        """Starts a fight, lets the party win it, and returns the chance that the forecast gave them."""
        fight = f"encounters/{self.listed(self.gm, 'encounters')[name]}/"
        self.gm.do(fight, "start")
        chance = self.gm.post(f"{fight}forecast/", fights=200, seed=1)["wins"]["party"]
        for foe in foes:
            self.gm.do(at(self.people[foe]), "damage", A=99)
        self.gm.do(fight, "finish")
        self.gm.do(fight, "close")
        return chance

    def check(self, name, skill, values, **cards):
        """Asks for a check with cards, answers it, and returns whether it succeeded."""
        self.gm.do(self.here, "call_check", skill=skill, values=values, characters=[self.people[name]])
        return self.gm.do(at(self.people[name]), "answer_call", **cards)["success"]


@pytest.mark.parametrize("system", ["infinity", "arcana"])
def test_every_language_asks_for_the_same_checks(system):
    game = GAMES[system]

    def checks(language):
        text = "".join(page.body for page in evening_of(game, language).pages)
        wordings = filter(names_a_check, re.findall(r"\[\[(.+?)]]", text))
        return [game.checks.read(wording, game.starter_ruleset) for wording in wordings]

    assert len(checks("en")) > 10
    assert None not in checks("en")
    assert checks("en") == checks("hant") == checks("hans")


def test_the_film_from_the_ward_to_the_lord_god(cast):
    evening = Evening(cast, "infinity", "Wei-lun")
    gm, mei, hero, film = cast.gm, cast.mei, at(evening.hero), f"{evening.here}film/"
    assert evening.known() == {"Wei-lun", "Big Hsiung", "Dr Shen"}
    assert set(evening.listed(mei, "pages", "title")) == {"Survive until dawn", "Who you were"}
    assert [mission["name"] for mission in mei.get(film)["missions"]] == ["Survive until dawn"]
    assert evening.win("Ward B, after lights-out", "Shambler 1", "Shambler 2", "Ceiling crawler A") > 0.55

    # A can of spray gets someone who fell back on their feet.
    evening.show("The night sister")
    gm.do(hero, "damage", L=7)
    mei.do(evening.here, "say", character=evening.hero, text=":HP+5")
    assert mei.get(hero)["derived"]["health"]["P"] == 5
    mei.do(evening.here, "say", character=evening.hero, text=":HP+5")

    evening.show("The man in the linen room")
    evening.enter("The surgical floor", [3, 7])
    assert evening.rooms() == "1"
    evening.open_door(7, 6, 8, 6)
    evening.walk(7, 4)
    evening.open_door(8, 8, 9, 8)
    evening.walk(8, 8)
    assert evening.win("The last team", "Mei-chi", "Old Tu") > 0.9

    evening.walk(9, 6)
    assert evening.walk(11, 6) == "trap"
    evening.open_door(13, 6, 14, 6)
    evening.walk(13, 4)
    evening.open_door(14, 8, 15, 8)
    evening.walk(14, 9)
    assert "Hsiao-yu" in evening.known()
    assert "The night surgeon" not in evening.known()
    evening.open_door(16, 6, 16, 7)
    evening.walk(16, 6)
    assert evening.rooms() == "123456"

    evening.show("Seven minutes past three")
    assert evening.win("The last operation", "The night surgeon") > 0.9

    evening.show("The white square")
    for mission in gm.get(film)["missions"]:
        gm.do(film, "edit_mission", mission=mission["id"], done="time of death" not in mission["name"])
    gm.do(film, "return_home")
    assert mei.get(hero)["sheet"]["points"] == 1200 + 2000 + 500 - 1000
    (pistol,) = mei.get(f"{evening.here}catalogue/?q=Hailstone")["results"]
    mei.do(hero, "buy_entry", entry=pistol["id"])
    assert mei.get(hero)["sheet"]["points"] == 2700 - 400


def test_the_mystery_from_the_empty_frame_to_the_morning(cast):
    evening = Evening(cast, "arcana", "Shen Lan")
    gm, mei, cards = cast.gm, cast.mei, f"{evening.here}cards/"
    detective, countess = evening.hero, evening.people["The Countess"]
    assert evening.known() == {"Shen Lan", "Grey Fang", "Little Dusk", "The Countess"}
    assert set(evening.listed(mei, "pages", "title")) == {"The missing portrait", "Why you came"}

    # Two cards draw level, and any third one wins.
    gm.do(f"{evening.here}stage/", "turn_to_play")
    mei.do(cards, "play", character=detective, main=["cups-12", "swords-9", "wands-4"])
    gm.do(cards, "play", character=countess, main=["coins-13", "wands-10"])
    assert gm.do(cards, "resolve")["winner"] == "active"

    evening.show("Below stairs")
    gm.do(cards, "advance_time")

    # Grey Fang's whole main hand is not enough without an overdraw.
    evening.show("A man on the roof")
    whole_hand = ["swords-14", "coins-10", "wands-8", "wands-6", "cups-3"]
    assert not evening.check("Grey Fang", "athletics", [16, 13], main=whole_hand)
    gm.post(f"{evening.here}undo/")
    soldier = at(evening.people["Grey Fang"])
    assert gm.do(soldier, "answer_call", main=["swords-14", "cups-3"], reserve=["coins-11"])["success"]
    assert gm.get(soldier)["sheet"]["strain"] == 1

    evening.show("The séance")
    assert evening.check("Little Dusk", "paranormal", [18], reserve=["wands-gospel"])

    evening.enter("The attics", [2, 6])
    assert evening.rooms() == "1"
    evening.open_door(6, 5, 7, 5)
    evening.walk(6, 3)
    evening.open_door(8, 6, 9, 6)
    evening.walk(8, 7)
    assert evening.walk(10, 5) == "trap"
    evening.open_door(11, 5, 11, 6)
    evening.walk(14, 4)
    assert evening.rooms() == "1234"
    gm.do(evening.map, "door", line=[15, 4, 15, 5])
    evening.walk(16, 5)
    assert evening.rooms() == "12345"

    # Both Apocrypha are triggered, and only Shen Lan has a Gospel to answer with.
    evening.show("The last sitting")
    sides = {
        "active": {"character": detective, "skill": "investigation"},
        "passive": {"character": countess, "skill": "composure"},
    }
    gm.do(cards, "contest", suits=["swords", "coins"], **sides)
    gm.do(cards, "trigger", card="swords-apocrypha")
    mei.do(cards, "redeem", character=detective, gospel="cups-gospel", apocrypha="swords-apocrypha")
    mei.do(cards, "trigger", card="coins-apocrypha")
    mei.do(cards, "play", character=detective, main=["coins-7"])
    gm.do(cards, "play", character=countess, main=["cups-8", "swords-2"])
    assert gm.do(cards, "resolve")["winner"] == "active"

    evening.show("Morning")
    assert mei.get(f"{evening.here}stage/")["scene"]["title"] == "Morning"
