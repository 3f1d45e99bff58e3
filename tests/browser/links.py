"""Bad connections, for one page and some of its addresses."""


class SlowLink:
    """Holds every request to these addresses until the link recovers."""

    def __init__(self, page, addresses):
        self.held = []
        self.is_slow = True
        page.route(addresses, self._handle)

    def _handle(self, route):
        if self.is_slow:
            self.held.append(route)
        else:
            route.continue_()

    def recover(self):
        self.is_slow = False
        for route in self.held:
            route.continue_()


def lose_replies(page, addresses, times=None):
    """The server gets each post to these addresses, and the page never hears its reply."""

    def handle(route):
        if route.request.method != "POST":
            route.continue_()
            return
        route.fetch()
        route.abort()

    page.route(addresses, handle, times=times)
