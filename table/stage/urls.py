"""These are the addresses of scenes, the stage, and the buttons in a page that is open at the table."""

from django.urls import path

from campaigns.paths import CAMPAIGN, JOURNAL_PAGE
from table.stage import api as stage_api
from table.stage import views

pages = [
    path(CAMPAIGN + "scenes/new/", views.scene_dialog, name="new_scene"),
    path(CAMPAIGN + "scenes/backdrop/", views.upload_backdrop, name="upload_backdrop"),
    path(CAMPAIGN + "scenes/<id:scene_id>/", views.scene_dialog, name="edit_scene"),
    path(CAMPAIGN + "notes/", views.notes_dialog, name="notes_dialog"),
    path(JOURNAL_PAGE + "tables/<int:number>/roll/", views.roll_table, name="roll_table"),
    path(JOURNAL_PAGE + "tasks/<int:number>/", views.tick_task, name="tick_task"),
]

api = [
    path(CAMPAIGN + "scenes/", stage_api.scenes, name="api_scenes"),
    path(CAMPAIGN + "stage/", stage_api.stage, name="api_stage"),
    path(JOURNAL_PAGE + "tables/<int:number>/roll/", stage_api.roll_table, name="api_roll_table"),
]
