"""These are the board's URLs. In each of them, `key` is the id of the encounter."""

from django.urls import path

from combat.board import api as board_api
from combat.board import views

BOARD = "encounters/<id:key>/board/"

pages = [
    path(BOARD, views.dialog, name="board_dialog"),
    path(BOARD + "pick/", views.pick, name="board_pick"),
    path(BOARD + "ping/", views.ping, name="board_ping"),
    path(BOARD + "tiles/<int:number>/", views.tile, name="board_tile"),
]

api = [
    path(BOARD, board_api.board, name="api_board"),
    path(BOARD + "picture/", board_api.picture, name="api_board_picture"),
    path(BOARD + "ping/", board_api.ping, name="api_board_ping"),
]
