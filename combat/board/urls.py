"""These are the URLs of maps. A map's board is found under its own id, and under that of an encounter on it."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from combat.board import api as board_api
from combat.board import pins, preparing, views

BOARDS = {"encounter": "encounters/<id:key>/board/", "board": "maps/<id:key>/board/"}
"""These are the two places, by the address that takes the map's commands there. It begins each route's name."""

pages = [
    path(CAMPAIGN + "maps/new/", preparing.new_map, name="new_map"),
    path("maps/<id:key>/edit/", preparing.edit_map, name="edit_map"),
    path("maps/<id:key>/tokens/", preparing.add_tokens, name="add_tokens"),
]
api = [
    path(CAMPAIGN + "maps/", board_api.map_list, name="api_maps"),
    path("maps/<id:key>/preview/", board_api.preview, name="api_map_preview"),
]

for address, prefix in BOARDS.items():
    at = {"address": address}
    pages += [
        path(prefix, views.dialog, at, name=f"{address}_settings"),
        path(prefix + "pick/", views.pick, at, name=f"{address}_pick"),
        path(prefix + "pin/", pins.dialog, at, name=f"{address}_pin"),
        path(prefix + "ping/", views.ping, at, name=f"{address}_ping"),
        path(prefix + "tiles/<int:number>/", views.tile, at, name=f"{address}_tile"),
    ]

api += [
    path(BOARDS["encounter"], board_api.encounter_board, name="api_board"),
    path(BOARDS["encounter"] + "picture/", board_api.encounter_picture, name="api_board_picture"),
    path(BOARDS["encounter"] + "ping/", board_api.encounter_ping, name="api_board_ping"),
    path(BOARDS["board"], board_api.map_board, name="api_map_board"),
    path(BOARDS["board"] + "picture/", board_api.map_picture, name="api_map_picture"),
    path(BOARDS["board"] + "ping/", board_api.map_ping, name="api_map_ping"),
]
