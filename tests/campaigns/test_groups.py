"""A party that splits: who hears what, as people move between its groups and it comes together again."""

import pytest

from core.live import relay
from tests.cast import Person, at
from tests.swapping import played_both_ways

TABLE = "|1d2|x|\n|-|-|\n|1-2|rats|"


def split(cast, *characters, name="Cellar"):
    return cast.gm.do(cast.campaign, "split", name=name, characters=list(characters))["group"]


def say(cast, person, text, **fields):
    person.do(cast.campaign, "say", text=text, **fields)


def show(cast, title, **fields):
    scene = cast.gm.post(f"{cast.campaign}scenes/", title=title)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene, **fields)


def who_heard(cast, text):
    names = [name for name in ("mei", "jun", "lin", "spectator") if hasattr(cast, name)]
    return " ".join(name for name in names if text in str(cast.log(getattr(cast, name))))


def scene_of(cast, person, query=""):
    scene = person.get(f"{cast.campaign}stage/{query}")["scene"]
    return scene and scene["title"]


def add_lin(cast):
    cast.lin = Person("lin")
    cast.lin.post(f"invites/{cast.gm.post(f'{cast.campaign}invites/', role='player')['code']}/accept/")


@pytest.fixture
def apart(cast):
    """Mei's scout is in the cellar, and Jun's guard has stayed behind."""
    cast.scout, cast.guard = cast.hero(cast.mei, "Scout"), cast.hero(cast.jun, "Guard")
    show(cast, "Hall")
    cast.cellar = split(cast, cast.scout)
    return cast


def test_talk_and_rolls_stay_in_their_group_and_in_the_story_tab(apart):
    say(apart, apart.mei, "down-here")
    say(apart, apart.jun, "1d6 up-here")
    say(apart, apart.gm, "to-cellar", group=apart.cellar)
    say(apart, apart.gm, "to-rest", group="rest")
    say(apart, apart.gm, "as-scout", character=apart.scout)
    say(apart, apart.gm, "to-all")
    assert {entry["channel"] for entry in apart.log()[-6:]} == {"main"}
    say(apart, apart.mei, "pizza?", channel="aside")
    say(apart, apart.gm, "psst", to=[apart.jun.user.id], group=apart.cellar)
    everyone = "mei jun spectator"
    expected = {"down-here": "mei", "up-here": "jun spectator", "to-cellar": "mei", "to-rest": "jun spectator"}
    expected |= {"as-scout": "mei", "to-all": everyone, "pizza?": everyone, "psst": "jun", "Cellar": "mei"}
    assert {text: who_heard(apart, text) for text in expected} == expected
    screen = apart.gm.page(f"{apart.campaign}screen/")
    assert [text for text in ("down-here", "up-here", "to-all") if text in screen] == ["to-all"]


def test_a_player_cannot_reach_into_another_group(apart):
    commands = f"{apart.campaign}commands/"
    assert apart.mei.refused(commands, type="say", text="x", to=[apart.jun.user.id]) == (409, "in_another_group")
    for group in ("rest", "all", "none"):
        assert apart.mei.refused(commands, type="say", text="x", group=group) == (409, "group_gone")
    assert apart.mei.refused(commands, type="rejoin", group=apart.cellar) == (403, "gm_only")
    say(apart, apart.mei, "x", to=[apart.gm.user.id])
    show(apart, "Vault", group=apart.cellar)
    assert scene_of(apart, apart.jun, f"?group={apart.cellar}") == "Hall"
    assert [group["name"] for group in apart.mei.get(f"{apart.campaign}groups/")["results"]] == ["Cellar"]


