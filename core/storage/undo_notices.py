"""Writes the lines with which the log tells of an undo or a redo. Each of them quotes one action."""

from core import log
from core.models import Campaign, Entry
from core.storage import undone_reveals
from core.storage.writes import Write
from rules.core.events import GM_ONLY, Event, Readers, widest
from rules.core.secrets.reveals import Secrets
from rules.core.text import phrase


def report_undo(write: Write, targets: list[int], secrets: Secrets) -> None:
    """Logs that the actions with these revisions are undone.

    After an undo by the GM, the lines that tell one of the `secrets` are also taken away from the players.
    """
    campaign = write.seat.campaign
    actions = _actions_at(campaign, targets)
    hidden_revisions: set[int] = set()
    witnesses = _witnesses_of(actions)
    if write.seat.viewer.gm:
        for action in actions:
            secrets.add_ambushers(log.events_of(action))
        hidden_revisions = undone_reveals.take_back(campaign.entries.all(), write.entry.revision, targets, secrets)

    notices = []
    for action in actions:
        notice = _notice(campaign, action, "undone")
        if notice is None:
            continue
        if action.revision in hidden_revisions:
            # Quoting the action would tell its secret again.
            notice = notice.but(readers=GM_ONLY, apart=None)
        notices.append(notice)
    if hidden_revisions:
        values = {"since": min(hidden_revisions)}
        notices.append(Event(code=undone_reveals.NOTICE, values=values, readers=witnesses))
    write.report(notices)


def report_redo(write: Write, undo: Entry) -> None:
    """Logs that the actions of an undo stand again, and gives the players the lines that the undo took from them."""
    campaign = write.seat.campaign
    undone_reveals.give_back(campaign, undo)

    notices = []
    for action in _actions_at(campaign, undo.targets):
        notice = _notice(campaign, action, "redone")
        if notice is not None:
            notices.append(notice)
    write.report(notices)


def _witnesses_of(actions: list[Entry]) -> Readers:
    """Returns the members of the groups in which some actions happened, or None unless they all happened apart."""
    headlines = [event for event in map(log.headline, actions) if event and event.is_open]
    if not headlines:
        return None
    return widest(*[event.readers for event in headlines])


def _actions_at(campaign: Campaign, revisions: list[int]) -> list[Entry]:
    return list(campaign.entries.filter(revision__in=revisions).defer("before").order_by("revision"))


def _notice(campaign: Campaign, action: Entry, code: str) -> Event | None:
    """Returns an event that quotes an action, for those who could read the quoted words.

    Returns None if the action has no event to quote.
    """
    quoted = log.headline(action)
    if quoted is None:
        return None
    quotation = phrase(campaign.game.words.events[quoted.code], **quoted.values)
    return Event(code=code, values={"what": quotation}, readers=quoted.readers, apart=quoted.apart)
