"""An undone reveal leaves the players' log, and nothing else does."""

import pytest

from core.models import Entry
from core.storage import undone_reveals
from tests.cast import at


def show_scene(cast, title):
    scene = cast.gm.post(f"{cast.campaign}scenes/", title=title, text="Cold air.")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)


def test_players_read_only_that_something_was_taken_back_and_the_gm_reads_what(cast):
    show_scene(cast, "Crypt")
    cast.undo()
    assert cast.said(cast.mei) == ["The GM takes something back"]
    assert "Undone: Scene: Crypt" in cast.said()


def test_a_redo_gives_the_lines_back(cast):
    show_scene(cast, "Crypt")
    cast.undo(revision=cast.undo()["revision"])
    assert {"Scene: Crypt", "Redone: Scene: Crypt"} <= set(cast.said(cast.mei))


def test_an_undo_that_hides_nothing_is_quoted_as_it_is(cast):
    hero = cast.hero(cast.mei)
    cast.gm.do(at(hero), "damage", amount=2)
    cast.undo()
    assert "Undone: 阿明 takes 2 damage" in cast.said(cast.jun)


def test_what_players_said_and_what_a_namesake_did_stay(cast):
    known, hidden = cast.foe("Guard"), cast.foe("Guard")
    cast.gm.do(at(known), "expose", exposure="seen")
    cast.gm.do(at(hidden), "expose", exposure="seen")
    revealed = cast.revision
    cast.gm.do(at(known), "damage", amount=1)
    cast.mei.do(cast.campaign, "say", text="Guard")
    before = cast.said(cast.jun)
    cast.undo(revision=revealed)
    assert len([line for line in before if "Guard" in line]) == 2
    assert cast.said(cast.jun) == before


def test_a_line_that_names_two_secrets_waits_for_both_to_be_redone(cast):
    one, other = cast.foe("Widow"), cast.foe("Priest")
    reveals = []
    for foe in (one, other):
        cast.gm.do(at(foe), "expose", exposure="seen")
        reveals.append(cast.revision)
    cast.gm.do(at(one), "opposed", stat="PHY", opponent=other, opponent_stat="AGI")
    cast.undo(revision=cast.revision)
    undos = [cast.undo(revision=revision)["revision"] for revision in reveals]
    cast.undo(revision=undos[0])
    assert "Priest" not in str(cast.log(cast.mei))
    cast.undo(revision=undos[1])
    assert "Priest" in str(cast.log(cast.mei))


def test_a_reveal_that_an_earlier_release_undid_is_taken_back_too(cast):
    show_scene(cast, "Crypt")
    shown = Entry.objects.get(revision=cast.revision)
    undo = Entry.objects.get(revision=cast.undo()["revision"])
    shown.save()
    undo.events, undo.format = [{"code": "undone", "values": {"what": "Scene: Crypt"}}], 2
    undo.save()
    Entry.objects.filter(id=shown.id).update(in_force=False)
    assert len(cast.said(cast.mei)) == 2
    undone_reveals.take_back_old_reveals(Entry.objects.filter(campaign=cast.id))
    assert cast.said(cast.mei) == []


def reveal_and_speak(cast, name):
    foe = cast.foe(name)
    cast.gm.do(at(foe), "expose", exposure="seen")
    revealed = cast.revision
    cast.gm.do(cast.campaign, "say", text="Boo", character=foe, aloud=True)
    return foe, revealed


@pytest.mark.parametrize("second_thought", [{"type": "expose", "exposure": "hidden"}, {"type": "edit", "name": "X"}])
def test_a_rewind_takes_a_name_that_the_gm_had_already_hidden_or_changed(cast, second_thought):
    foe, revealed = reveal_and_speak(cast, "Dracula")
    cast.gm.do(at(foe), "damage", amount=1)
    cast.gm.do(at(foe), **second_thought)
    cast.undo(revision=revealed, rewind=True)
    assert "Dracula" not in str(cast.log(cast.jun))


