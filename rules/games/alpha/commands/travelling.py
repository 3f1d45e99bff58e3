"""This command makes a journey, on which each traveller's shelter follows from the Bonfires and what they wear."""

from typing import cast

from pydantic import Field

from rules.core.base import Key
from rules.core.mentions import CharacterId
from rules.core.text import is_named
from rules.games.alpha.commands.daylight import AlphaAdvance
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.survival.stay import Shelter
from rules.travel.commands.journey import Travel
from rules.travel.shelter import Period


def _shelter_worn_by(play: AlphaPlay, character: AlphaCharacter) -> Shelter:
    """Returns "suit" if the character wears armour with the name of the library's protective suit, or else "bare"."""
    suit = play.ruleset.armour.get("suit")
    if suit is None:
        return "bare"
    for piece in character.sheet.worn_armour:
        if is_named(piece.name, suit.name):
            return "suit"
    return "bare"


class AlphaTravel(Travel):
    """Passes a journey's time by Alpha's rules of daylight, and uses up its supplies. Anyone may preview it."""

    shelter: Shelter | None = Field(
        None, description="This is the shelter on the road. The default is a Bonfire, or else what each one wears."
    )
    shelters: dict[Key, Shelter] = Field(
        {}, description="These characters have another shelter on the road than the party's."
    )
    doses: tuple[CharacterId, ...] = Field(
        (), max_length=200, description="These characters take a dose of black blood first."
    )
    rest: bool = Field(False, description="The party sleeps. If it makes camp, it sleeps there.")

    def advance(self, play: AlphaPlay, period: Period, first: bool, may_rest: bool) -> AlphaAdvance:
        """Returns the command that passes one period of the journey, on the road or in camp."""
        dosed_ids = []
        if first:
            dosed_ids = [character_id for character_id in self.doses if character_id in play.characters]
        return AlphaAdvance(
            shelters=self._shelters_during(play, period), doses=tuple(dosed_ids), rest=self.rest and may_rest
        )

    def _shelters_during(self, play: AlphaPlay, period: Period) -> dict[str, Shelter]:
        """Returns each traveller's shelter, by their id."""
        bonfire = cast("Shelter | None", period.shelter)
        # What the GM chose is for the road. In camp, a Bonfire comes first.
        if period.in_camp:
            party_shelter = bonfire or self.shelter
        else:
            party_shelter = self.shelter or bonfire

        shelters = {}
        for character in play.party:
            shelters[character.id] = party_shelter or _shelter_worn_by(play, character)
        if not period.in_camp:
            shelters.update(self.shelters)
        return shelters


COMMANDS = (AlphaTravel,)
