"""The home page's app may not import the vault, so the page gets a person's offers from this template tag."""

from django import template

from accounts.models import User
from sheets.vault import offers

register = template.Library()


@register.simple_tag
def offers_for(user: User) -> list[offers.OfferView]:
    return offers.waiting_for(user)
