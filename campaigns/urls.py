from django.urls import path

from campaigns.api import campaigns as campaigns_api
from campaigns.api import play as play_api
from campaigns.views import home, members, overview, play, tokens

ONE = "campaigns/<id:campaign_id>/"

pages = [
    path("", home.home, name="home"),
    path("campaigns/", home.start_campaign, name="start_campaign"),
    path("join/<id:code>/", home.join, name="join"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/new/", tokens.issue, name="issue_token"),
    path("tokens/<id:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path(ONE, overview.overview, name="campaign"),
    path(ONE + "log/", overview.history, name="history"),
    path(ONE + "name/", members.rename, name="rename_campaign"),
    path(ONE + "members/", members.member_list, name="members"),
    path(ONE + "members/<id:user_id>/", members.change_member, name="change_member"),
    path(ONE + "invitations/", members.invite, name="invite"),
    path(ONE + "invitations/<id:code>/revoke/", members.revoke, name="revoke_invitation"),
    path(ONE + "do/", play.command, name="campaign_do"),
    path(ONE + "each/", play.command_each, name="each_do"),
    path(ONE + "undo/", play.take_back, name="undo"),
    path(ONE + "rewind/<int:revision>/", play.rewind, name="rewind"),
    path(ONE + "live/<id:page>/", play.stream, name="stream"),
]

api = [
    path("campaigns/", campaigns_api.campaigns, name="api_campaigns"),
    path("invites/<id:code>/accept/", campaigns_api.accept, name="api_accept"),
    path(ONE, campaigns_api.campaign, name="api_campaign"),
    path(ONE + "members/", campaigns_api.member_list, name="api_members"),
    path(ONE + "members/<id:user_id>/", campaigns_api.member, name="api_member"),
    path(ONE + "invites/", campaigns_api.invitations, name="api_invitations"),
    path(ONE + "invites/<id:code>/", campaigns_api.invitation, name="api_invitation"),
    path(ONE + "commands/", play_api.command, name="api_campaign_commands"),
    path(ONE + "characters/commands/", play_api.command_each, name="api_each_commands"),
    path(ONE + "rolls/", play_api.roll, name="api_rolls"),
    path(ONE + "undo/", play_api.take_back, name="api_undo"),
    path(ONE + "rewind/<int:revision>/", play_api.rewind, name="api_rewind"),
    path(ONE + "log/", play_api.entries, name="api_log"),
    path(ONE + "events/", play_api.events, name="api_events"),
    path(ONE + "ruleset/", play_api.ruleset, name="api_ruleset"),
]
