"""These filters give the lines of the log their speakers, portraits and emphasis."""

from django import template
from django.conf import settings
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from pydantic_core import to_json

from campaigns import drawings, pictures
from campaigns.log import absence, emphasis, read_marks
from campaigns.log.embedded_pictures import Picture
from campaigns.models import Page
from core.log import EventView
from core.seats import Seat
from rules.core.looks import Crop, Voice, usual_colour
from rules.views.characters import CharacterSummary

register = template.Library()
register.simple_tag(pictures.backdrop)
register.simple_tag(absence.account_html)
register.filter(Picture.face_box)
register.filter(emphasis.without_stars)


@register.simple_tag
def read_marks_json(seat: Seat) -> str:
    """Returns how far a member has read, for a page's script. No region holds it, so reading redraws no page."""
    return to_json(read_marks.marks_of(seat)).decode()


@register.simple_tag
def largest_image() -> int:
    """Returns how many bytes an uploaded picture may have."""
    return int(settings.LARGEST_IMAGE)


@register.filter
def voice(event: EventView, author: str) -> Voice:
    """Returns the name and the look of whoever speaks in an event. `author` is the name of the member who sent it."""
    return event.voice(author)


@register.filter
def picture(image_id: str, campaign_id: str) -> str:
    """Returns the signed address of an image."""
    return pictures.address(campaign_id, image_id)


@register.filter
def drawn(wearer: Voice | CharacterSummary) -> str:
    """Returns the address of someone's drawn portrait, in their own colour."""
    return drawings.address(wearer.drawing, wearer.colour or usual_colour(wearer.name))


@register.simple_tag
def drawing(key: str, colour: str = "") -> SafeString:
    """Returns a drawn portrait that is nobody's, such as an archetype's. Without a colour, the key decides one."""
    return format_html('<img class="avatar" src="{}" alt="">', drawings.address(key, colour or usual_colour(key)))


@register.filter
def view_box(crop: Crop | None) -> str:
    """Returns the SVG `viewBox` that shows the cropped part of a portrait, which is drawn 100 units wide."""
    if not crop:
        return "0 0 100 100"
    # A crop's `x` and `y` are its centre.
    left = crop.x - crop.size / 2
    top = crop.y - crop.size / 2
    return f"{left:g} {top:g} {crop.size} {crop.size}"


@register.filter
def emphasised(text: str) -> SafeString:
    """Returns a line of chat as HTML. Its marks of emphasis become tags, and everything else is escaped."""
    return mark_safe(emphasis.styled(text, emphasis.HTML, escape))


@register.filter
def page_kind(kind: str) -> str:
    """Returns the translated name of a kind of journal page."""
    return str(Page.Kind(kind).label)
