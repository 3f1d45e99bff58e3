"""These are the routes for the groups of a split party."""

from django.urls import path

from campaigns.groups import api as groups_api
from campaigns.groups import views
from campaigns.paths import CAMPAIGN

pages = [
    path(CAMPAIGN + "groups/", views.arrange_dialog, name="arrange_groups"),
    path(CAMPAIGN + "groups/rejoin/", views.rejoin_dialog, name="rejoin_group"),
]

api = [
    path(CAMPAIGN + "groups/", groups_api.groups, name="api_groups"),
]
