"""These are the routes for adventures."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from table.adventures import api as adventures_api
from table.adventures import bringing_urls, export_views

pages = [path(CAMPAIGN + "adventure/export/", export_views.export_page, name="export_adventure"), *bringing_urls.pages]

api = [path(CAMPAIGN + "adventure/", adventures_api.adventure, name="api_adventure"), *bringing_urls.api]
