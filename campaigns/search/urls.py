"""These are the addresses of the search page and of the API's search."""

from django.urls import path

from campaigns.search import api as search_api
from campaigns.search import views
from campaigns.urls import ONE as CAMPAIGN

pages = [
    path(CAMPAIGN + "search/", views.search_page, name="search"),
]

api = [
    path(CAMPAIGN + "search/", search_api.search, name="api_search"),
]
