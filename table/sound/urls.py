"""These are the addresses of sounds."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from table.sound import api as sound_api
from table.sound import views

SOUND = CAMPAIGN + "sounds/<id:sound_id>/"

pages = [
    path(CAMPAIGN + "sounds/", views.sounds_dialog, name="sounds_dialog"),
    path(SOUND, views.change_sound, name="change_sound"),
    path(SOUND + "file/", views.sound_file, name="sound_file"),
]

api = [
    path(CAMPAIGN + "sounds/", sound_api.sounds, name="api_sounds"),
    path(SOUND, sound_api.sound, name="api_sound"),
    path(SOUND + "file/", sound_api.sound_file, name="api_sound_file"),
]
