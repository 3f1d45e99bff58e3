"""These are the routes for planning journeys, for editing the chart, and for markets."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from table.travel import api as route_api
from table.travel import markets, views

ROUTE = CAMPAIGN + "route/"
PLACE = ROUTE + "places/<id:place_id>/"

pages = [
    path(ROUTE + "plan/", views.plan, name="route_plan"),
    path(ROUTE + "outfit/", views.outfit_dialog, name="route_outfit"),
    path(ROUTE + "picture/", views.upload_picture, name="route_picture"),
    path(ROUTE + "places/new/", views.place_dialog, name="new_place"),
    path(PLACE, views.place_dialog, name="edit_place"),
    path(PLACE + "market/", markets.page, name="market"),
    path(ROUTE + "legs/<id:leg_id>/", views.leg_dialog, name="edit_leg"),
]

api = [
    path(ROUTE, route_api.route, name="api_route"),
    path(ROUTE + "preview/", route_api.preview, name="api_route_preview"),
    path(PLACE + "market/", route_api.market, name="api_market"),
]
