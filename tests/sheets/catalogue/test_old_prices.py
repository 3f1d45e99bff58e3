from core.storage import formats


def test_an_eye_art_of_format_2_keeps_the_price_that_it_had():
    stored = {"name": "眼", "kind": "eye_art", "tiers": [{"rank": "D"}, {"rank": "C", "price": "C+1"}]}
    assert [tier["price"] for tier in formats.upgraded("ware", stored, 2)["tiers"]] == ["D+500", "C+1"]
    assert formats.upgraded("ware", stored, 3) == stored
