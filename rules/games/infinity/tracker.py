"""無限恐怖's fights, which are played in turns by initiative."""

from rules.core.effects import Term, total
from rules.core.parts.fight_display import FightDisplay, Surroundings, Tag
from rules.core.parts.forecast import ForecastRules
from rules.core.parts.movement import MovementRules
from rules.core.parts.turns import Tracker, TurnHooks
from rules.core.text import Name, phrase
from rules.dice.source import Die
from rules.games.infinity.chapters import genes, manoeuvres
from rules.games.infinity.combat import defence, gene_lock_offers, holds, movement
from rules.games.infinity.combat.actions import combatant_of, spend
from rules.games.infinity.combat.forecast import InfinitySkirmish
from rules.games.infinity.derived import impairments, scores, totals, vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import effects
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.state import Action, InfinityCombatant, InfinityEncounter, InfinityPlay
from rules.games.infinity.views.panel import Panel, panel
from rules.games.infinity.words import WORDS
from rules.tracker.flow import timed_character_ids
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.state import Initiative


class InfinityHooks(TurnHooks[InfinityCharacter, InfinityRuleset, InfinityEncounter]):
    """These hooks renew a character's actions, and let wounds and conditions run their course."""

    def catch_up(self, play: InfinityPlay) -> None:
        holds.drop_broken(play)
        for combatant in play.fight.combatants:
            if combatant.left and not play[combatant.character].encounter:
                gene_lock_offers.withdraw_offer(play, combatant.character)

    def round_began(self, play: InfinityPlay) -> None:
        manoeuvres.spring_surprise(play)

    def turn_began(self, play: InfinityPlay, character_id: str) -> None:
        combatant = combatant_of(play, character_id)
        spent: list[Action] = []
        # A reaction since their last turn has used this turn's swift action in advance.
        if combatant.owes_swift:
            spent.append("swift")
        # Severe exhaustion takes the move action.
        if impairments.find_severe_form(play[character_id], ("exhausted",)):
            spent.append("move")
        play.change_combatant(character_id, flat_footed=False, spent=tuple(spent), owes_swift=False)
        if combatant.posture == "all_out":
            play.change_combatant(character_id, posture=None)
        conditions.clot(play, character_id)

    def turn_ended(self, play: InfinityPlay, character_id: str) -> None:
        # An offered roll for the gene lock waits for one turn of its owner's, and no longer.
        gene_lock_offers.withdraw_offer(play, character_id)
        genes.suffer_conditions(play, character_id)

    def turn_skipped(self, play: InfinityPlay, character_id: str) -> None:
        play.change_combatant(character_id, posture=None, aim=0)
        conditions.clot(play, character_id)
        self.turn_ended(play, character_id)

    def round_ended(self, play: InfinityPlay) -> None:
        for character_id in timed_character_ids(play):
            if not play[character_id].encounter:
                continue
            health.end_round(play, character_id)
            genes.count_round(play, character_id)
            # The round that willpower bought ends here.
            character = play[character_id]
            if character.awake and not vitals.is_conscious(character.but(awake=False)):
                holds.go_limp(play, character_id)

    def fight_ended(self, play: InfinityPlay, character_id: str) -> None:
        """Closes the gene lock, renews what may be used once a scene, and reloads every weapon."""
        genes.end_danger(play, character_id)
        costs.renew(play, character_id, "a_scene")
        for weapon in play[character_id].sheet.weapons:
            if weapon.fired:
                manoeuvres.set_fired(play, character_id, weapon, 0)