def test_each_group_has_its_own_stage_and_those_who_come_back_see_the_rests(apart):
    def scenes():
        return [scene_of(apart, person) for person in (apart.mei, apart.jun, apart.gm)]

    assert scenes() == ["Hall", "Hall", "Hall"]
    show(apart, "Vault", group=apart.cellar)
    show(apart, "Roof", group="rest")
    assert scenes() == ["Vault", "Roof", "Hall"]
    assert scene_of(apart, apart.gm, f"?group={apart.cellar}") == "Vault"
    assert "Vault" in apart.mei.page(apart.campaign)
    apart.gm.do(apart.campaign, "rejoin", group=apart.cellar)
    assert scenes() == ["Roof", "Roof", "Roof"]
    apart.undo()
    assert scenes() == ["Vault", "Roof", "Hall"]
    show(apart, "Dawn")
    assert scenes() == ["Dawn", "Dawn", "Dawn"]


def test_a_line_for_a_group_that_is_gone_is_refused_and_not_said_to_everyone(apart):
    apart.gm.do(apart.campaign, "rejoin", group=apart.cellar)
    assert apart.gm.submit(f"{apart.campaign}say/", {"text": "late", "group": apart.cellar}).status_code == 409


def test_someone_who_moves_hears_only_what_follows(apart):
    say(apart, apart.mei, "before")
    apart.gm.do(apart.campaign, "regroup", characters=[apart.guard], group=apart.cellar)
    say(apart, apart.mei, "after")
    apart.undo()
    say(apart, apart.mei, "alone-again")
    assert [who_heard(apart, text) for text in ("before", "after", "alone-again")] == ["mei", "mei jun", "mei"]


def test_making_or_archiving_a_character_leaves_a_player_in_their_group(apart):
    second = apart.hero(apart.mei, "Second")
    say(apart, apart.jun, "first")
    for character in (second, apart.scout):
        apart.gm.do(at(character), "archive")
    say(apart, apart.jun, "second-line")
    assert [who_heard(apart, text) for text in ("first", "second-line", "Second")] == ["jun spectator"] * 2 + ["mei"]


def test_a_newcomer_is_with_the_rest_until_they_are_given_a_character_elsewhere(apart):
    say(apart, apart.jun, "earlier")
    add_lin(apart)
    say(apart, apart.lin, "hello")
    say(apart, apart.mei, "unheard")
    apart.gm.do(at(apart.scout), "hand_over", user=apart.lin.user.id)
    say(apart, apart.gm, "welcome", group=apart.cellar)
    heard = [who_heard(apart, text) for text in ("earlier", "hello", "unheard", "welcome")]
    assert heard == ["jun spectator", "jun lin spectator", "mei", "mei lin"]


def test_a_player_with_characters_in_two_groups_speaks_where_the_speaker_is(apart):
    apart.gm.do(at(apart.guard), "hand_over", user=apart.mei.user.id)
    say(apart, apart.mei, "as-guard", character=apart.guard, group=apart.cellar)
    say(apart, apart.mei, "as-scout", character=apart.scout)
    assert [who_heard(apart, text) for text in ("as-guard", "as-scout")] == ["mei jun spectator", "mei"]


def test_sharing_goes_both_ways_keeps_secrets_and_is_taken_back_by_undo(apart):
    say(apart, apart.mei, "down-here")
    say(apart, apart.jun, "up-here")
    say(apart, apart.mei, "1d6 hush", secret=True)
    say(apart, apart.gm, "psst", to=[apart.jun.user.id], group="rest")
    say(apart, apart.mei, "oops")
    apart.mei.do(apart.campaign, "retract", revision=apart.revision)
    show(apart, "Mistake", group=apart.cellar)
    apart.undo()

    def heard():
        return [who_heard(apart, text) for text in ("down-here", "up-here", "hush", "psst", "oops", "Mistake")]

    private = ["mei", "jun spectator", "mei", "jun", "", ""]
    shared = ["mei jun spectator"] * 2 + private[2:]
    apart.gm.do(apart.campaign, "rejoin", group=apart.cellar, share=True)
    assert heard() == shared
    replay = apart.jun.page(f"{apart.campaign}replay/?form=markdown")
    assert ["down-here" in replay, "up-here" in replay] == [True, True]
    undo = apart.undo()["revision"]
    assert heard() == private
    apart.undo(revision=undo)
    assert heard() == shared


