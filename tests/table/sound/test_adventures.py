"""Sounds travel in an adventure."""

from tests.sounds import add_sound, tone, wav


def test_sounds_go_out_in_an_adventure_and_come_back_under_names_that_are_free(cast):
    rain = add_sound(cast, "雨: 夜", seconds=40)
    bell = cast.gm.upload(f"{cast.campaign}sounds/", tone("mp3"), "Bell.mp3").json()["id"]
    add_sound(cast, "Unused")
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Inn", music=rain)["id"]
    tower = cast.gm.post(f"{cast.campaign}maps/", name="Tower")["id"]
    cast.gm.do(f"maps/{tower}/", "edit_map", music=bell)
    page = cast.gm.post(f"{cast.campaign}pages/", title="Notes", body="![[audio/bell.mp3|Toll]]")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)

    def brought(query):
        """Brings an export into a new campaign that has a bell already, and returns its path and its sounds."""
        exported = cast.gm.request("get", f"{cast.campaign}adventure/{query}").getvalue()
        other = f"campaigns/{cast.gm.post('campaigns/', name='x', system='alpha')['id']}/"
        cast.gm.upload(f"{other}sounds/", wav(), "bell.wav")
        assert cast.gm.upload(f"{other}adventure/", exported, "x.zip").status_code < 300
        return other, [sound["name"] for sound in cast.gm.get(f"{other}sounds/")["results"]]

    def playing(campaign):
        url = cast.gm.get(f"{campaign}stage/")["sound"]["url"]
        return cast.gm.request("get", url.removeprefix("/api/v1/")).getvalue()

    assert sorted(brought(f"?only={page}")[1]) == ["Bell 2", "bell"]
    other, names = brought("")
    assert len(names) == 4
    assert cast.gm.get(f"{other}stage/")["sound"] is None
    [new_page], [new_scene], [new_map] = (
        cast.gm.get(f"{other}{part}/")["results"] for part in ("pages", "scenes", "maps")
    )
    assert cast.gm.get(f"pages/{new_page['id']}/")["body"].strip() == "![[Bell 2.mp3|Toll]]"
    cast.gm.do(f"{other}stage/", "show", scene=new_scene["id"])
    assert playing(other) == wav(40)
    cast.gm.do(f"{other}stage/", "show_map", map=new_map["id"])
    assert playing(other) == tone("mp3")