class InfinityDisplay(FightDisplay[InfinityCharacter, InfinityRuleset, InfinityEncounter]):
    """A row shows a character's posture, their aim and their defence."""

    harm_dialog = "damage_all"

    def panel(self, play: InfinityPlay, character_id: str | None = None) -> Panel:
        return panel(play, character_id)

    def tags(self, play: InfinityPlay, combatant: InfinityCombatant, around: Surroundings) -> list[Tag]:
        character = play[combatant.character]
        if vitals.is_dead_or_destroyed(character):
            return []
        tags = []
        if combatant.flat_footed and not character.sheet.object:
            tags.append(Tag(name=WORDS["flat_footed"], icon="startled", term="flat_footed"))
        if character.awake:
            tags.append(Tag(name=WORDS["awake"], kind="stance", icon="seen", term="awake"))
        if combatant.posture:
            tags.append(Tag(name=WORDS[combatant.posture], kind="stance", term=combatant.posture))
        for name in manoeuvres.postures(play, character.id):
            tags.append(Tag(name=name, kind="stance"))
        if combatant.aim:
            aim = phrase(WORDS["adjusts"], name=WORDS["aim"], by=f"+{combatant.aim}")
            tags.append(Tag(name=aim, kind="stance", icon="aim", figure=combatant.aim, term="aim"))
        if play.by.reads(character):
            # That willpower is held ready is the defender's own secret.
            defence_value = defence.against(play, character.id, willpower=play.by.controls(character))
            label = phrase(WORDS["adjusts"], name=WORDS["defence"], by=defence_value)
            tags.append(Tag(name=label, icon="shield", figure=defence_value, term="defence"))
        return tags

    def term_for(self, character: InfinityCharacter, ruleset: InfinityRuleset, name: Name) -> str | None:
        for condition in character.sheet.conditions:
            with_points = phrase(WORDS["adjusts"], name=condition.name, by=condition.points)
            if ruleset.find_condition(condition.kind) and name in (condition.name, with_points):
                return f"conditions.{condition.kind}"
        return super().term_for(character, ruleset, name)


class InfinityMovement(MovementRules[InfinityCharacter, InfinityRuleset, InfinityEncounter]):
    """A door takes a swift action."""

    def paces(self, play: InfinityPlay, character_id: str) -> tuple[float, float]:
        return movement.paces(play, character_id)

    def work_door(self, play: InfinityPlay, character_id: str) -> bool:
        return spend(play, character_id, "swift")


class InfinityForecast(ForecastRules[InfinityCharacter, InfinityRuleset, InfinityEncounter]):
    """The tactic is in `rules.games.infinity.combat.forecast`."""

    def skirmish(self, play: QuietPlay) -> InfinitySkirmish:
        return InfinitySkirmish(play)


class InfinityTracker(Tracker[InfinityCharacter, InfinityRuleset, InfinityEncounter]):
    """Initiative is a d10 plus the character's initiative. Composure breaks a tie, and then dexterity."""

    encounter_type = InfinityEncounter
    combatant_type = InfinityCombatant

    hooks = InfinityHooks()
    display = InfinityDisplay()
    movement = InfinityMovement()
    forecast = InfinityForecast()

    def roll_initiative(self, play: InfinityPlay, character: InfinityCharacter) -> Initiative:
        (face,) = play.dice.roll(1, 10)
        terms = [
            Term(label=WORDS["initiative"], value=totals.value_of(character, "initiative")),
            *effects.granted_terms(character.boons, "modifiers", "initiative"),
            *impairments.condition_penalties(character, "initiative"),
        ]
        # Severe deafness halves the result. The log shows that as one more term.
        if impairments.find_severe_form(character, ("deaf",)):
            whole = max(0, face + total(terms))
            terms.append(Term(label=phrase(WORDS["halved_by"], name=WORDS["deaf"]), value=whole // 2 - whole))
        result = face + total(terms)
        details = {"terms": terms, "total": result}
        play.emit("rolled_initiative", character=character, dice=[Die(sides=10, face=face)], details=details)
        return Initiative(total=result, ties=self.tie_breaks(character, play.ruleset))

    def tie_breaks(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[int, ...]:
        return scores.attribute_score(character, "composure"), scores.attribute_score(character, "dexterity")

    def is_down(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> bool:
        """A fallen player character keeps their turn, because willpower can still buy them the round."""
        skipped = character.npc and ruleset.skip_unconscious_npcs and not vitals.is_conscious(character)
        return skipped or vitals.is_dead_or_destroyed(character)

    def takes_turns(self, character: InfinityCharacter) -> bool:
        return not character.sheet.object
