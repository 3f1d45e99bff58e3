"""These are the routes for the table page and the shared screen."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from combat.urls import ONE as ENCOUNTER
from table import views

pages = [
    path(CAMPAIGN + "table/", views.table, name="table"),
    path(CAMPAIGN + "screen/", views.screen, name="screen"),
    path(ENCOUNTER, views.encounter, name="encounter"),
]
