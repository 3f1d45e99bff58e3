"""These are the routes for the film's page, its dialog and its endpoint in the API."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from table.films import api as films_api
from table.films import views

pages = [
    path(CAMPAIGN + "film/", views.page, name="film"),
    path(CAMPAIGN + "film/return/", views.return_dialog, name="film_return"),
]

api = [path(CAMPAIGN + "film/", films_api.film, name="api_film")]
