"""Speakers' faces and colours, and their words."""

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from campaigns import pictures
from campaigns.log import emphasis
from campaigns.log.embedded_pictures import Picture
from campaigns.models import Page
from core.log import EventView
from rules.core.looks import Crop, Voice

register = template.Library()
register.simple_tag(pictures.backdrop)
register.filter(Picture.face_box)


@register.filter
def voice(event: EventView, author: str) -> Voice:
    return event.voice(author)


@register.filter
def picture(image_id: str, campaign_id: str) -> str:
    return pictures.address(campaign_id, image_id)


@register.filter
def view_box(crop: Crop | None) -> str:
    return f"{crop.x - crop.size / 2:g} {crop.y - crop.size / 2:g} {crop.size} {crop.size}" if crop else "0 0 100 100"


@register.filter
def emphasised(text: str) -> SafeString:
    return mark_safe(emphasis.styled(text, emphasis.HTML, escape))


@register.filter
def page_kind(kind: str) -> str:
    return str(Page.Kind(kind).label)
