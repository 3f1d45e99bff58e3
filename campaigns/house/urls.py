"""These are the routes for a campaign's house rules and its libraries."""

from django.urls import path

from campaigns.house import api as house_api
from campaigns.house import views
from campaigns.paths import CAMPAIGN

pages = [
    path(CAMPAIGN + "rules/", views.numbers, name="house"),
    path(CAMPAIGN + "rules/reset/", views.reset, name="house_reset"),
    path(CAMPAIGN + "rules/pack/", views.pack, name="house_pack"),
    path(CAMPAIGN + "library/<id:section>/", views.library, name="house_library"),
    path(CAMPAIGN + "library/<id:section>/<id:key>/", views.entry_dialog, name="house_entry"),
    path(CAMPAIGN + "library/foes/<id:key>/picture/", views.foe_picture, name="foe_picture"),
]

api = [
    path(CAMPAIGN + "ruleset/", house_api.ruleset, name="api_ruleset"),
    path(CAMPAIGN + "ruleset/preview/", house_api.ruleset_preview, name="api_ruleset_preview"),
    path(CAMPAIGN + "house-rules/preview/", house_api.pack_preview, name="api_house_rules_preview"),
    path(CAMPAIGN + "house-rules/", house_api.pack, name="api_house_rules"),
    path(CAMPAIGN + "library/foes/<id:key>/picture/", house_api.foe_picture, name="api_foe_picture"),
]
