"""The commands of the chapter on manoeuvres. Charges, called shots and bursts are fields of an attack."""

from typing import Literal

from pydantic import Field

from rules.board import targeting
from rules.core.base import Key
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.events import GM_ONLY
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity import actions, costs, derived, holds, pools
from rules.games.infinity.attack import real_dice_fit, weapons_of
from rules.games.infinity.chapters import manoeuvres
from rules.games.infinity.chapters.manoeuvres import Contest
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.tracker.commands.places import check_reach


class Block(EncounterCommand):
    """A move action: the better of Brawl and Weaponry adds to defence until their next turn."""

    type: Literal["block"] = "block"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        manoeuvres.check_on(play)
        level = manoeuvres.block_level(play[self.character])
        if not level:
            raise RuleError("cannot_block", character=play[self.character].name)
        if actions.spend(play, self.character, "move"):
            play.change_combatant(self.character, blocking=level)
            play.emit("acted", character=play[self.character], kind=WORDS["block"])


class GoProne(EncounterCommand):
    """Dropping is a reflex action, and getting up a move action."""

    type: Literal["go_prone"] = "go_prone"
    character: CharacterId
    prone: bool = True

    def run(self, play: InfinityPlay) -> None:
        if actions.entry(play, self.character).prone == self.prone:
            raise RuleError("already_so", character=play[self.character].name)
        if self.prone:
            manoeuvres.check_on(play)
        if actions.spend_reflex(play, self.character) if self.prone else actions.spend(play, self.character, "move"):
            play.change_combatant(self.character, prone=self.prone)
            play.emit("acted", character=play[self.character], kind=WORDS["go_prone" if self.prone else "get_up"])


class Manoeuvre(EncounterCommand, Rolls):
    """A standard action, and a contest that takes more successes than the target's to win.

    Where size counts and the sender may not read the target's sheet, any number of `faces` is taken.
    """

    type: Literal["manoeuvre"] = "manoeuvre"
    character: CharacterId
    target: CharacterId
    kind: Contest
    willpower: bool = False
    knock_down: bool = Field(False, description="A shove lays its target prone instead of pushing them back.")

    def sides(self, play: InfinityPlay) -> tuple[Pool, Pool]:
        if self.target == self.character:
            raise RuleError("attack_self")
        actions.entry(play, self.target)
        own, theirs = manoeuvres.sides(play, self.kind, self.character, self.target)
        return pools.with_willpower(play[self.character], own, self.willpower), theirs

    def _sheets_behind(self, play: InfinityPlay, roller: str) -> list[InfinityCharacter]:
        """Returns those whose numbers a side's dice would tell. Where size counts, that is both of them."""
        if manoeuvres.counts_size(self.kind):
            return [play[self.character], play[self.target]]
        return [play[roller]]

    def _resist(self, play: InfinityPlay, pool: Pool) -> int:
        if not derived.is_conscious(play[self.target]):
            return 0
        thrown = pool.roll(play.server_dice)
        play.emit(
            "resisted",
            character=play[self.target],
            check=pool.name,
            details=pool.working(thrown),
            details_of=self._sheets_behind(play, self.target),
        )
        return thrown.successes

    def _attempt(self, play: InfinityPlay, pool: Pool, resisted: int) -> int:
        sheets = self._sheets_behind(play, self.character)
        closed = not all(play.by.reads(sheet) for sheet in sheets)
        if closed:
            play.dice.take_any_number(sides=10)
        thrown = pool.roll(play.dice)
        event = play.emit(
            "checked",
            character=play[self.character],
            check=WORDS[self.kind],
            success=thrown.successes > resisted,
            details=pool.working(thrown) | {"botch": thrown.botch},
            details_of=sheets,
        )
        play.answer(event, "pool", "successes", "success", "botch")
        given = play.dice.given
        if closed and given is not None:
            play.emit(
                "contest_dice_fitted",
                character=play[self.character],
                target=play[self.target],
                given=given,
                details=real_dice_fit(given, needed=len(thrown.dice)),
            )
        return thrown.successes

    def run(self, play: InfinityPlay) -> None:
        own, theirs = manoeuvres.sized(play, self.kind, self.character, self.target, *self.sides(play))
        if self.kind != "break_free":
            manoeuvres.check_on(play)
        elif holds.holder_of(play, self.character) != self.target:
            raise RuleError("not_held", character=play[self.character].name, target=play[self.target].name)
        if aim := targeting.aim(play, self.character, self.target):
            targeting.check(play, aim.obstacle(ranged=False))
        else:
            check_reach(play, self.character, self.target)
        if not actions.spend(play, self.character, "standard"):
            return
        resisted = self._resist(play, theirs)
        successes = self._attempt(play, own, resisted)
        if successes > resisted:
            manoeuvres.win(play, self.kind, self.character, self.target, successes - resisted, self.knock_down)
        if self.willpower:
            costs.change_willpower(play, self.character, -1)

    def preview(self, play: InfinityPlay) -> Odds:
        own, theirs = self.sides(play)
        if not play.by.reads(play[self.target]):
            return pools.half_known_odds(own)
        own, theirs = manoeuvres.sized(play, self.kind, self.character, self.target, own, theirs)
        chance = (
            pools.chance_to_beat(own, theirs, by=1)
            if derived.is_conscious(play[self.target])
            else pools.odds(own, 1).chance
        )
        return Odds(dice=f"{own.size} DP =", terms=own.terms, chance=chance, caption=WORDS[f"about_{self.kind}"])


class LetGo(EncounterCommand):
    """Ends the character's holds, for no action."""

    type: Literal["let_go"] = "let_go"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        held = [
            key for key in holds.grappling(play, self.character) if actions.entry(play, key).held_by == self.character
        ]
        if not held:
            raise RuleError("already_so", character=play[self.character].name)
        for key in held:
            play.change_combatant(key, held_by=None, grip=0)
        play.emit("acted", character=play[self.character], kind=WORDS["let_go"])


class Reload(EncounterCommand):
    """A move action. Every weapon is also full again when its fight ends."""

    type: Literal["reload"] = "reload"
    character: CharacterId
    weapon: Key

    def run(self, play: InfinityPlay) -> None:
        weapon = pick(weapons_of(play[self.character], play.ruleset), self.weapon, "weapon")
        if not weapon.fired:
            raise RuleError("magazine_full", name=weapon.name)
        if actions.spend(play, self.character, "move"):
            manoeuvres.set_fired(play, self.character, weapon, 0)
            play.emit("acted", character=play[self.character], kind=WORDS["reload"])


class Surprise(EncounterCommand):
    """Makes round 1 a surprise round: the instigator acts first, then those who are aware, with one action each."""

    gm_only = True
    type: Literal["surprise"] = "surprise"
    instigator: CharacterId | None = Field(None, description="Null calls it off.")
    aware: tuple[CharacterId, ...] = Field((), max_length=200)

    def run(self, play: InfinityPlay) -> None:
        manoeuvres.check_on(play)
        if play.fight.phase != "preparation":
            raise RuleError("wrong_phase")
        for character in filter(None, (self.instigator, *self.aware)):
            actions.entry(play, character)
        play.change_fight(instigator=self.instigator and str(self.instigator), aware=tuple(map(str, self.aware)))
        play.emit("surprise_planned" if self.instigator else "surprise_called_off", only=GM_ONLY)


COMMANDS = (Block, GoProne, Manoeuvre, LetGo, Reload, Surprise)
