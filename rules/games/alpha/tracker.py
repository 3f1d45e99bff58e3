"""Alpha's fights. In each round everyone declares a stance, and then they take turns by initiative."""

from rules.core.parts.fight_display import FightDisplay, Surroundings, Tag
from rules.core.parts.forecast import ForecastRules
from rules.core.parts.movement import MovementRules
from rules.core.parts.turns import Tracker, TurnHooks
from rules.games.alpha import derived
from rules.games.alpha.checks.prepared import prepare
from rules.games.alpha.combat import actions, movement, stances
from rules.games.alpha.combat.forecast import AlphaSkirmish
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaCombatant, AlphaEncounter, AlphaPlay, combatant_of
from rules.games.alpha.views.panel import Panel, character_panel, viewer_panel
from rules.games.alpha.views.tags import tags
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.state import Initiative


class AlphaHooks(TurnHooks[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """These hooks declare queued stances, and withdraw the reactions that nobody took."""

    def catch_up(self, play: AlphaPlay) -> None:
        """Declares the queued stances in order, up to the first character who has queued none."""
        if not play.fight.declaring:
            return
        for character_id in stances.to_declare(play):
            queued = combatant_of(play, character_id).queued
            if queued is None:
                break
            stances.declare(play, character_id, queued)
            # A queued stance is a secret, and an undo could not make the sender forget it.
            if play.by.among(play.known_to(character_id)) and not play.by.controls(play[character_id]):
                play.revealing = True

    def round_began(self, play: AlphaPlay) -> None:
        play.change_fight(offers=())

    def turn_ended(self, play: AlphaPlay, character_id: str) -> None:
        """Drops the offers from the turn before, and keeps those from this turn for one more."""
        # An unseen turn must not show in what players are offered.
        if play.known_to(character_id) is None:
            kept = [offer.but(fresh=False) for offer in play.fight.offers if offer.fresh]
            play.change_fight(offers=tuple(kept))


class AlphaDisplay(FightDisplay[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """A row shows a character's stance, the actions that they have left, and whom they are engaged with."""

    harm_dialog = "damage"

    def panel(self, play: AlphaPlay, character_id: str | None = None) -> Panel:
        if character_id:
            return character_panel(play, character_id)
        return viewer_panel(play)

    def tags(self, play: AlphaPlay, combatant: AlphaCombatant, around: Surroundings) -> list[Tag]:
        return tags(play, combatant, around)


class AlphaMovement(MovementRules[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """A door takes a minor action, and never fails."""

    def paces(self, play: AlphaPlay, character_id: str) -> tuple[float, float]:
        return movement.careful_allowance(play, character_id), movement.full_allowance(play, character_id)

    def work_door(self, play: AlphaPlay, character_id: str) -> bool:
        actions.spend(play, character_id, "minor")
        return True


class AlphaForecast(ForecastRules[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """The tactic is in `rules.games.alpha.combat.forecast`."""

    def skirmish(self, play: QuietPlay) -> AlphaSkirmish:
        return AlphaSkirmish(play)


class AlphaTracker(Tracker[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """Initiative is a check of agility. Agility breaks a tie, and then instinct."""

    encounter_type = AlphaEncounter
    combatant_type = AlphaCombatant

    hooks = AlphaHooks()
    display = AlphaDisplay()
    movement = AlphaMovement()
    forecast = AlphaForecast()

    def roll_initiative(self, play: AlphaPlay, character: AlphaCharacter) -> Initiative:
        check = prepare(character, play.ruleset, "initiative", "AGI")
        natural, dice = check.roll(play.dice)
        total = check.total(natural)
        play.emit("rolled_initiative", character=character, dice=dice, details={"terms": check.terms, "total": total})
        return Initiative(total=total, ties=self.tie_breaks(character, play.ruleset))

    def tie_breaks(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[int, ...]:
        return derived.score(character, "AGI"), derived.score(character, "INS")

    def is_down(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
        return character.npc and ruleset.npcs_drop_at_zero and derived.hp(character, ruleset) == 0

    def to_declare(self, play: AlphaPlay) -> list[str]:
        return stances.to_declare(play)
