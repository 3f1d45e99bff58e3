"""These are the routes for the catalogue. In them, `ware_id` is an entry's id."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from sheets.catalogue import api as catalogue_api
from sheets.catalogue import views

CATALOGUE = CAMPAIGN + "catalogue/"
ENTRY = CATALOGUE + "<id:ware_id>/"

pages = [
    path(CATALOGUE, views.page, name="catalogue"),
    path(CATALOGUE + "results/", views.results, name="catalogue_results"),
    path(CATALOGUE + "new/", views.new_entry, name="catalogue_new"),
    path(CATALOGUE + "paste/", views.paste_entries, name="catalogue_paste"),
    path(CATALOGUE + "foes/", views.paste_foes, name="catalogue_foes"),
    path(CATALOGUE + "starter/", views.add_starter_entries, name="catalogue_starter"),
    path(CATALOGUE + "pack/", views.pack, name="catalogue_pack"),
    path(ENTRY, views.entry_dialog, name="catalogue_entry"),
    path(ENTRY + "edit/", views.edit_entry, name="catalogue_edit"),
    path(ENTRY + "change/", views.accept_or_set_secret, name="catalogue_change"),
    path(ENTRY + "remove/", views.remove_entry, name="catalogue_remove"),
]

api = [
    path(CATALOGUE, catalogue_api.entry_list, name="api_catalogue"),
    path(CATALOGUE + "proposals/", catalogue_api.propose, name="api_catalogue_proposals"),
    path(CATALOGUE + "pack/", catalogue_api.pack, name="api_catalogue_pack"),
    path(CATALOGUE + "foes/", catalogue_api.paste_foes, name="api_catalogue_foes"),
    path(ENTRY, catalogue_api.entry_detail, name="api_catalogue_entry"),
]
