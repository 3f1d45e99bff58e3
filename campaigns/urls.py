from django.urls import path

from campaigns.api import campaigns as campaigns_api
from campaigns.api import house as house_api
from campaigns.api import journal as journal_api
from campaigns.api import party as party_api
from campaigns.api import play as play_api
from campaigns.views import history, home, house, journal, members, overview, party, play, settings, tokens

ONE = "campaigns/<id:campaign_id>/"
PAGE = "pages/<id:page_id>/"

pages = [
    path("", home.home, name="home"),
    path("campaigns/", home.start_campaign, name="start_campaign"),
    path("join/<id:code>/", home.join, name="join"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/new/", tokens.issue, name="issue_token"),
    path("tokens/<id:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path(ONE, overview.overview, name="campaign"),
    path(ONE + "log/", history.entries, name="history"),
    path(ONE + "replay/", history.export, name="replay"),
    path(ONE + "clock/", party.clock_dialog, name="clock_dialog"),
    path(ONE + "stash/", party.stash, name="stash"),
    path(ONE + "rules/", house.numbers, name="house"),
    path(ONE + "rules/reset/", house.reset, name="house_reset"),
    path(ONE + "rules/pack/", house.pack, name="house_pack"),
    path(ONE + "library/<id:section>/", house.library, name="house_library"),
    path(ONE + "library/<id:section>/<id:key>/", house.entry, name="house_entry"),
    path(ONE + "journal/", journal.index, name="journal"),
    path(ONE + "journal/new/", journal.new_page, name="new_page"),
    path(ONE + "handout/", journal.show, name="show_page"),
    path(ONE + "images/", journal.upload, name="upload_image"),
    path(ONE + "images/<id:image_id>/", journal.image, name="journal_image"),
    path(PAGE, journal.page, name="page"),
    path(PAGE + "edit/", journal.edit, name="edit_page"),
    path(PAGE + "archive/", journal.archive, name="archive_page"),
    path(PAGE + "history/", journal.history, name="page_history"),
    path(ONE + "settings/", settings.page, name="settings"),
    path(ONE + "discord/", settings.webhook, name="webhook"),
    path(ONE + "name/", members.rename, name="rename_campaign"),
    path(ONE + "members/", members.member_list, name="members"),
    path(ONE + "members/<id:user_id>/", members.change_member, name="change_member"),
    path(ONE + "members/<id:user_id>/link/", members.way_back_in, name="way_back_in"),
    path(ONE + "former-members/<id:former_id>/", members.match_former, name="match_former"),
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
    path(ONE + "members/<id:user_id>/link/", campaigns_api.way_back_in, name="api_way_back_in"),
    path(ONE + "former-members/", campaigns_api.former_list, name="api_former_members"),
    path(ONE + "former-members/<id:former_id>/", campaigns_api.former_member, name="api_former_member"),
    path(ONE + "invites/", campaigns_api.invitations, name="api_invitations"),
    path(ONE + "invites/<id:code>/", campaigns_api.invitation, name="api_invitation"),
    path(ONE + "commands/", play_api.command, name="api_campaign_commands"),
    path(ONE + "characters/commands/", play_api.command_each, name="api_each_commands"),
    path(ONE + "rolls/", play_api.roll, name="api_rolls"),
    path(ONE + "undo/", play_api.take_back, name="api_undo"),
    path(ONE + "rewind/<int:revision>/", play_api.rewind, name="api_rewind"),
    path(ONE + "log/", play_api.entries, name="api_log"),
    path(ONE + "events/", play_api.events, name="api_events"),
    path(ONE + "ruleset/", house_api.ruleset, name="api_ruleset"),
    path(ONE + "house-rules/", house_api.house_rules, name="api_house_rules"),
    path(ONE + "discord/", campaigns_api.webhook, name="api_webhook"),
    path(ONE + "nights/", play_api.nights, name="api_nights"),
    path(ONE + "replay/", play_api.export_replay, name="api_replay"),
    path(ONE + "clock/", party_api.clock, name="api_clock"),
    path(ONE + "clock/preview/", party_api.preview_clock, name="api_clock_preview"),
    path(ONE + "stash/", party_api.stash, name="api_stash"),
    path(ONE + "pages/", journal_api.page_list, name="api_pages"),
    path(ONE + "handout/", journal_api.handout, name="api_handout"),
    path(ONE + "images/", journal_api.add_image, name="api_images"),
    path(ONE + "images/<id:image_id>/", journal_api.image, name="api_image"),
    path(PAGE, journal_api.page, name="api_page"),
    path(PAGE + "history/", journal_api.history, name="api_page_history"),
    path(PAGE + "history/<id:version_id>/", journal_api.version, name="api_page_version"),
    path(PAGE + "history/<id:version_id>/restore/", journal_api.restore, name="api_restore_page"),
]
