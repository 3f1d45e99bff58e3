"""These are the routes for saying a line, and for reading, following and exporting the log."""

from django.urls import path

from campaigns.log import api as log_api
from campaigns.log import views
from campaigns.paths import CAMPAIGN

pages = [
    path(CAMPAIGN + "say/", views.say, name="say"),
    path(CAMPAIGN + "typing/", views.typing, name="typing"),
    path(CAMPAIGN + "read/", views.read, name="read"),
    path(CAMPAIGN + "lines/<int:revision>/picture/", views.line_picture, name="line_picture"),
    path(CAMPAIGN + "speakers/", views.speakers_dialog, name="speakers_dialog"),
    path(CAMPAIGN + "lines/<int:revision>/", views.line_dialog, name="line_dialog"),
    path(CAMPAIGN + "log/", views.full_log, name="history"),
    path(CAMPAIGN + "replay/", views.export_replay, name="replay"),
]

api = [
    path(CAMPAIGN + "log/", log_api.entries, name="api_log"),
    path(CAMPAIGN + "events/", log_api.events, name="api_events"),
    path(CAMPAIGN + "unread/", log_api.unread, name="api_unread"),
    path(CAMPAIGN + "read/", log_api.read, name="api_read"),
    path(CAMPAIGN + "away/", log_api.away, name="api_away"),
    path(CAMPAIGN + "lines/", log_api.say_with_picture, name="api_say_with_picture"),
    path(CAMPAIGN + "lines/<int:revision>/picture/", log_api.line_picture, name="api_line_picture"),
    path(CAMPAIGN + "nights/", log_api.nights, name="api_nights"),
    path(CAMPAIGN + "replay/", log_api.export_replay, name="api_replay"),
]
