"""These commands belong to the chapter on manoeuvres. Charges, called shots and bursts are fields of an attack.

Spending an action returns False if a reeling character faints in the attempt. The command then stops, with no error.
"""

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
from rules.games.infinity.chapters import manoeuvres
from rules.games.infinity.chapters.manoeuvres import ContestKind, ContestPools
from rules.games.infinity.checks import pool_odds, pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import actions, attack, holds, weapon_stats
from rules.games.infinity.derived import vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker.commands.places import check_reach


class Block(EncounterCommand):
    """Takes a move action to block. The better of Brawl and Weaponry adds to defence until their next turn."""

    type: Literal["block"] = "block"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        manoeuvres.check_chapter_is_on(play)
        level = manoeuvres.block_level(play[self.character])
        if not level:
            raise RuleError("cannot_block", character=play[self.character].name)
        if actions.spend(play, self.character, "move"):
            play.change_combatant(self.character, blocking=level)
            play.emit("acted", character=play[self.character], kind=WORDS["block"])


class GoProne(EncounterCommand):
    """Drops to the ground as a reflex action. With `prone` false, it gets up as a move action."""

    type: Literal["go_prone"] = "go_prone"
    character: CharacterId
    prone: bool = True

    def run(self, play: InfinityPlay) -> None:
        if actions.combatant_of(play, self.character).prone == self.prone:
            raise RuleError("already_so", character=play[self.character].name)
        if self.prone:
            manoeuvres.check_chapter_is_on(play)
            acted = actions.spend_reflex(play, self.character)
        else:
            # Getting up works even if the chapter has been switched off since they dropped.
            acted = actions.spend(play, self.character, "move")
        if acted:
            play.change_combatant(self.character, prone=self.prone)
            play.emit("acted", character=play[self.character], kind=WORDS["go_prone" if self.prone else "get_up"])


class Manoeuvre(EncounterCommand, Rolls):
    """Takes a standard action for a contest. The character wins with more successes than the target.

    If size counts and the sender may not read the target's sheet, any number of `faces` is accepted.
    """

    type: Literal["manoeuvre"] = "manoeuvre"
    character: CharacterId
    target: CharacterId
    kind: ContestKind
    willpower: bool = False
    knock_down: bool = Field(False, description="A shove lays its target prone instead of pushing them back.")

    def _pools_before_size(self, play: InfinityPlay) -> ContestPools:
        """Returns both pools, with any willpower spent. Neither tells anything yet about the other side's sheet."""
        if self.target == self.character:
            raise RuleError("attack_self")
        # This refuses a target who is not in the fight.
        actions.combatant_of(play, self.target)
        attacker = play[self.character]
        contest = manoeuvres.contest_pools(self.kind, attacker, play[self.target])
        attacker_pool = pools.with_willpower(attacker, contest.attacker, self.willpower)
        return ContestPools(attacker=attacker_pool, target=contest.target)

    def _check_allowed(self, play: InfinityPlay) -> None:
        """Refuses a manoeuvre that is switched off or out of reach. Breaking free works even with the chapter off."""
        if self.kind != "break_free":
            manoeuvres.check_chapter_is_on(play)
        elif holds.holder_of(play, self.character) != self.target:
            raise RuleError("not_held", character=play[self.character].name, target=play[self.target].name)

        line_on_board = targeting.aim(play, self.character, self.target)
        if line_on_board:
            targeting.check_no_obstacle(play, line_on_board.obstacle(ranged=False))
        else:
            check_reach(play, self.character, self.target)

    def _revealed_by_roll(self, play: InfinityPlay, roller_id: str) -> list[InfinityCharacter]:
        """Returns the characters whose numbers one side's dice would give away. If size counts, that is both."""
        if manoeuvres.counts_size(self.kind):
            return [play[self.character], play[self.target]]
        return [play[roller_id]]

    def _roll_for_target(self, play: InfinityPlay, pool: Pool) -> int:
        """Returns the target's successes. An unconscious target does not resist."""
        if not vitals.is_conscious(play[self.target]):
            return 0
        roll = pool.roll(play.server_dice)
        play.emit(
            "resisted",
            character=play[self.target],
            check=pool.name,
            details=pool.working(roll),
            details_of=self._revealed_by_roll(play, self.target),
        )
        return roll.successes

    def _roll_for_attacker(self, play: InfinityPlay, pool: Pool, target_successes: int) -> int:
        """Returns the attacker's successes."""
        revealed = self._revealed_by_roll(play, self.character)
        pool_is_secret = not all(play.by.reads(character) for character in revealed)
        if pool_is_secret:
            # Refusing a wrong number of real dice would tell the sender the target's size.
            play.dice.take_any_number(sides=10)
        roll = pool.roll(play.dice)
        event = play.emit(
            "checked",
            character=play[self.character],
            check=WORDS[self.kind],
            success=roll.successes > target_successes,
            details=pool.working(roll) | {"botch": roll.botch},
            details_of=revealed,
        )
        play.answer(event, "pool", "successes", "success", "botch")

        real_dice_count = play.dice.given
        if pool_is_secret and real_dice_count is not None:
            play.emit(
                "contest_dice_fitted",
                character=play[self.character],
                target=play[self.target],
                given=real_dice_count,
                details=attack.real_dice_fit(real_dice_count, needed=len(roll.dice)),
            )
        return roll.successes

    def run(self, play: InfinityPlay) -> None:
        contest = self._pools_before_size(play)
        contest = manoeuvres.with_size_penalty(contest, self.kind, play[self.character], play[self.target])
        self._check_allowed(play)
        if not actions.spend(play, self.character, "standard"):
            return

        target_successes = self._roll_for_target(play, contest.target)
        attacker_successes = self._roll_for_attacker(play, contest.attacker, target_successes)
        margin = attacker_successes - target_successes
        if margin > 0:
            manoeuvres.win_contest(play, self.kind, self.character, self.target, margin, self.knock_down)
        if self.willpower:
            costs.change_willpower(play, self.character, -1)

    def preview(self, play: InfinityPlay) -> Odds:
        """Shows the chance of winning. If the target's sheet is closed, it shows only the attacker's own dice."""
        contest = self._pools_before_size(play)
        target = play[self.target]
        if not play.by.reads(target):
            return pool_odds.half_known_odds(contest.attacker)

        contest = manoeuvres.with_size_penalty(contest, self.kind, play[self.character], target)
        pool = contest.attacker
        if vitals.is_conscious(target):
            chance = pool_odds.chance_to_beat(pool, contest.target, by=1)
        else:
            chance = pool_odds.odds_of(pool, 1).chance
        return Odds(dice=f"{pool.size} DP =", terms=pool.terms, chance=chance, caption=WORDS[f"about_{self.kind}"])


