"""These are the routes of the Rules page, and of the explanations of terms."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from campaigns.reference import api as reference_api
from campaigns.reference import views

pages = [
    path(CAMPAIGN + "reference/", views.rules_page, name="reference"),
    path(CAMPAIGN + "explain/", views.explain, name="explain"),
    path("explain/", views.explain_to_visitor, name="explain_to_visitor"),
]

api = [
    path(CAMPAIGN + "rules/", reference_api.terms, name="api_rules"),
]
