"""Notes what a group knew before others came to it, and tells them of it if the group later shares what happened.

Its players may also know things from an earlier spell apart. Those are in no backlog, and so are never shared.
"""

from rules.board import meeting
from rules.characters import Acquaintance
from rules.core.groups import untold
from rules.core.groups.state import Backlog, Groups
from rules.core.play import Play


def _save(play: Play, group_id: str, backlog: Backlog) -> None:
    groups = [group.but(backlog=backlog) if group.id == group_id else group for group in play.groups.groups]
    play.others["groups"] = Groups(groups=tuple(groups))


def note_fight(play: Play, group_id: str, fight_id: str) -> None:
    """Notes a fight that has just been kept to its witnesses, unless the group that fought it has ended."""
    group = play.groups.find(group_id)
    if group is not None:
        _save(play, group.id, group.backlog.but(fights=(*group.backlog.fights, fight_id)))


def note_losses(play: Play, earlier_play: Play) -> None:
    """Notes what an earlier group knew and the play's group does not. A group that has ended shares nothing more."""
    group = play.groups.find(earlier_play.group)
    if group is None or group.id != play.group:
        return
    cells = dict(group.backlog.cells)
    for map_id, lost in meeting.cells_lost(play, earlier_play).items():
        cells[map_id] = cells.get(map_id, 0) | lost
    npcs = dict(group.backlog.npcs)
    for npc in untold.npcs_lost(play, earlier_play):
        npcs[npc.id] = Acquaintance(name=npc.name, exposure=npc.exposure)
    _save(play, group.id, group.backlog.but(cells=cells, npcs=npcs))


def share(play: Play, backlogs: list[Backlog]) -> None:
    """Tells the play's group, or a party that is whole again, of all that is in some backlogs."""
    fight_ids: list[str] = []
    for backlog in backlogs:
        for map_id, cells in backlog.cells.items():
            meeting.tell_of(play, map_id, cells)
        for npc_id, acquaintance in backlog.npcs.items():
            untold.tell_of(play, npc_id, acquaintance)
        fight_ids += [fight_id for fight_id in backlog.fights if fight_id in play.encounters]

    here = untold.members_here(play)
    for fight_id in fight_ids:
        fight = play.encounters[fight_id]
        witnesses = None
        if play.group:
            # Someone who was there may have gone to a third group, which is not told.
            earlier_witnesses = fight.witnesses or ()
            witnesses = tuple(dict.fromkeys([*earlier_witnesses, *here]))
        play.encounters[fight_id] = fight.but(witnesses=witnesses)
    if play.group:
        _save(play, play.group, Backlog(fights=tuple(dict.fromkeys(fight_ids))))
