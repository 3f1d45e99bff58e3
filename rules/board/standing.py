"""This module works out who stands on the map in play, which of them are the party, and which are hiding."""

from collections.abc import Iterable

from rules.board import maps
from rules.board.board_state import BoardState, cached_board_state
from rules.board.cells import Cell
from rules.board.maps import StoredMap
from rules.board.placement import Placement, Token
from rules.board.real_board import Figure
from rules.characters import Character
from rules.core.events import Readers
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import order
from rules.tracker.state import Combatant


def is_stranger(character: Character) -> bool:
    """Returns whether this is an NPC that no player runs. Anyone else is one of the party, whom fog never hides."""
    return character.npc and not character.owner


def _lies_marked_out(play: Play, character_id: str) -> bool:
    """Returns whether a token on the map in play is still out from its last fight, and is in no new encounter."""
    stored = maps.map_in_play(play)
    token = stored.placement.tokens.get(character_id) if stored else None
    if stored is None or token is None or not token.marked_out:
        return False
    return not any(encounter.find(character_id) for encounter in maps.open_encounters_on(play, stored.board.id))


def is_standing(play: Play, character_id: str) -> bool:
    """Returns whether a character on the map can act. In a game that has no fights, everyone can."""
    combatant = play.fight.find(character_id) if play.encounter_id else None
    if combatant is not None and not combatant.left:
        return not order.is_out(play, combatant)
    character = play[character_id]
    if character.archived or _lies_marked_out(play, character_id):
        return False
    tracker = play.game.tracker
    return tracker is None or not tracker.is_down(character, play.ruleset)


def _is_hiding(character: Character, roles: Iterable[Combatant | Token]) -> bool:
    """Returns whether a character is kept from the players on purpose, as a combatant or as a token.

    A foe that the party has merely not seen yet is not hiding, so the light that it carries spills round the corner.
    """
    is_unseen = False
    for role in roles:
        if role.hidden:
            return True
        is_unseen = is_unseen or role.unseen
    return character.exposure == "hidden" and not is_unseen


Roles = dict[str, list[Combatant | Token]]
"""For each character on a map, by id, these are its token and its places in the encounters that stand there."""


def _roles_on_quick_map(play: Play, encounter_id: str) -> Roles:
    with play.within(encounter_id):
        return {combatant.character: [combatant] for combatant in order.present(play)}


def _roles_on_lasting_map(play: Play, placement: Placement) -> Roles:
    roles: Roles = {}
    for character_id, token in placement.tokens.items():
        character = play.characters.get(character_id)
        if character is None or character.binned:
            continue
        if token.fallen or not character.archived:
            roles[character_id] = [token]

    for encounter in maps.open_encounters_on(play, placement.board):
        for combatant in encounter.combatants:
            if not combatant.left and not play[combatant.character].archived:
                roles.setdefault(combatant.character, []).append(combatant)
    return roles


def groups_looking(play: Play, map_id: str) -> set[str | None]:
    """Returns the ids of the groups whose characters are the party on a map. Groups that fight side by side are one."""
    if play.group is None:
        # None is also the group of every character while the party is together.
        return {None, *play.groups.ids} if play.by.gm else {None}
    group_ids: set[str | None] = {play.group}
    for encounter in maps.open_encounters_on(play, map_id):
        if not encounter.secret and encounter.phase != "wrap_up":
            group_ids.update(encounter.groups)
    return group_ids


def board_state_for(play: Play, stored: StoredMap) -> BoardState:
    """Returns a map with its tokens."""
    placement = stored.placement.for_board(stored.board)
    if placement.encounter:
        roles = _roles_on_quick_map(play, placement.encounter)
    else:
        roles = _roles_on_lasting_map(play, placement)

    groups = play.groups
    looking_ids = groups_looking(play, stored.board.id)
    party = []
    hidden = []
    figures = []
    for character_id, its_roles in roles.items():
        character = play[character_id]
        figures.append(Figure(character_id, character.token_size, character.dark_sight))
        if not is_stranger(character) and groups.of_character(character) in looking_ids:
            party.append(character_id)
        if _is_hiding(character, its_roles):
            hidden.append(character_id)
    rules = play.ruleset.board
    present = tuple(figures)
    return cached_board_state(stored.board, placement, stored.trails, rules, present, tuple(party), tuple(hidden))


def board_state_of(play: Play) -> BoardState | None:
    """Returns the map in play with its tokens, or None for an encounter that is played without one."""
    stored = maps.map_in_play(play)
    if stored is None or not stored.board.in_use:
        return None
    return board_state_for(play, stored)


def require_board_state(play: Play) -> BoardState:
    """Returns the map in play with its tokens. Raises `no_board` if there is none."""
    board_state = board_state_of(play)
    if board_state is None:
        raise RuleError("no_board")
    return board_state


def token_known_to(play: Play, board_state: BoardState, character_id: str) -> Readers:
    """Returns who may know that a character is on the map. For one who is hiding, that is only their owner."""
    if character_id in board_state.hidden:
        return play[character_id].keepers
    return play.known_to(character_id)


def own_view(play: Play, board_state: BoardState) -> BoardState:
    """Returns a map as the play's viewer knows it. A player also has what their own characters keep to themselves."""
    if play.by.gm:
        return board_state
    own_ids = [character_id for character_id in board_state.party if play.by.controls(play[character_id])]
    return board_state.with_sight_of(own_ids, play.by.id)


def visible_cell_of(play: Play, board_state: BoardState, character_id: str) -> Cell | None:
    """Returns where a character stands, or None if it has no token or the play's viewer cannot see it."""
    if play.by.gm:
        return board_state.tokens.get(character_id)
    is_in_sight = own_view(play, board_state).shows(character_id)
    if is_in_sight and play.by.among(token_known_to(play, board_state, character_id)):
        return board_state.tokens[character_id]
    return None
