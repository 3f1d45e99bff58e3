"""House rules are stored as their difference from the game's own, so whatever was left alone follows the game."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from campaigns.membership.seats import Seat
from campaigns.storage import formats, quotas
from campaigns.storage.writes import Write, write
from rules.base import Frozen, Key, difference, merged
from rules.effects import EffectBody
from rules.errors import InvalidError, MissingError, TooLargeError
from rules.events import GM_ONLY, Event
from rules.game import Game
from rules.ruleset import Ruleset
from rules.timing import check_names

LARGEST = 512 * 1024
Rules = dict[str, Any]


class Pack(Frozen):
    kind: Literal["alpha-table house rules"] = "alpha-table house rules"
    format: int = Field(default_factory=formats.current, ge=1)
    system: Key
    rules: Rules = Field(description="A JSON merge patch over the game's own ruleset.")


def _effects_in(value: object) -> Iterator[EffectBody]:
    if isinstance(value, EffectBody):
        yield value
    elif isinstance(value, BaseModel | dict | tuple):
        for each in value if isinstance(value, tuple) else dict(value).values():
            yield from _effects_in(each)


def _checked(game: Game, old: Ruleset, rules: Rules) -> Ruleset:
    new = old.model_validate(rules).following(old)
    known = list(_effects_in(old))
    for effect in _effects_in(new):
        if effect not in known:
            check_names(game, new, effect)
    return new


def _announce(current: Write, changed: list[str]) -> None:
    events = []
    for readers, parts in ((None, [each for each in changed if each != "foes"]), (GM_ONLY, {"foes"} & {*changed})):
        if names := [current.snapshot.game.words.label(each).model_dump() for each in parts]:
            events.append(Event(code="house_rules_changed", values={"parts": names}, readers=readers))
    current.report(events)


def _stored(game: Game, ruleset: Ruleset) -> str:
    """An added foe goes without the defaults of its sheet, which would be most of it."""
    changes = difference(starter(game), ruleset.model_dump(mode="json"))
    for key in ruleset.foes.keys() - game.starter_ruleset.foes.keys():
        changes["foes"][key] = ruleset.foes[key].model_dump(mode="json", exclude_defaults=True)
    return json.dumps(changes, ensure_ascii=False)


def restore(current: Write, earlier: Rules, stamp: int) -> None:
    """For undo. As in any change, what sheets and fights may have come to use since stays known to the ruleset."""
    game = current.snapshot.game
    current.save_house_rules(_stored(game, game.ruleset(earlier).following(current.snapshot.ruleset)), stamp)


def change(seat: Seat, edit: Callable[[Rules], Rules]) -> None:
    """`edit` gets the whole ruleset as it stands under the lock, and returns the one that is to follow it."""

    def work(current: Write) -> None:
        game, old = current.seat.as_gm().campaign.game, current.snapshot.ruleset
        new = _checked(game, old, edit(old.model_dump(mode="json")))
        stored = _stored(game, new)
        if len(stored.encode()) > LARGEST:
            raise TooLargeError("house_rules_too_large", most=f"{LARGEST // 1024} KB")
        if new != old:
            quotas.check(seat.campaign)
            current.save_house_rules(stored, current.entry.revision)
        _announce(current, [name for name, value in new if value != getattr(old, name) and name not in new.unlisted])

    write(seat.as_gm(), work)


def starter(game: Game) -> Rules:
    rules: Rules = game.starter_ruleset.model_dump(mode="json")
    return rules


def at_the_start(game: Game) -> Rules:
    """Those of a new campaign."""
    return merged(starter(game), game.opening_rules)


def patch(seat: Seat, changes: Rules) -> None:
    change(seat, lambda rules: merged(rules, changes))


def put(seat: Seat, section: str, key: str, entry: Callable[[Any], Any]) -> None:
    """Replaces one entry of a library with what `entry` makes of it; None takes it out."""

    def edit(rules: Rules) -> Rules:
        if not isinstance(rules.get(section), dict):
            raise MissingError
        entries = rules[section] | {key: entry(rules[section].get(key))}
        return rules | {section: {name: each for name, each in entries.items() if each is not None}}

    change(seat, edit)


def reset(seat: Seat, section: str | None = None, key: str | None = None) -> None:
    """Back to the game's own: one entry, one part, or everything."""
    own = at_the_start(seat.campaign.game)
    if section is None:
        change(seat, lambda rules: own)
    elif section not in own:
        raise MissingError
    elif key is None:
        change(seat, lambda rules: rules | {section: own[section]})
    else:
        put(seat, section, key, lambda entry: own[section].get(key))


def pack_of(seat: Seat) -> Pack:
    return Pack(system=seat.campaign.system, rules=json.loads(seat.as_gm().campaign.house_rules_now))


def adopt(seat: Seat, document: Any) -> None:
    """Lays a pack over the campaign's own house rules."""
    game = seat.as_gm().campaign.game
    try:
        pack = Pack.model_validate(document)
    except ValidationError:
        raise InvalidError("not_a_pack", field="file") from None
    formats.check_game(pack.system, game)
    patch(seat, formats.upgraded("house_rules", pack.rules, pack.format))
