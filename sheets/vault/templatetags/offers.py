"""The home page belongs to an app below this one, so it asks for a person's offers through a tag."""

from django import template

from accounts.models import User
from sheets.vault import offers

register = template.Library()


@register.simple_tag
def offers_for(user: User) -> list[offers.OfferView]:
    return offers.waiting_for(user)
