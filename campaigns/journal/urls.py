"""These are the routes for the journal's pages, their history, their images and the handout."""

from django.urls import path

from campaigns.journal import api as journal_api
from campaigns.journal import views
from campaigns.paths import CAMPAIGN, JOURNAL_PAGE

VERSION = JOURNAL_PAGE + "history/<id:version_id>/"

pages = [
    path(CAMPAIGN + "journal/", views.index, name="journal"),
    path(CAMPAIGN + "journal/new/", views.new_page, name="new_page"),
    path(CAMPAIGN + "journal/links/", views.search_links, name="search_links"),
    path(CAMPAIGN + "handout/", views.show_handout, name="show_page"),
    path(CAMPAIGN + "images/", views.upload_image, name="upload_image"),
    path(CAMPAIGN + "images/<id:image_id>/", views.image, name="journal_image"),
    path(JOURNAL_PAGE, views.read_page, name="page"),
    path(JOURNAL_PAGE + "edit/", views.edit_page, name="edit_page"),
    path(JOURNAL_PAGE + "archive/", views.toggle_archived, name="archive_page"),
    path(JOURNAL_PAGE + "readers/", views.readers_dialog, name="page_readers"),
    path(JOURNAL_PAGE + "history/", views.history, name="page_history"),
]

api = [
    path(CAMPAIGN + "pages/", journal_api.page_list, name="api_pages"),
    path(CAMPAIGN + "handout/", journal_api.handout, name="api_handout"),
    path(CAMPAIGN + "images/", journal_api.add_image, name="api_images"),
    path(CAMPAIGN + "images/<id:image_id>/", journal_api.image, name="api_image"),
    path(JOURNAL_PAGE, journal_api.page_detail, name="api_page"),
    path(JOURNAL_PAGE + "history/", journal_api.history, name="api_page_history"),
    path(VERSION, journal_api.delete_version, name="api_page_version"),
    path(VERSION + "restore/", journal_api.restore_version, name="api_restore_page"),
]
