import pytest


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("choice[北路,南路]", [2], "choice[北路,南路] → 南路 [2]"),
        ("3B6", [5, 2, 4], "3B6 [5 2 4]"),
        ("3TY4", [4, 1, 4], "3TY4 → [1]×1, [4]×2 [4 1 4]"),
        ("2U6[6]", [6, 2, 5], "2U6[6] (highest 8) [6 2 5] = 13"),
        (".ww 2+1 shoot", [8, 1], "2a10+1 shoot [8 1] = 2"),
    ],
)
def test_the_replay_reads_each_kind_of_roll(cast, text, faces, line):
    cast.mei.do(cast.campaign, "say", text=text, faces=faces)
    replay = cast.jun.page(f"{cast.campaign}replay/?form=markdown")
    assert replay.replace("\\", "").endswith(f"mei: {line}\n")


def test_a_secret_roll_reaches_no_other_player_even_when_mistyped(cast):
    cast.mei.do(cast.campaign, "say", text=".rh 1d100 lying?")
    assert cast.mei.refused(f"{cast.campaign}commands/", type="say", text=".rh lying?") == (400, "dice_not_named")
    heard = [bool(cast.said(person)) for person in (cast.mei, cast.gm, cast.jun, cast.spectator)]
    assert heard == [True, True, False, False]


def test_the_options_of_a_choice_stay_text(cast):
    cast.mei.do(cast.campaign, "say", text="choice[<i>a</i>,{formula}]", faces=[1])
    page = cast.jun.page(cast.campaign)
    assert "choice[&lt;i&gt;a&lt;/i&gt;,{formula}] → &lt;i&gt;a&lt;/i&gt;" in page
