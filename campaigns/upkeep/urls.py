from django.urls import path

from campaigns.upkeep import api as upkeep_api
from campaigns.upkeep import views
from campaigns.urls import ONE as CAMPAIGN

PERSON = "server/people/<id:user_id>/"

pages = [
    path(CAMPAIGN + "storage/", views.storage, name="storage"),
    path(CAMPAIGN + "erase/", views.erase_campaign, name="erase_campaign"),
    path("account/erase/", views.erase_account, name="erase_account"),
    path("server/", views.overview, name="server"),
    path(PERSON, views.edit_person, name="edit_person"),
    path(PERSON + "link/", views.person_link, name="person_link"),
]

api = [
    path("bin/", upkeep_api.deleted_campaigns, name="api_deleted_campaigns"),
    path(CAMPAIGN + "erase/", upkeep_api.erase_campaign, name="api_erase_campaign"),
    path(CAMPAIGN + "storage/", upkeep_api.storage, name="api_storage"),
    path(CAMPAIGN + "bin/", upkeep_api.campaign_bin, name="api_bin"),
    path(CAMPAIGN + "bin/restore/", upkeep_api.restore, name="api_bin_restore"),
    path(CAMPAIGN + "bin/erase/", upkeep_api.erase, name="api_bin_erase"),
    path("server/", upkeep_api.overview, name="api_server"),
    path(PERSON, upkeep_api.person, name="api_person"),
    path(PERSON + "link/", upkeep_api.person_link, name="api_person_link"),
]
