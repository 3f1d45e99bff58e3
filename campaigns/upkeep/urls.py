"""These are the routes for storage, the bin and deletion."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from campaigns.upkeep import api as upkeep_api
from campaigns.upkeep import views

pages = [
    path(CAMPAIGN + "storage/", views.storage, name="storage"),
    path(CAMPAIGN + "erase/", views.erase_campaign, name="erase_campaign"),
    path("account/erase/", views.erase_account, name="erase_account"),
]

api = [
    path("bin/", upkeep_api.deleted_campaigns, name="api_deleted_campaigns"),
    path(CAMPAIGN + "erase/", upkeep_api.erase_campaign, name="api_erase_campaign"),
    path(CAMPAIGN + "storage/", upkeep_api.storage, name="api_storage"),
    path(CAMPAIGN + "bin/", upkeep_api.campaign_bin, name="api_bin"),
    path(CAMPAIGN + "bin/restore/", upkeep_api.restore, name="api_bin_restore"),
    path(CAMPAIGN + "bin/erase/", upkeep_api.erase, name="api_bin_erase"),
]
