"""These are the addresses of the search page and of the API's search."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from campaigns.search import api as search_api
from campaigns.search import views

pages = [
    path(CAMPAIGN + "search/", views.search_page, name="search"),
]

api = [
    path(CAMPAIGN + "search/", search_api.search, name="api_search"),
]
