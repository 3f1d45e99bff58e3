"""Alpha's journeys: the shelter follows from the Bonfires, and from what each wears."""

from typing import cast

from pydantic import Field

from rules.core.base import Key
from rules.core.mentions import CharacterId
from rules.core.text import is_named
from rules.games.alpha.commands.daylight import AlphaAdvance, Shelter
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.travel.commands.journey import Travel
from rules.travel.supplies import Spell


def _own_shelter(play: AlphaPlay, character: AlphaCharacter) -> Shelter:
    suit = play.ruleset.armour.get("suit")
    wears_one = suit and any(each.worn and is_named(each.name, suit.name) for each in character.sheet.armour)
    return "suit" if wears_one else "bare"


class AlphaTravel(Travel):
    """Passes a journey's time by Alpha's rules of daylight, and uses up its supplies. Anyone may preview it."""

    shelter: Shelter | None = Field(None, description="On the road. By default a Bonfire, or else what each wears.")
    shelters: dict[Key, Shelter] = Field({}, description="For those characters whose shelter on the road differs.")
    doses: tuple[CharacterId, ...] = Field((), max_length=200, description="Who takes black blood first.")
    rest: bool = Field(False, description="The party sleeps: in camp, if it makes any.")

    def advance(self, play: AlphaPlay, spell: Spell, first: bool, may_rest: bool) -> AlphaAdvance:
        bonfire = cast("Shelter | None", spell.shelter)
        # What the GM chose is for the road. In camp, a Bonfire comes first.
        if spell.in_camp:
            common = bonfire or self.shelter
        else:
            common = self.shelter or bonfire
        shelters = {each.id: common or _own_shelter(play, each) for each in play.party}
        return AlphaAdvance(
            shelters=shelters if spell.in_camp else shelters | self.shelters,
            doses=tuple(each for each in self.doses if first and each in play.characters),
            rest=self.rest and may_rest,
        )


COMMANDS = (AlphaTravel,)
