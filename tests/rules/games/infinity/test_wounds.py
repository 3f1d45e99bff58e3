"""The track's arithmetic, against a model that keeps every point in a list and moves one at a time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.games.infinity.derived import vitals
from rules.games.infinity.sheet import wounds
from tests.rules.games.infinity.conftest import Film
from tests.rules.table import refused


class Model:
    def __init__(self, size, overflow):
        self.points, self.temporary, self.overflow = ["P"] * size, 0, overflow

    def swap(self, *moves):
        old, new = next(((old, new) for old, new in moves if old in self.points), (None, None))
        if old:
            self.points[self.points.index(old)] = new
        return old

    def damage(self, b, lethal, a, reduction):
        blows = list("B" * b + "L" * lethal + "A" * a)[reduction:]
        while blows and self.temporary:
            blows.pop()
            self.temporary -= 1
        for blow in blows:
            self.swap("P" + blow, "B" + {"B": "L", "L": self.overflow, "A": "A"}[blow], "LA")

    def resize(self, size):
        self.points += ["P"] * (size - len(self.points))
        while len(self.points) > size:
            self.points.remove(min(self.points, key="PBLA".index))

    def end_round(self, rating):
        while rating >= 4 and self.swap("AP"):
            rating -= 4
        while rating and self.swap("LP", "BP"):
            rating -= 1
        if "A" in self.points and "P" not in self.points:
            self.swap("BA", "LA")


amounts = st.integers(0, 12)
steps = st.one_of(
    st.tuples(st.just("damage"), amounts, amounts, st.integers(0, 4), st.integers(0, 3)),
    st.tuples(st.just("temporary"), amounts),
    st.tuples(st.just("resize"), st.integers(1, 40)),
    st.tuples(st.just("round"), st.integers(0, 9)),
    st.tuples(st.just("rest"), st.integers(0, 5)),
)


@given(st.integers(1, 40), st.sampled_from("AL"), st.lists(steps, max_size=15))
def test_any_history_conserves_points_and_equals_the_point_by_point_model(size, overflow, history):
    film, model = Film(lethal_overflow=overflow), Model(size, overflow)
    hero = film.person(health=size)
    for kind, *numbers in history:
        if kind == "damage":
            film.do("damage", hero, **dict(zip(("B", "L", "A", "reduction"), numbers, strict=True)))
            model.damage(*numbers)
        elif kind == "temporary":
            film.do("temporary_hp", hero, amount=numbers[0])
            model.temporary = max(model.temporary, *numbers)
        elif kind == "resize":
            film.do("edit", hero, sheet={"health_max": (size := numbers[0])})
            model.resize(size)
        elif kind == "round":
            film.do("add_effect", hero, name="x", fast_healing=numbers[0], until={"round_end": 1})
            film.do("end_round", hero)
            model.end_round(*numbers)
        else:
            film.do("recover", hero, minutes=15 * numbers[0], wound="B", force=True)
            for _ in range(numbers[0]):
                model.swap("BP")
        track = vitals.track_of(film[hero])
        assert track.size == size
        assert (*track, film[hero].sheet.temporary) == (*map(model.points.count, "PBLA"), model.temporary)
        assert (film.status(hero) == "dead") == (set(model.points) == {"A"})
        if film.status(hero) == "dead":
            break


@pytest.mark.parametrize(("overflow", "lethal", "expected"), [("A", 5, "4B 6L 10A"), ("L", 10, "14L 6A")])
def test_the_worked_example_in_both_editions(overflow, lethal, expected):
    film = Film(lethal_overflow=overflow)
    hero = film.person()
    film.do("damage", hero, B=3, L=4, A=5)
    assert film.track(hero) == "8P 3B 4L 5A"
    film.do("damage", hero, B=10, L=lethal)
    assert film.track(hero) == expected


def test_damage_is_moved_in_runs_so_its_size_does_not_matter(film):
    huge = 10**18
    assert wounds.hurt(wounds.Track(P=huge), "B", 2 * huge + 1) == wounds.Track(L=huge - 1, A=1)
    hero = film.person()
    film.do("damage", hero, B=1_000_000, L=1_000_000, A=1_000_000)
    assert (film.track(hero), film.status(hero)) == ("20A", "dead")


@pytest.mark.parametrize("written", ["11B4L5A", "11b 4l 5a", "１１Ｂ４Ｌ５Ａ", "0P 11B, 4L, 5A"])
def test_a_track_is_read_as_players_write_it(written):
    assert str(wounds.parse_track(written, 20)) == "11B 4L 5A"


@pytest.mark.parametrize(("written", "code"), [("3X", "bad_track"), ("3B3B", "bad_track"), ("21B", "track_size")])
def test_a_track_that_cannot_be_is_refused(written, code):
    with refused(code):
        wounds.parse_track(written, 20)


@pytest.mark.parametrize("order", [wounds.WORST_FIRST, wounds.LIGHTEST_FIRST])
@pytest.mark.parametrize("ratings", [(1,), (3, 2), (5,), (9, 4, 1)])
def test_many_rounds_of_fast_healing_at_once_equal_one_at_a_time(ratings, order):
    start = stepped = wounds.Track(0, 7, 11, 5)
    for rounds in range(1, 25):
        for rating in ratings:
            stepped = wounds.fast_healed(stepped, rating, order)
        assert wounds.fast_healed_for(start, ratings, rounds, order) == stepped
