"""This module builds the short notes on a combatant's row in the order of a fight."""

from functools import lru_cache

from rules.board.standing import visible_cell_of
from rules.core.parts.fight_display import Surroundings, Tag
from rules.core.remembered import remembered, remembered_by_ruleset
from rules.core.text import phrase
from rules.games.alpha import derived
from rules.games.alpha.combat import actions, reactions
from rules.games.alpha.combat.stances import stance_in
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Stance
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaCombatant, AlphaPlay


@remembered
def _declared_tag(stance: Stance, key: str) -> Tag:
    return Tag(name=stance.name, kind="stance", term=f"stances.{key}")


@remembered
def _queued_tag(stance: Stance) -> Tag:
    return Tag(name=phrase(WORDS["queued"], stance=stance.name), icon="wait")


@remembered_by_ruleset
def _foresight_tag(character: AlphaCharacter, ruleset: AlphaRuleset) -> Tag:
    score = derived.value(character, ruleset, "FRS")
    return Tag(name=phrase(WORDS["scored"], stat=WORDS["FRS"], score=score), icon="seen", figure=score, term="FRS")


@lru_cache(maxsize=1024)
def _engaged_tag(opponent_names: tuple[str, ...]) -> Tag:
    return Tag(name=phrase(WORDS["engaged_with"], names=opponent_names), icon="swords", term="engaged_with")


def _visible_opponent_names(play: AlphaPlay, character_id: str, around: Surroundings) -> tuple[str, ...]:
    """Returns the names of those who are engaged with a character and can act, as far as the viewer can tell."""
    standing, board_state = around
    if board_state is None:
        opponent_ids = play.fight.engaged_with(character_id)
    elif visible_cell_of(play, board_state, character_id):
        adjacent_ids = reactions.adjacent_opponents(play, board_state, character_id)
        opponent_ids = [opponent_id for opponent_id in adjacent_ids if visible_cell_of(play, board_state, opponent_id)]
    else:
        return ()
    return tuple([standing[opponent_id] for opponent_id in opponent_ids if opponent_id in standing])


def tags(play: AlphaPlay, combatant: AlphaCombatant, around: Surroundings) -> list[Tag]:
    """Returns a character's stance, actions left and engagements, as far as the viewer may know them."""
    fight = play.fight
    character = play.characters[combatant.character]
    can_act = character.id in around.standing
    row_tags = []
    if combatant.declared and can_act:
        row_tags.append(_declared_tag(stance_in(play.ruleset, combatant.declared), combatant.declared.stance))
    if combatant.queued and play.by.controls(character):
        row_tags.append(_queued_tag(stance_in(play.ruleset, combatant.queued)))
    if fight.declaring and play.by.reads(character):
        # Foresight decides the order in which stances are declared.
        row_tags.append(_foresight_tag(character, play.ruleset))
    if fight.active == character.id and play.by.reads(character):
        actions_left = actions.all_actions_left(play, character.id)
        row_tags.append(Tag(name=phrase(WORDS["actions_left"], **actions_left), icon="actions"))
    if can_act:
        opponent_names = _visible_opponent_names(play, character.id, around)
        if opponent_names:
            row_tags.append(_engaged_tag(opponent_names))
    return row_tags