def test_sharing_covers_only_that_spell_and_those_two_groups(apart):
    add_lin(apart)
    thief = apart.hero(apart.lin, "Thief")
    say(apart, apart.jun, "rest-early")
    roof = split(apart, thief, name="Roof")
    assert apart.said(apart.mei).count("The party splits up") == 1
    for person, text in ((apart.mei, "in-cellar"), (apart.lin, "on-roof"), (apart.jun, "rest-late")):
        say(apart, person, text)

    def heard():
        return [who_heard(apart, text) for text in ("rest-early", "rest-late", "in-cellar", "on-roof")]

    apart.gm.do(apart.campaign, "rejoin", group=roof, share=True)
    assert heard() == ["jun lin spectator", "jun lin spectator", "mei", "jun lin spectator"]
    apart.undo()
    apart.gm.do(apart.campaign, "rejoin", group=apart.cellar)
    apart.gm.do(apart.campaign, "rejoin", group=roof, share=True)
    assert heard() == ["jun lin spectator", "jun lin spectator", "mei", "mei jun lin spectator"]


def test_undoing_a_split_leaves_what_was_said_apart_private(apart):
    say(apart, apart.mei, "down-here")
    apart.undo()
    say(apart, apart.mei, "together")
    assert [who_heard(apart, text) for text in ("down-here", "together")] == ["mei", "mei jun spectator"]
    assert apart.gm.get(f"{apart.campaign}groups/")["results"] == []


def test_a_called_check_asks_one_group_and_tells_none_of_the_others(apart):
    apart.gm.do(apart.campaign, "call_check", stat="INS", why="a-creak", group=apart.cellar)
    assert who_heard(apart, "a-creak") == "mei"
    assert apart.jun.refused(f"{at(apart.guard)}commands/", type="answer_call") == (409, "nothing_called")
    apart.gm.do(apart.campaign, "call_check", stat="INS", why="thunder")
    assert who_heard(apart, "thunder") == "mei jun spectator"
    assert "Scout" not in str(apart.log(apart.jun)[-1])


def test_a_handout_for_one_group_is_on_its_screens_alone_and_can_be_taken_back(apart):
    page = apart.gm.post(f"{apart.campaign}pages/", title="Letter", body="Burn this", visibility="gm")["id"]
    handout = f"{apart.campaign}handout/"

    def on_screens():
        return ["Burn this" in person.page(f"{apart.campaign}table/") for person in (apart.mei, apart.jun)]

    apart.gm.call("put", handout, {"page": page, "group": apart.cellar})
    assert on_screens() == [True, False]
    apart.gm.call("put", handout, {"take_back": True, "group": apart.cellar})
    assert (on_screens(), apart.mei.refused(f"pages/{page}/", "get")[0]) == ([False, False], 404)


def test_the_gm_sees_one_groups_story_at_a_time_and_who_waits(apart):
    def unanswered():
        return [group["unanswered"] for group in apart.gm.get(f"{apart.campaign}groups/")["results"]]

    say(apart, apart.mei, "down-here")
    # More lines than a page's usual window holds must not push the cellar's out of view.
    for _ in range(31):
        apart.gm.do(apart.campaign, "narrate", text="up-here", group="rest")
        apart.gm.do(at(apart.guard), "check", stat="INS")
    apart.gm.do(f"{apart.campaign}clock/", "advance", minutes=1)
    assert unanswered() == [0, 1]
    page = apart.gm.page(f"{apart.campaign}table/?group={apart.cellar}")
    assert ["down-here" in page, "up-here" in page] == [True, False]
    say(apart, apart.gm, "to-all")
    assert unanswered() == [0, 0]


