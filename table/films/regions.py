"""Draws the regions of the film's live page."""

from campaigns.regions import frame_regions
from core.live.pages import live_page
from core.live.parts import Regions
from core.live.renderer import Renderer
from table.films.queries import film_view, possible_earners


@live_page
def film_page(renderer: Renderer, subject: str) -> Regions:
    """Returns the film with its missions. The GM also gets the characters who can be rewarded for one."""
    film = film_view(renderer.snapshot, renderer.viewer)
    earners = possible_earners(renderer.snapshot) if renderer.viewer.gm else ()
    regions = frame_regions(renderer)
    regions["film"] = renderer.render("table/films/page.html#film", film=film, party=earners)
    return regions
