"""Arcana's demo begins with a contest that has just been opened."""

from rules.core.commands.characters import create
from rules.core.parts.demo import Demo
from rules.core.text import say
from rules.games.arcana.commands.contests import OpenContest
from rules.games.arcana.commands.hands import Deal
from rules.games.arcana.state import ArcanaPlay


class ArcanaDemo(Demo):
    """Every character is dealt a set hand, so that the demo always begins the same way."""

    package = "rules.games.arcana"

    def set_up(self, play: ArcanaPlay) -> None:
        demo = self.content("demo")
        character_ids = {}
        for key, member in demo["cast"].items():
            name = say(member["name"], play.by.language)
            character = create(play, name, member["sheet"], npc=member.get("npc", False), drawing=member.get("drawing"))
            Deal(character=character.id, main=member["main"], reserve=member["reserve"]).perform(play)
            character_ids[key] = character.id
        # The log opens on the contest, not on its making.
        play.events.clear()

        contest = {"suits": demo["suits"]}
        for role in ("active", "passive"):
            side = demo[role]
            contest[role] = side | {"character": character_ids[side["character"]]}
        OpenContest.model_validate(contest).perform(play)
