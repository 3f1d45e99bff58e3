"""This module looks after the tokens on a lasting map as their characters enter an encounter and leave it.

While someone is in an encounter, their combatant says whether they are hidden. Before and after, their token does.
"""

from rules.board import maps
from rules.board.placement import Token
from rules.board.standing import is_stranger
from rules.core.play import Play
from rules.tracker import order
from rules.tracker.state import Combatant


def _token_of(play: Play, character_id: str) -> Token | None:
    """Returns a character's token on the lasting map of the encounter in play, or None if there is no such token."""
    stored = maps.find_map(play, play.fight.map)
    if stored is None:
        return None
    return stored.placement.tokens.get(character_id)


def _replace_token(play: Play, character_id: str, token: Token | None) -> None:
    """Changes a token on the lasting map of the encounter in play. None takes it off."""
    stored = maps.find_map(play, play.fight.map)
    assert stored
    tokens = dict(stored.placement.tokens)
    if token is None:
        del tokens[character_id]
    else:
        tokens[character_id] = token
    play.others[stored.placement.id] = stored.placement.but(tokens=tokens)


def take_over_hiding(play: Play, character_id: str) -> bool:
    """Returns whether a newcomer's token was hidden. The caller then hides their combatant in its place."""
    token = _token_of(play, character_id)
    if token is None or not token.hidden:
        return False
    _replace_token(play, character_id, token.but(hidden=False, unseen=is_stranger(play[character_id])))
    return True


def leave_map(play: Play, combatant: Combatant) -> None:
    """Takes the token of a library foe who is leaving off the map. Anyone else stays there, as hidden as they were."""
    token = _token_of(play, combatant.character)
    if token is None:
        return
    character = play[combatant.character]
    if character.extra and not character.owner:
        _replace_token(play, character.id, None)
    elif combatant.hidden:
        _replace_token(play, character.id, token.but(hidden=True))


def survives_on_map(play: Play, combatant: Combatant) -> bool:
    """Returns whether a combatant is still standing on a lasting map, after a fight that was not called off."""
    if play.fight.round == 0 or _token_of(play, combatant.character) is None:
        return False
    # A known foe who fell out of sight is kept too, since its archiving would tell the players of that.
    is_known = play[combatant.character].exposure != "hidden"
    if is_known and not combatant.left and not order.seems_out(play, combatant):
        return True
    return order.can_act(play, combatant)


def leave_behind(play: Play, combatant: Combatant) -> None:
    """Leaves a combatant's token on the map as its encounter closes. Of the archived, only the fallen stay."""
    token = _token_of(play, combatant.character)
    if token is None:
        return
    is_archived = play[combatant.character].archived
    if is_archived and not order.is_out(play, combatant):
        _replace_token(play, combatant.character, None)
        return
    is_spared = play[combatant.character].extra and not is_archived
    is_marked_unseen = is_spared and bool(combatant.out) and not order.seems_out(play, combatant)
    token = token.but(fallen=is_archived, marked_out=is_marked_unseen, hidden=token.hidden or combatant.hidden)
    _replace_token(play, combatant.character, token)
