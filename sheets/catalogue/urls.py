from django.urls import path

from campaigns.urls import ONE as CAMPAIGN
from sheets.catalogue import api as catalogue_api
from sheets.catalogue import views

CATALOGUE = CAMPAIGN + "catalogue/"
ENTRY = CATALOGUE + "<id:ware_id>/"

pages = [
    path(CATALOGUE, views.page, name="catalogue"),
    path(CATALOGUE + "results/", views.results, name="catalogue_results"),
    path(CATALOGUE + "new/", views.form, name="catalogue_new"),
    path(CATALOGUE + "paste/", views.paste, name="catalogue_paste"),
    path(CATALOGUE + "foes/", views.paste_foes, name="catalogue_foes"),
    path(CATALOGUE + "starter/", views.starter, name="catalogue_starter"),
    path(CATALOGUE + "pack/", views.pack, name="catalogue_pack"),
    path(ENTRY, views.details, name="catalogue_entry"),
    path(ENTRY + "edit/", views.form, name="catalogue_edit"),
    path(ENTRY + "change/", views.change, name="catalogue_change"),
    path(ENTRY + "remove/", views.remove, name="catalogue_remove"),
]

api = [
    path(CATALOGUE, catalogue_api.entries, name="api_catalogue"),
    path(CATALOGUE + "proposals/", catalogue_api.propose, name="api_catalogue_proposals"),
    path(CATALOGUE + "pack/", catalogue_api.pack, name="api_catalogue_pack"),
    path(CATALOGUE + "foes/", catalogue_api.foes, name="api_catalogue_foes"),
    path(ENTRY, catalogue_api.entry, name="api_catalogue_entry"),
]
