"""This module builds the fight panel, which says what the viewer may do in an Alpha fight right now.

A panel is built for every viewer after every command, and is drawn again only if it differs. So the panel of a player
who is waiting holds nothing that changes from turn to turn.
"""

from rules.core.base import View
from rules.core.text import Name, phrase
from rules.games.alpha.combat import reactions
from rules.games.alpha.combat.stances import stance_in
from rules.games.alpha.combat.weapons import weapons_of
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.state import AlphaPlay, Offer
from rules.games.alpha.views.acting import Acting, WeaponOption, acting_for, weapon_option
from rules.games.alpha.views.declaring import (
    Choices,
    Declaring,
    choices_in,
    declaring_for_character,
    declaring_for_viewer,
)
from rules.tracker import order


class OfferView(View):
    """This is a reaction that the viewer may take, with the weapons that it can be taken with."""

    kind: str
    title: Name
    character: str
    target: str
    weapons: tuple[WeaponOption, ...]


class Panel(View):
    """A panel holds the viewer's forms for stances, for a turn and for reactions."""

    declaring: Declaring | None
    acting: Acting | None
    offers: tuple[OfferView, ...]
    declared: tuple[Name, ...] = ()
    """During the stance step, these say who has declared what so far."""
    choices: Choices


def _weapons_for(play: AlphaPlay, offer: Offer) -> tuple[WeaponOption, ...]:
    """Returns the loaded weapons with which an offer can be taken."""
    may_reload = False
    options = []
    for weapon_id, weapon in weapons_of(play[offer.character], play.ruleset).items():
        if offer.allows(weapon) and weapon.is_loaded:
            options.append(weapon_option(weapon, weapon_id, may_reload))
    return tuple(options)


def _own_offers(play: AlphaPlay) -> tuple[OfferView, ...]:
    """Returns the reactions that the viewer's characters are offered, and have a weapon for."""
    offer_views = []
    for offer in reactions.open_offers(play):
        character = play[offer.character]
        if not play.by.controls(character):
            continue
        weapons = _weapons_for(play, offer)
        if not weapons:
            continue
        title = phrase(WORDS[f"{offer.kind}_offer"], character=character.name, target=play[offer.target].name)
        offer_views.append(
            OfferView(kind=offer.kind, title=title, character=offer.character, target=offer.target, weapons=weapons)
        )
    return tuple(offer_views)


def _declared_so_far(play: AlphaPlay) -> tuple[Name, ...]:
    """Returns a phrase for each visible combatant who has declared. Outside the stance step there are none."""
    if not play.fight.declaring:
        return ()
    phrases = []
    for combatant in order.seen(play):
        if combatant.declared:
            stance = stance_in(play.ruleset, combatant.declared)
            phrases.append(phrase(WORDS["in_stance"], name=play[combatant.character].name, stance=stance.name))
    return tuple(phrases)


def viewer_panel(play: AlphaPlay) -> Panel:
    """Returns what the viewer may do now, for all the characters that they control."""
    acting = None
    active_id = play.fight.active
    if active_id and play.by.controls(play[active_id]):
        acting = acting_for(play, active_id, in_turn=True)
    return Panel(
        declaring=declaring_for_viewer(play),
        acting=acting,
        offers=_own_offers(play),
        declared=_declared_so_far(play),
        choices=choices_in(play.ruleset),
    )


def character_panel(play: AlphaPlay, character_id: str) -> Panel:
    """Returns the GM's panel for one character, with which they declare or act for it out of turn."""
    return Panel(
        declaring=declaring_for_character(play, character_id),
        acting=acting_for(play, character_id, in_turn=False) if play.fight.running else None,
        offers=(),
        choices=choices_in(play.ruleset),
    )
