"""Remembers what a function returned, together with what it read of the campaign.

After a command, a result is used again only if the command changed none of those things. The reads are noted by the
snapshot as they happen, so a function that starts to read something new needs no other change.
"""

from collections.abc import Callable, Hashable, Set
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

# A read is a record's key, a collection's name, or one of these two.
ANY_STATE = "any state"
THE_LOG = "the log"

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


@dataclass(slots=True)
class Result:
    value: Any
    reads: tuple[str, ...]


Results = dict[Hashable, Result]


class Memo:
    """The remembered results of one snapshot."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        """This is what the innermost remembered function has read so far."""
        self.for_this_revision: Results = {}
        self.lasting: Results = {}

    def recall(self, results: Results, key: Hashable, compute: Callable[..., Value], *arguments: object) -> Value:
        """Returns the result that is stored under a key, and computes it first if there is none."""
        result = results.get(key)
        if result is None:
            outer_reads = self.reads
            self.reads = set()
            try:
                result = Result(compute(*arguments), tuple(self.reads))
            finally:
                # A caller that catches an error has still learned something from these reads.
                outer_reads.update(self.reads)
                self.reads = outer_reads
            results[key] = result
        else:
            self.reads.update(result.reads)
        value: Value = result.value
        return value

    def note_query(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        """Notes a database query as a read. Django calls this, through `connection.execute_wrapper`."""
        self.reads.add(ANY_STATE)
        if "campaigns_entry" in sql:
            self.reads.add(THE_LOG)
        return execute(sql, *rest)

    def carry_over(self, earlier: Results, changes: Set[str]) -> None:
        """Takes those of the previous revision's lasting results that read nothing which has changed."""
        for key, result in earlier.items():
            if changes.isdisjoint(result.reads):
                self.lasting[key] = result


class HasMemo(Protocol):
    memo: Memo
    viewpoint: Hashable


Source = TypeVar("Source", bound=HasMemo)


def once_a_revision(
    function: Callable[Concatenate[Source, Arguments], Value],
) -> Callable[Concatenate[Source, Arguments], Value]:
    """Makes a function of a snapshot run once for each set of arguments, however many viewers need its result."""

    @wraps(function)
    def remembered(snapshot: Source, /, *arguments: Hashable) -> Value:
        memo = snapshot.memo
        key = (function, snapshot.viewpoint, arguments)
        return memo.recall(memo.for_this_revision, key, function, snapshot, *arguments)

    return remembered  # type: ignore[return-value]


def beyond_commands(function: Callable[[Source], Value]) -> Callable[[Source], Value]:
    """Makes a function's result outlast every command. It may read only rows that no command changes.

    Any other write has open pages drawn from nothing, and the function then runs again.
    """

    @wraps(function)
    def remembered(snapshot: Source) -> Value:
        memo = snapshot.memo
        if function not in memo.lasting:
            # Its queries would count as reads of every state, for it and for its callers.
            outer_reads = memo.reads
            memo.reads = set()
            try:
                memo.lasting[function] = Result(function(snapshot), reads=())
            finally:
                memo.reads = outer_reads
        value: Value = memo.lasting[function].value
        return value

    return remembered
