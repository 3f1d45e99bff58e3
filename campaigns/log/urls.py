"""These are the routes for saying a line, and for reading, following and exporting the log."""

from django.urls import path

from campaigns.log import api as log_api
from campaigns.log import views
from campaigns.paths import CAMPAIGN

pages = [
    path(CAMPAIGN + "say/", views.say, name="say"),
    path(CAMPAIGN + "typing/", views.typing, name="typing"),
    path(CAMPAIGN + "speakers/", views.speakers_dialog, name="speakers_dialog"),
    path(CAMPAIGN + "lines/<int:revision>/", views.line_dialog, name="line_dialog"),
    path(CAMPAIGN + "log/", views.full_log, name="history"),
    path(CAMPAIGN + "replay/", views.export_replay, name="replay"),
]

api = [
    path(CAMPAIGN + "log/", log_api.entries, name="api_log"),
    path(CAMPAIGN + "events/", log_api.events, name="api_events"),
    path(CAMPAIGN + "nights/", log_api.nights, name="api_nights"),
    path(CAMPAIGN + "replay/", log_api.export_replay, name="api_replay"),
]
