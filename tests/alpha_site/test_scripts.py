from alpha_site.scripts import without_comments


def test_only_comments_with_lines_of_their_own_are_left_out():
    code = b'/** @type {A} */ (a).go("http://b"); // c\n'
    assert without_comments(b"// one\n  /**\n   * two\n   */\n" + code + b"/** three */\n") == b"\n" * 4 + code + b"\n"


def test_a_script_is_stripped_only_once(client, db):
    without_comments.cache_clear()
    first, second = (client.get("/static/js/days.js").getvalue() for _ in range(2))
    assert first == second
    assert without_comments.cache_info().misses == 1


def test_a_script_is_served_without_comments_and_can_still_be_cached(client, db):
    reply = client.get("/static/js/days.js")
    script = reply.getvalue()
    assert (b"@ts-check" in script, b"function showDays" in script) == (False, True)
    assert client.get("/static/js/days.js", headers={"If-None-Match": reply["ETag"]}).status_code == 304
