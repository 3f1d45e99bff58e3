"""These commands pass time by Alpha's rules of day and night, and give doses of black blood."""

from typing import Literal

from pydantic import Field

from rules.core.base import MILLION, Key
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.clock import (
    Advance,
    character_step,
    check_free_to_rest,
    keep_resting,
    move_the_clock,
    rest_so_far,
    unarchived_characters,
)
from rules.core.figures import Step
from rules.core.mentions import CharacterId
from rules.core.time.clock import in_minutes
from rules.core.time.rests import minutes_to_waking
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.survival import black_blood
from rules.games.alpha.survival.drift import Drift
from rules.games.alpha.survival.stay import Shelter, Stay
from rules.travel.supplies import Withdrawal


class AlphaAdvance(Advance):
    """Passes time for the party. Daylight harms them by their shelter, each dawn lowers corruption, and sleep heals."""

    shelter: Shelter = "large_bonfire"
    shelters: dict[Key, Shelter] = Field({}, description="These characters have another shelter than the party's.")
    doses: tuple[CharacterId, ...] = Field(
        (), max_length=200, description="These characters take a dose of black blood first."
    )
    rest: bool = Field(False, description="The party sleeps once, and once more in each further day.")
    rested: int = Field(
        0, ge=0, le=MILLION, description="The rest counts as having lasted at least this many minutes already."
    )

    def drawn_first(self, play: AlphaPlay) -> list[Withdrawal]:
        """Returns the doses that come from the stash. A player's plan counts only the sheets that they may read."""
        count = 0
        for character_id in set(self.doses):
            character = play[character_id]
            may_use_stash = character.exposure != "hidden" and play.groups.is_with_the_rest(character)
            if may_use_stash and play.by.reads(character) and not black_blood.doses_carried(play, character_id):
                count += 1
        if count and play.ruleset.survival.doses_are_counted:
            return [Withdrawal(black_blood.dose_name(play), count)]
        return []

    def live_through(self, play: AlphaPlay, minutes: int) -> list[Step]:
        """Gives the doses, passes the time for everyone and moves the clock. Returns the lines for a preview."""
        if self.rest:
            check_free_to_rest(play, play.party)
        steps = self._take_doses(play)
        # Everyone shares one Drift, so that its limit on rolls holds for the whole command.
        drift = Drift(play.server_dice)
        for character in unarchived_characters(play):
            steps += self._pass_time_for(play, character, minutes, drift)
        move_the_clock(play, minutes)
        return steps

    def _take_doses(self, play: AlphaPlay) -> list[Step]:
        """Gives one dose to each character who is named. Returns the lines for a preview."""
        steps = []
        for character_id in dict.fromkeys(self.doses):
            carried = sum(item.count for item in black_blood.doses_carried(play, character_id))
            black_blood.take_dose(play, character_id)
            steps.append(
                character_step(play, character_id, WORDS["black_blood"], f"+{play.ruleset.survival.dose.upper()}")
            )
            if carried:
                steps.append(
                    character_step(play, character_id, black_blood.dose_name(play), f"{carried} → {carried - 1}")
                )
        return steps

    def _pass_time_for(self, play: AlphaPlay, character: AlphaCharacter, minutes: int, drift: Drift) -> list[Step]:
        """Takes one character through the minutes, asleep or awake. Returns the lines for a preview."""
        stay = Stay(play, character.id, self.shelters.get(character.id, self.shelter), drift)
        if not self.rest or character.npc:
            stay.live(minutes, first_waking=None)
            return stay.report()

        # A rest goes on from one advance to the next, so two rests of four hours are one night.
        minutes_rested = max(self.rested, rest_so_far(play, character.id))
        night = in_minutes(hours=play.ruleset.survival.sleep_hours)
        stay.live(minutes, first_waking=minutes_to_waking(minutes_rested, night))
        steps = stay.report()
        steps += keep_resting(play, character.id, minutes_rested, minutes)
        return steps


class Dose(CharacterCommand, Rolls):
    """Takes a dose of black blood. It comes from the sheet's items or, if doses are counted, from the stash."""

    type: Literal["dose"] = "dose"

    def run(self, play: AlphaPlay) -> None:
        black_blood.take_dose(play, self.character)


COMMANDS = (AlphaAdvance, Dose)
