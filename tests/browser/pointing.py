"""Fingers and a mouse on the board. A point is in cells."""

TO_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.getElementById("map").getScreenCTM());
  return [point.x, point.y];
}"""


def on_screen(page, x, y):
    page.wait_for_selector("#map[viewBox]")
    return page.evaluate(TO_SCREEN, [x, y])


def centre(page, cell):
    return on_screen(page, cell[0] + 0.5, cell[1] + 0.5)


def tap(page, cell):
    page.touchscreen.tap(*centre(page, cell))


def slide(page, *fingers):
    """Each finger is where it comes down and how far it goes, in pixels."""
    session = page.context.new_cdp_session(page)
    for step in range(7):
        points = [{"x": x + dx * step / 6, "y": y + dy * step / 6} for (x, y), (dx, dy) in fingers]
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise(requestAnimationFrame)")


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=4)
    page.mouse.up()
