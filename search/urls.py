from django.urls import path

from campaigns.urls import ONE as CAMPAIGN
from search import api as search_api
from search import views

pages = [
    path(CAMPAIGN + "search/", views.results, name="search"),
]

api = [
    path(CAMPAIGN + "search/", search_api.find, name="api_search"),
]
