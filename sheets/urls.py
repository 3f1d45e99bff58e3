"""These are the routes for characters. `pages` are for browsers, and `api` is mounted under the API's prefix."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from campaigns.views import play
from sheets import api as sheets_api
from sheets import files_api
from sheets.views import creation, dialogs, fields, files, growth, history, private_notes, sheet

ONE = "characters/<id:key>/"
"""The routes of one character begin with this."""

pages = [
    path("shared/<id:code>/", files.shared_sheet, name="shared_sheet"),
    path(CAMPAIGN + "characters/export/<id:form>/", files.export_party, name="export_party"),
    path(CAMPAIGN + "imports/", files.import_characters, name="import_characters"),
    path(ONE + "export/", files.export_dialog, name="export_dialog"),
    path(ONE + "export/<id:form>/", files.export, name="export"),
    path(ONE + "link/", files.link, name="sheet_link"),
    path(CAMPAIGN + "characters/", sheet.character_list, name="characters"),
    path(CAMPAIGN + "characters/new/", creation.create, name="create_character"),
    path(CAMPAIGN + "dialogs/<id:name>/", dialogs.group_dialog, name="group_dialog"),
    path(ONE, sheet.sheet, name="character"),
    path(ONE + "do/", sheet.send_command, name="character_do"),
    path(ONE + "odds/", play.preview_at, {"address": "character"}, name="character_odds"),
    path(ONE + "notes/<id:kind>/", sheet.save_note, name="save_note"),
    path(ONE + "hand-over-notes/", private_notes.hand_over, name="hand_over_notes"),
    path(ONE + "fields/<id:rows>/<id:row_id>/", fields.all_fields, name="all_fields"),
    path(ONE + "growth/", growth.growth_dialog, name="growth_dialog"),
    path(ONE + "history/<id:name>/", history.history_dialog, name="history_dialog"),
    path(ONE + "abilities/<id:row_id>/", growth.ability_dialog, name="ability_dialog"),
    path(ONE + "portrait/", sheet.portrait, name="portrait"),
    path(ONE + "palette/", dialogs.palette, name="palette"),
    path(ONE + "dialogs/<id:name>/", dialogs.character_dialog, name="character_dialog"),
]

api = [
    path(CAMPAIGN + "characters/export/<id:form>/", files_api.export_party, name="api_export_party"),
    path(CAMPAIGN + "imports/", files_api.import_characters, name="api_import_characters"),
    path(ONE + "export/<id:form>/", files_api.export, name="api_export"),
    path(ONE + "link/", files_api.link, name="api_sheet_link"),
    path(CAMPAIGN + "characters/", sheets_api.character_list, name="api_characters"),
    path(CAMPAIGN + "draft/", sheets_api.own_draft, name="api_draft"),
    path(CAMPAIGN + "draft/roll/", sheets_api.roll_draft, name="api_roll_draft"),
    path(CAMPAIGN + "draft/suggest/", sheets_api.suggest_draft, name="api_suggest_draft"),
    path(CAMPAIGN + "draft/finish/", sheets_api.finish_draft, name="api_finish_draft"),
    path("characters/", sheets_api.my_characters, name="api_create_character"),
    path(ONE, sheets_api.character, name="api_character"),
    path(ONE + "commands/", sheets_api.send_command, name="api_character_commands"),
    path(ONE + "hand-over-notes/", private_notes.api_hand_over, name="api_hand_over_notes"),
    path(ONE + "odds/", sheets_api.odds, name="api_character_odds"),
    path(ONE + "updates/", sheets_api.updates, name="api_updates"),
    path(ONE + "palette/", sheets_api.palette, name="api_palette"),
    path(ONE + "portrait/", sheets_api.portrait, name="api_portrait"),
    path(ONE + "breakdown/<id:value>/", sheets_api.breakdown, name="api_breakdown"),
]