def test_a_split_party_travels_the_route_only_if_the_gm_insists(apart):
    route = f"{apart.campaign}route/"
    camp, town = (apart.gm.do(route, "add_place", name=name, x=1, y=1)["place"] for name in ("Camp", "Town"))
    apart.gm.do(route, "add_leg", between=[camp, town], minutes=60)
    assert apart.gm.refused(f"{route}commands/", type="travel", to=town) == (409, "party_is_split")
    apart.gm.do(route, "travel", to=town, force=True)


def stash_of(cast, person):
    stash = person.get(f"{cast.campaign}stash/")
    return stash["money"], [(row["values"]["name"], row["values"]["count"]) for row in stash["goods"]]


def test_the_stash_stays_with_the_rest_and_a_group_brings_back_what_it_gathers(apart):
    stash = f"{apart.campaign}stash/"
    apart.gm.do(stash, "stock", name="Water", count=5)
    apart.gm.do(stash, "fund", amount=7)
    assert apart.mei.refused(f"{stash}commands/", type="withdraw", character=apart.scout, money=1)[0] == 409
    apart.mei.do(stash, "stock", name="Water", count=2)
    apart.gm.do(stash, "fund", amount=3, group=apart.cellar)
    apart.mei.do(stash, "withdraw", character=apart.scout, money=1)
    assert ["Scout" in apart.mei.page(stash), "Guard" in apart.mei.page(stash)] == [True, False]

    apart.gm.do(f"{apart.campaign}route/", "add_supply", name="Water", amount=1, every=60, per="person")
    apart.gm.do(f"{apart.campaign}clock/", "advance", minutes=60, group=apart.cellar)
    while_apart = [(2, [("Water", 2)]), (7, [("Water", 4)])]
    assert [stash_of(apart, person) for person in (apart.mei, apart.jun)] == while_apart
    assert [who_heard(apart, text) for text in ("5 → 4", "own Water")] == ["jun spectator", "mei"]

    copy = apart.gm.upload("campaigns/import/", apart.gm.request("get", f"{apart.campaign}export/").getvalue()).json()
    cellar = apart.gm.get(f"campaigns/{copy['id']}/groups/")["results"][1]
    assert apart.gm.get(f"campaigns/{copy['id']}/stash/?group={cellar['id']}")["money"] == 2

    apart.gm.do(apart.campaign, "rejoin", group=apart.cellar)
    assert stash_of(apart, apart.mei) == (9, [("Water", 6)])
    apart.undo()
    assert [stash_of(apart, person) for person in (apart.mei, apart.jun)] == while_apart


def test_a_gm_who_reads_one_groups_talk_leaves_anothers_unread(apart):
    def unread_after(mark):
        assert apart.gm.submit(f"{apart.campaign}read/", {mark: apart.revision}).status_code == 204
        return apart.gm.get(f"{apart.campaign}unread/")

    say(apart, apart.jun, "up-here")
    up_here = apart.revision
    say(apart, apart.mei, "down-here")
    assert unread_after(f"main:{apart.cellar}") == {"count": 1, "first": up_here}
    say(apart, apart.mei, "again")
    assert unread_after("main:nosuchgroup")["count"] == 2
    assert unread_after("main")["count"] == 0


def test_typing_is_signalled_within_the_group(apart, monkeypatch):
    signals = []
    monkeypatch.setattr(relay, "pass_on", lambda _campaign, signal: signals.append(signal.readers))
    for audience in ("main", "aside"):
        apart.mei.submit(f"{apart.campaign}typing/", {"audience": audience})
    assert signals == [(apart.mei.user.id,), None]


def test_home_and_a_players_own_replay_have_their_groups_lines(apart):
    say(apart, apart.jun, "up-here")
    say(apart, apart.mei, "down-here")
    assert ["down-here" in person.page("") for person in (apart.mei, apart.jun)] == [True, False]
    replays = [apart.mei.page(f"{apart.campaign}replay/?edition={edition}") for edition in ("own", "table")]
    assert [("down-here" in replay, "up-here" in replay) for replay in replays] == [(True, False), (False, False)]


