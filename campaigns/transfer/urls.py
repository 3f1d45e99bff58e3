"""These are the routes for exporting and importing a campaign, and for downloading a person's data."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from campaigns.transfer import api as transfer_api
from campaigns.transfer import views

pages = [
    path("campaigns/import/", views.import_campaign, name="import_campaign"),
    path(CAMPAIGN + "export/", views.export_campaign, name="export_campaign"),
    path("account/data/", views.my_data, name="my_data"),
]

api = [
    path("campaigns/import/", transfer_api.import_campaign, name="api_import_campaign"),
    path(CAMPAIGN + "export/", transfer_api.export_campaign, name="api_export_campaign"),
    path("me/data/", transfer_api.my_data, name="api_my_data"),
]
