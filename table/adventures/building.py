"""Turns what `adventure.json` holds into a campaign's states, all of them secret. Nothing is saved here.

Every id is made anew, and one that the file names but does not hold is refused. So no state can point at anything
that is already on this server.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import SystemRandom
from typing import Any

from accounts.keys import new_id
from core.seats import Seat
from rules.board.placement import Placement, Token
from rules.board.state import Board, Destination, Pin
from rules.core.base import Frozen, merged
from rules.core.commands.characters import create
from rules.core.commands.rows import AddRow
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.stage.state import Scene
from rules.dice.source import Dice
from rules.errors import InvalidError, TooLargeError
from rules.tracker import order
from rules.tracker.commands.scene import EncounterPlan
from rules.tracker.state import MOST_COMBATANTS, Initiative
from rules.world import World
from sheets import notes
from sheets.models import Note
from table.adventures import contents
from table.adventures.arrivals import Places
from table.adventures.clashes import Names
from table.adventures.contents import ROUTE
from table.adventures.merging import Merger
from table.adventures.new_files import NewFiles
from table.adventures.offered_places import in_order_of_play

DRAWN_FIELDS = ("width", "height", "metres", "fog", "dark", "darkness_hides", "walls", "windows", "outlines")


class Ids(dict[str, str]):
    """Holds the new id for each id that one sort of thing has in the file."""

    def __init__(self, file_ids: Iterable[str]) -> None:
        for file_id in file_ids:
            if file_id in self:
                raise InvalidError("adventure_id_twice", field="file", name=file_id)
            self[file_id] = new_id()

    def __missing__(self, file_id: str) -> str:
        raise InvalidError("adventure_lacks", field="file", name=file_id)

    def optional(self, file_id: str | None) -> str | None:
        return None if file_id is None else self[file_id]


def with_entry_ids(value: Any, entry_ids: dict[str, str]) -> Any:
    """Returns a sheet's JSON in which each purchase names its entry of the catalogue by the new id, or names none."""
    if isinstance(value, list):
        return [with_entry_ids(child, entry_ids) for child in value]
    if not isinstance(value, dict):
        return value
    fields = {name: with_entry_ids(child, entry_ids) for name, child in value.items()}
    if isinstance(fields.get("entry"), str):
        fields["entry"] = entry_ids.get(fields["entry"])
    return fields


