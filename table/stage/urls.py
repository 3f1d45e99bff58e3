"""These are the addresses of scenes, the stage, and the buttons in a page that is open at the table."""

from django.urls import path

from campaigns.urls import ONE as CAMPAIGN
from campaigns.urls import PAGE
from table.stage import api as stage_api
from table.stage import views

pages = [
    path(CAMPAIGN + "scenes/new/", views.scene_dialog, name="new_scene"),
    path(CAMPAIGN + "scenes/backdrop/", views.upload_backdrop, name="upload_backdrop"),
    path(CAMPAIGN + "scenes/<id:scene_id>/", views.scene_dialog, name="edit_scene"),
    path(CAMPAIGN + "notes/", views.notes_dialog, name="notes_dialog"),
    path(PAGE + "tables/<int:number>/roll/", views.roll_table, name="roll_table"),
    path(PAGE + "tasks/<int:number>/", views.tick_task, name="tick_task"),
]

api = [
    path(CAMPAIGN + "scenes/", stage_api.scenes, name="api_scenes"),
    path(CAMPAIGN + "stage/", stage_api.stage, name="api_stage"),
    path(PAGE + "tables/<int:number>/roll/", stage_api.roll_table, name="api_roll_table"),
]
