"""These are the routes for a person's own characters."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from sheets.urls import ONE as CHARACTER
from sheets.vault import api as vault_api
from sheets.vault import views

VAULT_CHARACTER = "vault/<id:key>/"

pages = [
    path("vault/", views.open_vault, name="open_vault"),
    path("vault/new/", views.choose_game, name="choose_game"),
    path(VAULT_CHARACTER + "bring/", views.bring, name="bring"),
    path(VAULT_CHARACTER + "versions/", views.versions, name="versions"),
    path(VAULT_CHARACTER + "versions/<id:version_id>/", views.version, name="version"),
    path(CHARACTER + "keep/", views.keep, name="keep"),
    path(CAMPAIGN + "bring/", views.choose, name="choose_from_vault"),
    path(CAMPAIGN + "leave/", views.leave, name="leave"),
]

api = [
    path("me/offers/", vault_api.offer_list, name="api_offers"),
    path("vault/", vault_api.vault, name="api_vault"),
    path(VAULT_CHARACTER, vault_api.character, name="api_vault_character"),
    path(VAULT_CHARACTER + "bring/", vault_api.bring, name="api_bring"),
    path(VAULT_CHARACTER + "versions/", vault_api.versions, name="api_versions"),
    path(VAULT_CHARACTER + "versions/<id:version_id>/", vault_api.version, name="api_version"),
    path(CHARACTER + "keep/", vault_api.keep, name="api_keep"),
]
