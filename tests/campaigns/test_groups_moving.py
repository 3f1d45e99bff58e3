"""Nobody forgets anything when the groups change, and nobody learns what was kept quiet."""

import pytest

from tests.campaigns.test_groups import add_lin, split
from tests.campaigns.test_groups_last_seen import party_of
from tests.cast import Cast, at
from tests.combat.test_groups_apart import Tower, knows, listed
from tests.combat.test_groups_changing import BEYOND


def move(cast, character, group):
    cast.gm.do(cast.campaign, "regroup", group=group, characters=[character])


def test_someone_who_moves_remembers_their_companions_as_they_left_them(cast):
    add_lin(cast)
    cast.hero(cast.mei, "Guard")
    scout, mover = cast.hero(cast.jun, "Scout"), cast.hero(cast.lin, "Mover")
    group = split(cast, scout, mover)
    cast.jun.patch(at(scout), name="Spy")
    cast.hero(cast.jun, "Mule")
    move(cast, mover, "rest")
    cast.jun.patch(at(scout), name="Traitor")
    assert party_of(cast, cast.lin) == ["Guard", "Spy", "Mover", "Mule"]
    assert party_of(cast, cast.mei) == ["Guard", "Scout", "Mover"]
    assert ["Spy" in person.page(f"{cast.campaign}table/") for person in (cast.mei, cast.lin)] == [False, True]

    split(cast, mover, name="Attic")
    assert party_of(cast, cast.lin) == ["Guard", "Spy", "Mover", "Mule"]
    move(cast, mover, group)
    assert "Traitor" in party_of(cast, cast.lin)
    move(cast, scout, "rest")
    cast.jun.patch(at(scout), name="Hermit")
    assert "Traitor" in party_of(cast, cast.lin)


def test_someone_who_moves_keeps_the_texts_that_they_had_read(cast):
    add_lin(cast)
    cast.hero(cast.mei)
    scout, mover = cast.hero(cast.jun), cast.hero(cast.lin)
    split(cast, scout, mover)
    cast.jun.patch(at(scout), background="Spy", metadata={"is": "spy"})

    def read_by(person):
        sheet = person.get(at(scout))
        return sheet["background"], sheet["metadata"]

    for go_on in (lambda: move(cast, mover, "rest"), lambda: split(cast, mover, name="Attic")):
        go_on()
        assert read_by(cast.lin) == ("Spy", {"is": "spy"})
        cast.jun.patch(at(scout), background="Traitor", metadata={"is": "traitor"})
        assert [read_by(cast.lin), read_by(cast.mei)] == [("Spy", {"is": "spy"}), ("", {})]


@pytest.mark.parametrize("share", [False, True])
def test_a_group_that_rejoins_tells_of_a_third_only_if_it_shares(cast, share):
    add_lin(cast)
    cast.hero(cast.mei, "Guard")
    scout, mover = cast.hero(cast.jun, "Scout"), cast.hero(cast.lin, "Mover")
    split(cast, scout, mover)
    cast.jun.patch(at(scout), name="Spy")
    cast.gm.do(cast.campaign, "rejoin", group=split(cast, mover, name="Attic"), share=share)
    assert ["Spy" in party_of(cast, person) for person in (cast.mei, cast.lin)] == [share, True]


@pytest.mark.parametrize("change", ["one comes", "one goes", "they rejoin"])
def test_a_spectator_keeps_what_the_rest_had_seen(cast, change):
    tower = Tower(cast)
    tower.rejoin()
    tower.group = split(cast, tower.hero)
    npc = cast.foe("Warden")
    cast.gm.do(at(npc), "expose", exposure="seen", group="rest")
    tower.far_door()
    tower.far_door(is_open=False)
    cast.start(tower.scout, cast.foe("Lurker"))
    cast.step("finish")
    cast.step("close")

    if change == "one comes":
        move(cast, tower.hero, "rest")
    elif change == "one goes":
        move(cast, tower.scout, tower.group)
    else:
        tower.rejoin()
    for person, does_know in ((cast.spectator, True), (cast.mei, False)):
        assert [tower.has(person, BEYOND), knows(person, at(npc)), knows(person, cast.fight)] == [does_know] * 3
    file = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    assert cast.gm.upload("campaigns/import/", file).status_code == 201
    tower.do("paint", layer="fog", cell=BEYOND)
    assert not tower.has(cast.spectator, BEYOND)


def test_whoever_knew_a_foe_by_another_number_is_told_of_the_new_one(cast):
    tower = Tower(cast)
    tower.do("place_foes", foe="rat", cell=[7, 1], group=tower.group)
    tower.do("place_foes", foe="rat", cell=[1, 1], group="rest")
    [before] = listed(cast, cast.jun)
    tower.do("move", cast.jun, character=tower.scout, to=[7, 5])
    tower.rejoin()
    [after] = set(listed(cast, cast.jun)) - {before}
    line = f"{before} is now called {after}"
    assert [line in str(cast.said(person)) for person in (cast.mei, cast.jun)] == [False, True]


class Film:
    """Everyone has one mission. Jun's group has done it, and has been given another."""

    def __init__(self):
        self.cast = cast = Cast("infinity")
        self.path = f"{cast.campaign}film/"
        self.hero, self.other = cast.hero(cast.mei), cast.hero(cast.jun)
        cast.gm.do(self.path, "begin_film", title="Fog")
        self.common = cast.gm.do(self.path, "add_mission", name="Live", reward="100")["mission"]
        self.group = split(cast, self.other)
        self.own = cast.gm.do(self.path, "add_mission", name="Betray", reward="50", group=self.group)["mission"]
        cast.gm.do(self.path, "edit_mission", mission=self.common, done=True, group=self.group)

    def known_by(self, person):
        return [mission["done"] for mission in person.get(self.path)["missions"]]


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("first", ["nobody moves", "one goes back", "one follows"])
def test_missions_are_pooled_only_if_they_are_shared(db, first, share):
    film = Film()
    cast = film.cast
    if first == "one goes back":
        move(cast, film.other, "rest")
    elif first == "one follows":
        move(cast, film.hero, film.group)
    assert [film.known_by(cast.mei), film.known_by(cast.jun)] == [[False], [True, False]]
    cast.gm.do(cast.campaign, "rejoin", group=film.group, share=share)
    assert film.known_by(cast.jun) == film.known_by(cast.gm) == [True, False]
    assert film.known_by(cast.mei) == film.known_by(cast.spectator) == ([True, False] if share else [False])


def test_a_mission_that_was_kept_quiet_stays_so_until_it_is_shown_or_paid(db):
    film = Film()
    cast = film.cast
    cast.gm.do(cast.campaign, "rejoin", group=film.group)
    cast.gm.do(cast.campaign, "rejoin", group=split(cast, film.other), share=True)
    for done in (True, False):
        cast.gm.do(film.path, "edit_mission", mission=film.own, done=done)
    cast.gm.do(film.path, "remove_mission", mission=film.own)
    cast.undo()
    assert film.known_by(cast.mei) == [False]
    assert "Betray" not in str(cast.log(cast.mei))

    cast.gm.do(film.path, "edit_mission", mission=film.own, secret=False)
    assert film.known_by(cast.mei) == [False, False]
    assert "Betray" in cast.said(cast.mei)[-1]
    cast.gm.do(film.path, "return_home")
    assert film.known_by(cast.mei) == [True, False]