def test_a_campaign_that_is_moved_while_split_can_still_share(apart):
    say(apart, apart.mei, "down-here")
    exported = apart.gm.request("get", f"{apart.campaign}export/")
    copy = apart.gm.upload("campaigns/import/", exported.getvalue()).json()["id"]
    rest, cellar = apart.gm.get(f"campaigns/{copy}/groups/")["results"]
    assert [[each["name"] for each in group["characters"]] for group in (rest, cellar)] == [["Guard"], ["Scout"]]
    apart.gm.do(f"campaigns/{copy}/", "rejoin", group=cellar["id"], share=True)
    assert "down-here" in apart.gm.page(f"campaigns/{copy}/screen/")


def what_another_group_says_rolls_and_is_shown(cast, hero, other, secret):
    word = ["butler", "priest"][secret]
    group = split(cast, other, name=word)
    npc = cast.foe(word)
    scene = cast.gm.post(f"{cast.campaign}scenes/", title=word, cast=[npc])["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene, group=group)
    say(cast, cast.jun, word, character=other)
    cast.jun.do(cast.campaign, "amend", revision=cast.revision, text=f"the {word}")
    say(cast, cast.jun, f"1d20 {word}", faces=[1 + secret])
    cast.undo(revision=cast.revision)
    say(cast, cast.gm, word, alias=word, group=group)
    cast.gm.do(cast.campaign, "call_check", stat=["INS", "PHY"][secret], why=word, group=group)
    cast.jun.do(at(other), "answer_call", faces=[20] * 3)
    table = cast.gm.post(f"{cast.campaign}pages/", title="Table", body=TABLE, visibility="table")["id"]
    cast.jun.post(f"pages/{table}/tables/0/roll/", faces=[1 + secret])
    letter = cast.gm.post(f"{cast.campaign}pages/", title=word, body=word, visibility="gm")["id"]
    cast.gm.call("put", f"{cast.campaign}handout/", {"page": letter, "group": group})
    return [npc]


def what_a_group_kept_to_itself_on_rejoining(cast, hero, other, secret):
    made = what_another_group_says_rolls_and_is_shown(cast, hero, other, secret)
    group = cast.jun.get(f"{cast.campaign}groups/")["results"][0]["id"]
    cast.gm.do(cast.campaign, "rejoin", group=group, share=True)
    cast.undo()
    cast.gm.do(cast.campaign, "rejoin", group=group)
    return made


def what_another_group_gathers(cast, hero, other, secret):
    split(cast, other)
    cast.jun.do(f"{cast.campaign}stash/", "stock", name=["butler", "priest"][secret])
    cast.jun.do(f"{cast.campaign}stash/", "fund", amount=1 + secret)
    return []


def what_the_rest_do_with_the_stash(cast, hero, other, secret):
    split(cast, hero)
    cast.gm.do(f"{cast.campaign}route/", "add_supply", name="Water", amount=1, every=60, per="person")
    cast.jun.do(f"{cast.campaign}stash/", "stock", name="Water", count=5 + secret)
    cast.gm.do(f"{cast.campaign}stash/", "fund", amount=1 + secret)
    cast.gm.do(f"{cast.campaign}clock/", "advance", minutes=60)
    return []


@pytest.mark.parametrize(
    "story",
    [
        what_another_group_says_rolls_and_is_shown,
        what_a_group_kept_to_itself_on_rejoining,
        what_another_group_gathers,
        what_the_rest_do_with_the_stash,
    ],
)
def test_changing_what_one_group_does_changes_no_byte_for_the_other(db, monkeypatch, story):
    differences = played_both_ways(monkeypatch, "alpha", [story], ["mei"])
    assert differences["mei"][:3] == []