def test_a_known_villain_whose_appearance_is_undone_has_said_nothing_there(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Dracula")
    cast.gm.do(at(foe), "expose", exposure="seen")
    cast.start(hero, foe, hidden=[foe])
    cast.step("hide", character=foe, hidden=False)
    appeared = cast.revision
    cast.gm.do(cast.campaign, "say", text="Boo", character=foe, aloud=True)
    cast.undo(revision=appeared, rewind=True)
    assert "Dracula" not in str(cast.log(cast.jun))


def test_a_namesakes_talk_stays(cast):
    first = cast.foe("Guard")
    _, revealed = reveal_and_speak(cast, "Guard")
    cast.gm.do(cast.campaign, "say", text="Halt", character=first, aloud=True)
    cast.undo(revision=revealed)
    assert cast.said(cast.jun) == ["Halt", "The GM takes something back"]
    assert first not in str(cast.log(cast.jun))


def test_an_unrelated_undo_does_not_keep_a_redone_scene_from_the_players(cast):
    roll = cast.mei.post(f"{cast.campaign}rolls/", expression="1d6")["revision"]
    show_scene(cast, "Crypt")
    undo = cast.undo()["revision"]
    cast.undo(revision=roll)
    cast.undo(revision=undo)
    assert "Scene: Crypt" in cast.said(cast.jun)
    assert cast.said(cast.jun).count("The GM takes something back") == 1


def test_a_line_that_was_retracted_and_put_back_meanwhile_returns_with_the_redo(cast):
    _, revealed = reveal_and_speak(cast, "Dracula")
    line = cast.revision
    undo = cast.undo(revision=revealed)["revision"]
    for retracted in (True, False):
        cast.gm.do(cast.campaign, "retract", revision=line, retracted=retracted)
    assert "Boo" not in cast.said(cast.jun)
    cast.undo(revision=undo)
    assert "Boo" in cast.said(cast.jun)


def speakers(cast):
    """Returns the name beside each line of talk that Jun reads, oldest first."""
    entries = sorted(cast.log(cast.jun), key=lambda entry: entry["revision"])
    events = [event for entry in entries for event in entry["events"]]
    return [event["values"]["speaker"]["name"] for event in events if event["code"] == "said"]


def rename_and_speak(cast, foe, name, aloud=True):
    cast.gm.do(at(foe), "edit", name=name)
    renamed = cast.revision
    cast.gm.do(cast.campaign, "say", text="Boo", character=foe, aloud=aloud)
    return renamed


@pytest.mark.parametrize("aloud", [True, False])
def test_talk_outlives_an_undone_rename_under_the_earlier_name(cast, aloud):
    foe, _ = reveal_and_speak(cast, "Stranger")
    first = rename_and_speak(cast, foe, "Count", aloud)
    second = rename_and_speak(cast, foe, "Dracula", aloud)
    second_undo = cast.undo(revision=second)["revision"]
    assert speakers(cast) == ["Stranger", "Count", "Count"]
    first_undo = cast.undo(revision=first)["revision"]
    assert speakers(cast) == ["Stranger"] * 3
    assert "Dracula" not in str(cast.log(cast.jun))
    assert "Count" not in str(cast.log(cast.jun))
    cast.undo(revision=first_undo)
    assert speakers(cast) == ["Stranger", "Count", "Count"]
    cast.undo(revision=second_undo)
    assert speakers(cast) == ["Stranger", "Count", "Dracula"]


def test_a_roll_outlives_an_undone_rename_and_no_quotation_of_it_tells_the_name(cast):
    foe, _ = reveal_and_speak(cast, "Stranger")
    renamed = rename_and_speak(cast, foe, "Dracula")
    cast.gm.do(at(foe), "check", stat="INS")
    cast.undo(revision=cast.undo(revision=cast.revision)["revision"])
    cast.undo(revision=renamed)
    assert "Dracula" not in str(cast.log(cast.jun))
    assert "'checked'" in str(cast.log(cast.jun))
