"""These are the routes of the Compare page."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from combat.comparison import api as comparison_api
from combat.comparison import views

pages = [
    path(CAMPAIGN + "compare/", views.page, name="compare"),
    path(CAMPAIGN + "compare/change/", views.change_dialog, name="compare_change"),
    path(CAMPAIGN + "compare/try/", views.try_change, name="compare_try"),
    path(CAMPAIGN + "compare/charts/", views.charts, name="compare_charts"),
    path(CAMPAIGN + "compare/fights/", views.fights, name="compare_fights"),
]

api = [
    path(CAMPAIGN + "ruleset/comparison/", comparison_api.charts, name="api_comparison"),
    path(CAMPAIGN + "ruleset/comparison/fights/", comparison_api.fights, name="api_comparison_fights"),
]
