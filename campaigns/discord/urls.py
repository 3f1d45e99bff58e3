"""These are the routes for a campaign's Discord channel."""

from django.urls import path

from campaigns.discord import api as discord_api
from campaigns.discord import views
from campaigns.paths import CAMPAIGN

pages = [
    path(CAMPAIGN + "discord/", views.webhook, name="webhook"),
]

api = [
    path(CAMPAIGN + "discord/", discord_api.webhook, name="api_webhook"),
]