class LetGo(EncounterCommand):
    """Releases everyone whom the character is holding. It takes no action."""

    type: Literal["let_go"] = "let_go"
    character: CharacterId

    def run(self, play: InfinityPlay) -> None:
        held_ids = []
        for partner_id in holds.grapple_partners(play, self.character):
            if actions.combatant_of(play, partner_id).held_by == self.character:
                held_ids.append(partner_id)
        if not held_ids:
            raise RuleError("already_so", character=play[self.character].name)
        for held_id in held_ids:
            play.change_combatant(held_id, held_by=None, grip=0)
        play.emit("acted", character=play[self.character], kind=WORDS["let_go"])


class Reload(EncounterCommand):
    """Takes a move action to fill a weapon's magazine. Every weapon is also full again when its fight ends."""

    type: Literal["reload"] = "reload"
    character: CharacterId
    weapon: Key

    def run(self, play: InfinityPlay) -> None:
        weapons = weapon_stats.weapons_of(play[self.character], play.ruleset)
        weapon = pick(weapons, self.weapon, "weapon")
        if not weapon.fired:
            raise RuleError("magazine_full", name=weapon.name)
        if actions.spend(play, self.character, "move"):
            manoeuvres.set_fired(play, self.character, weapon, fired=0)
            play.emit("acted", character=play[self.character], kind=WORDS["reload"])


class Surprise(EncounterCommand):
    """Makes round 1 a surprise round. The instigator acts first, and then those who are aware, with one action each."""

    gm_only = True
    type: Literal["surprise"] = "surprise"
    instigator: CharacterId | None = Field(None, description="Null calls the surprise off.")
    aware: tuple[CharacterId, ...] = Field((), max_length=200)

    def run(self, play: InfinityPlay) -> None:
        manoeuvres.check_chapter_is_on(play)
        if play.fight.phase != "preparation":
            raise RuleError("wrong_phase")
        for character_id in (self.instigator, *self.aware):
            if character_id:
                # This refuses anyone who is not in the fight.
                actions.combatant_of(play, character_id)

        # The ids in a command are a subclass of str, and the fight stores plain ones.
        instigator_id = str(self.instigator) if self.instigator else None
        aware_ids = tuple(str(character_id) for character_id in self.aware)
        play.change_fight(instigator=instigator_id, aware=aware_ids)
        play.emit("surprise_planned" if self.instigator else "surprise_called_off", only=GM_ONLY)


COMMANDS = (Block, GoProne, Manoeuvre, LetGo, Reload, Surprise)
