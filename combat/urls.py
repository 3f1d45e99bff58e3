"""These are the URLs of encounters and of the card table. In each of them, `key` is the id of an encounter."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from campaigns.views import play
from combat import api as combat_api
from combat import forecast_views, views
from combat.comparison import urls as comparison

ONE = "encounters/<id:key>/"

pages = [
    path(CAMPAIGN + "encounters/new/", views.new_encounter, name="new_encounter"),
    path(CAMPAIGN + "cards/answer/<id:character>/", views.answer_dialog, name="answer_dialog"),
    path(ONE + "odds/", play.preview_at, {"address": "encounter"}, name="encounter_odds"),
    path(ONE + "forecast/", forecast_views.dialog, name="forecast"),
    path(ONE + "scene/", views.scene_dialog, name="scene_dialog"),
    path(ONE + "loot/", views.loot_dialog, name="loot_dialog"),
    path(ONE + "add/", views.add_dialog, name="add_dialog"),
    path(ONE + "combatants/<id:character>/", views.combatant_dialog, name="combatant_dialog"),
    *comparison.pages,
]

api = [
    path(CAMPAIGN + "encounters/", combat_api.encounter_list, name="api_encounters"),
    path(CAMPAIGN + "cards/", combat_api.cards, name="api_cards"),
    path("encounters/", combat_api.create, name="api_create_encounter"),
    path(ONE, combat_api.encounter, name="api_encounter"),
    path(ONE + "odds/", combat_api.odds, name="api_encounter_odds"),
    path(ONE + "loot/", combat_api.loot, name="api_loot"),
    path(ONE + "forecast/", combat_api.forecast, name="api_forecast"),
    *comparison.api,
]
