from django.urls import path

from campaigns.search import api as search_api
from campaigns.search import views
from campaigns.urls import ONE as CAMPAIGN

pages = [
    path(CAMPAIGN + "search/", views.results, name="search"),
]

api = [
    path(CAMPAIGN + "search/", search_api.find, name="api_search"),
]
