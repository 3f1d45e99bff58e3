"""These are the routes of a campaign as a whole, followed by those of its features."""

from django.urls import path

from campaigns import pictures
from campaigns.api import campaigns as campaigns_api
from campaigns.api import me as me_api
from campaigns.api import party as party_api
from campaigns.api import pictures as pictures_api
from campaigns.api import play as play_api
from campaigns.discord import urls as discord
from campaigns.home import api as home_api
from campaigns.home import views as home
from campaigns.house import urls as house
from campaigns.journal import urls as journal
from campaigns.log import urls as log
from campaigns.membership import urls as membership
from campaigns.notifications import urls as notifications
from campaigns.paths import CAMPAIGN
from campaigns.reference import urls as reference
from campaigns.views import overview, party, play, settings, tokens

PICTURE = CAMPAIGN + "pictures/<id:image_id>/<id:signature>/"

# Routes are tried in order, so those that are used all through a game night come first.
pages = [
    path(CAMPAIGN + "do/", play.command, name="campaign_do"),
    path(CAMPAIGN + "each/", play.command_each, name="each_do"),
    path(CAMPAIGN + "undo/", play.take_back, name="undo"),
    path(CAMPAIGN + "rewind/<int:revision>/", play.rewind_dialog, name="rewind"),
    path(CAMPAIGN + "live/<id:page>/", play.stream, name="stream"),
    path(PICTURE, pictures.serve, name="picture"),
    *log.pages,
    path("", home.home, name="home"),
    path("new-campaign/", home.new_campaign_dialog, name="new_campaign_dialog"),
    path("campaigns/", home.start_campaign, name="start_campaign"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/new/", tokens.issue, name="issue_token"),
    path("tokens/<id:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path(CAMPAIGN, overview.overview, name="campaign"),
    path(CAMPAIGN + "clock/", party.clock_dialog, name="clock_dialog"),
    path(CAMPAIGN + "stash/", party.stash, name="stash"),
    path(CAMPAIGN + "stash/change/", party.change_stash, name="change_stash"),
    path(CAMPAIGN + "settings/", settings.page, name="settings"),
    path(CAMPAIGN + "name/", settings.rename, name="rename_campaign"),
    path(CAMPAIGN + "archive/", settings.archive, name="archive_campaign"),
    path(CAMPAIGN + "delete/", settings.delete, name="delete_campaign"),
    path(CAMPAIGN + "restore/", settings.restore, name="restore_campaign"),
    *journal.pages,
    *house.pages,
    *reference.pages,
    *membership.pages,
    *discord.pages,
    *notifications.pages,
]

api = [
    path(CAMPAIGN + "commands/", play_api.command, name="api_campaign_commands"),
    path(CAMPAIGN + "characters/commands/", play_api.command_each, name="api_each_commands"),
    path(CAMPAIGN + "rolls/", play_api.roll, name="api_rolls"),
    path(CAMPAIGN + "undo/", play_api.take_back, name="api_undo"),
    path(CAMPAIGN + "rewind/<int:revision>/", play_api.rewind, name="api_rewind"),
    *log.api,
    path("me/", me_api.me, name="api_me"),
    path("me/home/", home_api.home, name="api_home"),
    path("me/waiting/", home_api.waiting_list, name="api_waiting"),
    path("campaigns/", campaigns_api.campaigns, name="api_campaigns"),
    path(CAMPAIGN, campaigns_api.campaign, name="api_campaign"),
    path(CAMPAIGN + "restore/", campaigns_api.restore, name="api_restore_campaign"),
    path(CAMPAIGN + "clock/", party_api.clock, name="api_clock"),
    path(CAMPAIGN + "clock/preview/", party_api.preview_clock, name="api_clock_preview"),
    path(CAMPAIGN + "stash/", party_api.stash, name="api_stash"),
    path(PICTURE, pictures_api.picture, name="api_picture"),
    *journal.api,
    *house.api,
    *reference.api,
    *membership.api,
    *discord.api,
    *notifications.api,
]
