"""Lets a state hold what each group of a split party knows of it.

Some fields of a state say what the players know, such as an NPC's `exposure` or the cells of a map that are `explored`.
While groups differ about those, the state keeps a `Knowledge` for each. `as_known_to` puts one group's in the ordinary
fields, so that the rules and the views, which know of only one party, work unchanged. As a state is stored, its
ordinary fields have all the groups' knowledge pooled.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from rules.core.base import Frozen
from rules.core.remembered import remembered

COMMON = "all"
"""This key stands beside the groups' ids, for what the whole table knows. The shared screen shows that."""


class Meeting(NamedTuple):
    """People of several groups have just come together, by a move or a rejoining."""

    key: str
    """This is the key of the group that they are in now."""
    keys: Sequence[str]
    """These are the keys of all the groups that there are now."""
    earlier_ids: Sequence[str | None]
    """They come from these groups."""
    homes: Mapping[str, Sequence[str]]
    """For each player and spectator of the campaign, these are the groups that they were in before."""
    present: Sequence[str]
    """These members are in the group now."""
    is_shared: bool


class Knowledge(Frozen):
    """What one group knows of a state. Each field stands in for the state's field of the same name."""

    @classmethod
    def of(cls, state: Any) -> Any:
        """Returns the knowledge that is in a state's ordinary fields."""
        return cls.model_construct(**{name: getattr(state, name) for name in cls.model_fields})

    def put_in(self, state: Any) -> Any:
        """Returns the state with this knowledge in its ordinary fields."""
        return state.but(**dict(self))

    def after_seeing(self, before: Any, after: Any) -> Self:
        """Returns the knowledge of a group that was there when the state changed."""
        old = self.of(before)
        changes = {name: value for name, value in self.of(after) if value != getattr(old, name)}
        return self.but(**changes)

    def after_missing(self, before: Any, after: Any) -> Self:
        """Returns the knowledge of a group that was elsewhere when the state changed."""
        return self

    def pooled_with(self, other: Self, state: Any) -> Self:
        """Returns what two groups know between them."""
        raise NotImplementedError


class KnownInParts(Frozen):
    """The base of a state of which the groups may know different things."""

    knowledge_type: ClassVar[type[Knowledge]]

    apart: dict[str, Any] = {}
    """This has each group's knowledge, and that under `COMMON`. It is empty while they all know the same."""

    def knowledge_by_group(self) -> Mapping[str, Any]:
        return self.apart

    def with_knowledge_by_group(self, by_group: Mapping[str, Any]) -> Self:
        return self.but(apart=dict(by_group))

    def unknown(self) -> Self:
        """Returns a state that has just been made as it is for those who were not there."""
        return self

    def continues(self, earlier: Self) -> bool:
        """Returns whether what was known of an earlier state with this id still counts."""
        return True

    def after_meeting(self, earlier: Any, meeting: Meeting) -> Self:
        """Returns the stored state after a meeting. One that has news to keep from some who meet overrides this."""
        return self

    def knowledge_of(self, group_id: str | None) -> Any:
        """Returns what a group knows or, with None, what the whole table does."""
        by_group = self.knowledge_by_group()
        return by_group.get(group_id or COMMON) or by_group.get(COMMON) or self.knowledge_type.of(self)

    def pooled(self, knowledges: Iterable[Knowledge]) -> Any:
        """Returns what some groups know between them."""
        pool, *others = knowledges
        for other in others:
            pool = pool.pooled_with(other, self)
        return pool

    def as_known_to(self, group_id: str | None) -> Self:
        """Returns the state with a group's knowledge in its ordinary fields."""
        if not self.apart:
            return self
        known: Self = _as_known_to(self, group_id)
        return known

    def carried_over(self, convert: Callable[[Self], Self], group_ids: Collection[str]) -> Self:
        """Returns a new edition of the state. What each of these groups knows is converted in the same way."""
        if not group_ids:
            return convert(self).with_knowledge_by_group({})
        by_group = {key: self.knowledge_type.of(convert(self.as_known_to(key))) for key in (COMMON, *group_ids)}
        return convert(self).with_knowledge_by_group(by_group)

    def stored_with(self, by_group: Mapping[str, Knowledge]) -> Self:
        """Returns the state as it is stored, when the groups know these things."""
        knowledges = list(by_group.values())
        all_agree = all(knowledge == knowledges[0] for knowledge in knowledges)
        pool = knowledges[0] if all_agree else self.pooled(knowledges)
        state: Self = pool.put_in(self)
        return state.with_knowledge_by_group({} if all_agree else by_group)

    def stored_after(self, before: Self | None, keys: Iterable[str], present: Collection[str]) -> Self:
        """Returns a state that has changed as it is stored. Of the groups with these keys, those `present` saw that.

        `before` is the earlier state, if there was one. Both are as the group in which the change was made knows them.
        """
        if before is not None and not self.continues(before) and self.apart:
            # The command has carried each group's knowledge over by itself.
            return self.stored_with(self.knowledge_by_group())
        if before is None or not self.continues(before):
            before = self.with_knowledge_by_group({}).unknown()
        by_group = {}
        for key in keys:
            knowledge = before.knowledge_of(key)
            if key in present:
                by_group[key] = knowledge.after_seeing(before, self)
            else:
                by_group[key] = knowledge.after_missing(before, self)
        return self.stored_with(by_group)


@remembered
def _as_known_to(state: KnownInParts, group_id: str | None) -> Any:
    return state.knowledge_of(group_id).put_in(state)
