"""Alpha's fights. In each round everyone declares a stance, and then they take turns by initiative."""

from rules.board.board_state import board_state_of, visible_cell_of
from rules.core.parts.fight_display import FightDisplay, Tag
from rules.core.parts.forecast import ForecastRules
from rules.core.parts.movement import MovementRules
from rules.core.parts.turns import Tracker, TurnHooks
from rules.core.text import phrase
from rules.games.alpha import actions, checks, derived, movement
from rules.games.alpha.forecast import AlphaSkirmish
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaCombatant, AlphaEncounter, AlphaPlay
from rules.games.alpha.views.panel import Panel, panel
from rules.tracker import order
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.state import Initiative


class AlphaHooks(TurnHooks[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """These hooks declare queued stances, and withdraw the reactions that nobody took."""

    def catch_up(self, play: AlphaPlay) -> None:
        """Declares the queued stances in order, up to the first character who has queued none."""
        if not play.fight.declaring:
            return
        for character_id in actions.to_declare(play):
            queued = actions.entry(play, character_id).queued
            if queued is None:
                break
            actions.declare(play, character_id, queued)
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


def _visible_opponents(play: AlphaPlay, character_id: str) -> list[str]:
    """Returns the ids of those who are engaged with a character, as far as the viewer can tell."""
    known_ids = []
    for opponent_id in actions.engaged_with(play, character_id):
        if play.by.among(play.known_to(opponent_id)):
            known_ids.append(opponent_id)
    if not known_ids:
        return []
    board_state = board_state_of(play)
    if board_state is None:
        return known_ids
    if not visible_cell_of(play, board_state, character_id):
        return []
    return [opponent_id for opponent_id in known_ids if visible_cell_of(play, board_state, opponent_id)]


class AlphaDisplay(FightDisplay[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """A row shows a character's stance, the actions that they have left, and whom they are engaged with."""

    harm_dialog = "damage"

    def panel(self, play: AlphaPlay, character_id: str | None = None) -> Panel:
        return panel(play, character_id)

    def tags(self, play: AlphaPlay, character: AlphaCharacter) -> list[Tag]:
        combatant = actions.entry(play, character.id)
        tags = []
        if combatant.declared and order.can_act(play, combatant):
            stance = actions.stance_in(play.ruleset, combatant.declared)
            tags.append(Tag(name=stance.name, kind="stance"))
        if combatant.queued and play.by.controls(character):
            stance = actions.stance_in(play.ruleset, combatant.queued)
            tags.append(Tag(name=phrase(WORDS["queued"], stance=stance.name)))
        if play.fight.declaring and play.by.reads(character):
            # Foresight decides the order in which stances are declared.
            foresight = derived.value(character, "FRS")
            tags.append(Tag(name=phrase(WORDS["scored"], stat=WORDS["FRS"], score=foresight)))
        if play.fight.active == character.id and play.by.reads(character):
            left = {kind: actions.actions_left(play, character.id, kind) for kind in actions.GRANTS}
            tags.append(Tag(name=phrase(WORDS["actions_left"], **left)))

        opponent_names = []
        for opponent_id in _visible_opponents(play, character.id):
            if order.can_act(play, play.fight.place_of(opponent_id)):
                opponent_names.append(play[opponent_id].name)
        if opponent_names and order.can_act(play, combatant):
            tags.append(Tag(name=phrase(WORDS["engaged_with"], names=opponent_names)))
        return tags

    def company(self, play: AlphaPlay, character_id: str) -> tuple[str, ...]:
        return tuple(actions.engaged_with(play, character_id))

    def has_offers(self, play: AlphaPlay) -> bool:
        return any(play.by.controls(play[offer.character]) for offer in play.fight.offers)


class AlphaMovement(MovementRules[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """A door takes a minor action, and never fails."""

    def paces(self, play: AlphaPlay, character_id: str) -> tuple[float, float]:
        return movement.paces(play, character_id)

    def work_door(self, play: AlphaPlay, character_id: str) -> bool:
        actions.spend(play, character_id, "minor")
        return True


class AlphaForecast(ForecastRules[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    """The tactic is in `rules.games.alpha.forecast`."""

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
        check = checks.prepare(character, "initiative", "AGI")
        natural, dice = check.roll(play.dice)
        total = check.total(natural)
        play.emit("rolled_initiative", character=character, dice=dice, details={"terms": check.terms, "total": total})
        return Initiative(total=total, ties=self.tie_breaks(character, play.ruleset))

    def tie_breaks(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[int, ...]:
        return derived.score(character, "AGI"), derived.score(character, "INS")

    def is_down(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
        return character.npc and ruleset.npcs_drop_at_zero and derived.hp(character) == 0

    def to_declare(self, play: AlphaPlay) -> list[str]:
        return actions.to_declare(play)