class Builder:
    """Builds characters, scenes, maps and encounters, in that order."""

    def __init__(
        self,
        seat: Seat,
        head: contents.AdventureFile,
        merger: Merger,
        media: NewFiles,
        names: Names,
        page_ids: dict[str, str],
    ) -> None:
        self.head = head
        self.merger = merger
        self.media = media
        self.names = names
        self.page_ids = page_ids
        world = World.of({}, {}, ())
        self.play: Any = Play(seat.campaign.game, world, merger.ruleset, Dice(SystemRandom()), seat.viewer)
        self.character_ids = Ids(character.id for character in head.characters)
        self.scene_ids = Ids(scene.id for scene in head.scenes)
        self.map_ids = Ids(saved_map.id for saved_map in head.maps)
        self.encounter_ids = Ids(encounter.id for encounter in head.encounters)
        self.maps = {saved_map.id: saved_map for saved_map in head.maps}
        self.pin_ids: dict[str, Ids] = {}
        for saved_map in head.maps:
            self.pin_ids[saved_map.id] = Ids(pin.id for pin in saved_map.pins if pin.id)
        self.absent: set[str] = set()
        """These ready-made characters are not offered, so their places are kept apart. These are the file's ids."""
        self._absent_casts: dict[str, list[str]] = defaultdict(list)
        self._absent_tokens: dict[str, dict[str, Token]] = defaultdict(dict)
        self._absent_combatants: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.entry_ids: dict[str, str] = {}
        """These are the ids of the catalogue's entries, by those that they have in the file."""
        self.states: dict[str, Frozen] = {}
        self.notes: list[Note] = []

    def absent_places(self) -> Places:
        """Returns where the ready-made characters who are not offered were prepared to be."""
        return Places(casts=self._absent_casts, tokens=self._absent_tokens, combatants=self._absent_combatants)

    def page_id(self, file_id: str | None) -> str | None:
        """Returns a page's new id. Its file may have been deleted in another program, which leaves only no link."""
        return self.page_ids.get(file_id or "")

    def add_character(self, saved: contents.SavedCharacter) -> None:
        fields = saved.model_dump(include={"npc", "extra", "crop", "colour", "drawing", "token_size", "dark_sight"})
        sheet = saved.sheet
        if saved.foe:
            foe = pick(self.merger.theirs.foes, saved.foe, "foe")
            sheet = merged(foe.sheet.model_dump(mode="json"), sheet)
            fields["extra"] = True
            for name in {"drawing", "portrait", "token_size", "dark_sight"} - saved.model_fields_set:
                fields[name] = getattr(foe, name)
        if saved.portrait:
            fields["portrait"] = self.media.portrait(saved.portrait)
        fields["effects"] = [self._effect(effect) for effect in saved.effects]

        play = self.play
        made_id = create(
            play,
            self.names.of(saved.name),
            self.merger.follow(with_entry_ids(sheet, self.entry_ids)),
            copied=True,
            **fields,
        ).id
        for list_name, keys in saved.gear.items():
            for key in keys:
                template = pick(self.merger.theirs.library(list_name), key, "gear")
                values = self.merger.follow(template.model_dump(mode="json", exclude_defaults=True))
                AddRow(character=made_id, rows=list_name, values=values).run(play)

        # A ready-made character waits in the archive, where it is not one of the party.
        character = play[made_id].but(id=self.character_ids[saved.id], exposure="hidden", archived=not saved.npc)
        character = play.game.sheet.completed(character, play.ruleset)
        # A sheet that could not be shown would break the page that lists it.
        play.game.derive(character, play.ruleset)
        play.game.sheet.gauges(character, play.ruleset)
        self.states[character.id] = character
        for kind, text in saved.notes.items():
            pick(dict.fromkeys(notes.KINDS), kind, "notes")
            self.notes.append(Note(character_id=character.id, kind=kind, text=self.names.follow(text)))

    def _effect(self, saved: dict[str, Any]) -> dict[str, Any]:
        effect: dict[str, Any] = self.merger.follow(saved) | {"id": new_id()}
        until = effect.get("until") or {}
        if until.get("slot"):
            effect["until"] = until | {"slot": self.character_ids[until["slot"]]}
        return effect

    def _what_follows(self, file_id: str | None) -> str | None:
        if file_id is None:
            return None
        for ids in (self.encounter_ids, self.map_ids, self.scene_ids):
            if file_id in ids:
                return ids[file_id]
        if file_id != ROUTE:
            raise InvalidError("adventure_lacks", field="file", name=file_id)
        return ROUTE

    def add_scene(self, saved: contents.SavedScene) -> None:
        cast_ids = []
        for file_id in saved.cast:
            if file_id in self.absent:
                self._absent_casts[self.scene_ids[saved.id]].append(self.character_ids[file_id])
            else:
                cast_ids.append(self.character_ids[file_id])
        scene = Scene(
            id=self.scene_ids[saved.id],
            title=self.names.of(saved.title),
            text=self.names.follow(saved.text),
            backdrop=saved.backdrop,
            image=self.media.picture(saved.image) if saved.image else None,
            music=self.media.music(saved.music),
            cast=tuple(dict.fromkeys(cast_ids)),
            notes=self.page_id(saved.notes),
            leads_to=self._what_follows(saved.leads_to),
        )
        self.states[scene.id] = scene

    def _destination(self, saved: contents.SavedDestination) -> Destination:
        map_id = self.map_ids[saved.map]
        far_map = self.maps[saved.map]
        for pin in far_map.pins:
            if pin.id and pin.id == saved.pin:
                return Destination(map=map_id, pin=self.pin_ids[saved.map][pin.id], cell=saved.cell or pin.cell)
        if saved.cell is None:
            raise InvalidError("adventure_lacks", field="file", name=saved.pin)
        return Destination(map=map_id, pin=new_id(), cell=saved.cell)

    def _pin(self, map_id: str, saved: contents.SavedPin) -> Pin:
        return Pin(
            id=self.pin_ids[map_id].optional(saved.id) or new_id(),
            leads_to=self._destination(saved.leads_to) if saved.leads_to else None,
            page=self.page_id(saved.page),
            **saved.model_dump(exclude={"id", "leads_to", "page"}),
        )

    def _encounter_of_quick_map(self, saved: contents.SavedMap) -> str:
        standing_on_it = [encounter for encounter in self.head.encounters if encounter.map == saved.id]
        if len(standing_on_it) != 1:
            raise InvalidError("missing", field="name")
        return self.encounter_ids[standing_on_it[0].id]

    def add_map(self, saved: contents.SavedMap, name: str | None) -> None:
        used_cells = [pin.cell for pin in saved.pins] + [light.cell for light in saved.lights]
        used_cells += [token.cell for token in saved.tokens.values()]
        for column, row in used_cells:
            if column >= saved.width or row >= saved.height:
                raise InvalidError("adventure_off_the_map", x=column, y=row)
        fields = {field: getattr(saved, field) for field in (*DRAWN_FIELDS, "doors", "lights")}
        whole_map = contents.cells_of([(0, 0, saved.width - 1, saved.height - 1)])
        for field in contents.CELL_LAYERS:
            fields[field] = contents.cells_of(getattr(saved, field)) & whole_map
        if saved.darkness_hides:
            fields.update(dark=True, fog=True)
        fields["pins"] = [self._pin(saved.id, pin) for pin in saved.pins]
        fields["music"] = self.media.music(saved.music)
        limit = Board.model_construct(**fields).exceeded_limit()
        if limit:
            raise TooLargeError(limit.code, most=f"{limit.most:,}")
        board = Board(id=self.map_ids[saved.id], edition=new_id(), name=name, **fields)
        if saved.picture:
            self.media.put_under_map(board.id, saved.picture, saved.width)

        placement_id = new_id()
        tokens = {}
        tokens_by_cell = Counter(token.cell for token in saved.tokens.values())
        for file_id, token in saved.tokens.items():
            character = self.states[self.character_ids[file_id]]
            is_npc = getattr(character, "npc", False)
            new_token = Token(unseen=name is not None and is_npc, **dict(token))
            # Offering a ready-made character finds them a free cell.
            needs_a_cell = not is_npc and tokens_by_cell[token.cell] > 1
            if file_id in self.absent or needs_a_cell:
                self._absent_tokens[placement_id][self.character_ids[file_id]] = new_token
            else:
                tokens[self.character_ids[file_id]] = new_token
        encounter_id = None if name else self._encounter_of_quick_map(saved)
        placement = Placement(
            id=placement_id, board=board.id, edition=board.edition, encounter=encounter_id, tokens=tokens
        )
        self.states[board.id] = board
        self.states[placement.id] = placement

    def _combatant(self, saved: contents.SavedCombatant, zones: tuple[str, ...], group_id: str | None) -> Any:
        tracker = order.tracker(self.play)
        character_id = self.character_ids[saved.character]
        initiative = None
        if saved.initiative is not None:
            ties = tracker.tie_breaks(self.states[character_id], self.play.ruleset)
            initiative = Initiative(total=saved.initiative, ties=ties)
        zone = zones[0] if zones else None
        if saved.zone:
            pick(dict.fromkeys(zones), saved.zone, "zone")
            zone = saved.zone
        fields = saved.model_dump(include={"side", "hidden", "library_name"})
        return tracker.combatant_type(
            character=character_id, zone=zone, initiative=initiative, group=group_id, **fields
        )

    def add_encounter(self, saved: contents.SavedEncounter) -> None:
        if len(saved.combatants) > MOST_COMBATANTS:
            raise TooLargeError("too_many_combatants", most=MOST_COMBATANTS)
        plan = EncounterPlan(name=self.names.of(saved.name), scene=saved.scene, zones=tuple(dict.fromkeys(saved.zones)))
        # This refuses a character who is listed twice.
        Ids(combatant.character for combatant in saved.combatants)
        group_ids = Ids({combatant.group for combatant in saved.combatants if combatant.group})
        combatants = []
        for listed in saved.combatants:
            combatant = self._combatant(listed, plan.zones, group_ids.optional(listed.group))
            if listed.character in self.absent:
                self._absent_combatants[self.encounter_ids[saved.id]].append(combatant.model_dump(mode="json"))
            else:
                combatants.append(combatant)

        map_id = self.map_ids.optional(saved.map)
        is_on_lasting_map = saved.map is not None and self.maps[saved.map].name is not None
        encounter = order.tracker(self.play).encounter_type(
            id=self.encounter_ids[saved.id],
            name=plan.name,
            scene=plan.scene,
            zones=plan.zones,
            secret=True,
            map=map_id if is_on_lasting_map else None,
            combatants=in_order_of_play(combatants),
        )
        self.states[encounter.id] = encounter
