"""These are the routes of the owner's page and of its API."""

from django.urls import path

from alpha_site.owner import api as owner_api
from alpha_site.owner import views

PERSON = "server/people/<id:user_id>/"

pages = [
    path("server/", views.server, name="server"),
    path(PERSON, views.edit_person, name="edit_person"),
    path(PERSON + "link/", views.person_link, name="person_link"),
]

api = [
    path("server/", owner_api.server, name="api_server"),
    path(PERSON, owner_api.edit_person, name="api_person"),
    path(PERSON + "link/", owner_api.person_link, name="api_person_link"),
]
