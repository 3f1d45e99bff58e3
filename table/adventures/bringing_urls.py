"""These are the routes for bringing an adventure in and taking it out."""

from django.urls import path

from campaigns.paths import CAMPAIGN
from table.adventures import bringing_api
from table.adventures import bringing_views as views

ADVENTURE = CAMPAIGN + "adventures/<id:arrival_id>/"

pages = [
    path(CAMPAIGN + "adventures/", views.adventures, name="adventures"),
    path(ADVENTURE + "share/", views.share, name="share_adventure"),
    path(ADVENTURE + "take-out/", views.take_out, name="take_adventure_out"),
    path(CAMPAIGN + "run-again/", views.run_again, name="run_again"),
]

api = [
    path(CAMPAIGN + "adventures/", bringing_api.adventures, name="api_adventures"),
    path(ADVENTURE + "share/", bringing_api.share, name="api_share_adventure"),
    path(ADVENTURE + "take-out/", bringing_api.take_out, name="api_take_adventure_out"),
    path(CAMPAIGN + "run-again/", bringing_api.run_again, name="api_run_again"),
]

# An upload is either for a running campaign or for a new one.
for prefix, suffix in ((CAMPAIGN, ""), ("", "_for_new_campaign")):
    uploads = prefix + "adventure-uploads/"
    upload = uploads + "<id:upload_id>/"
    api_views = bringing_api.upload_views(suffix)
    pages += [
        path(uploads, views.preview, name="preview_adventure"),
        path(upload, views.bring, name="adventure_upload"),
        path(upload + "progress/", views.progress, name="adventure_progress"),
        path(upload + "cover/", views.cover, name="adventure_cover"),
    ]
    api += [
        path(uploads, api_views["preview"], name="api_preview_adventure"),
        path(upload, api_views["bring"], name="api_adventure_upload"),
        path(upload + "progress/", api_views["progress"], name="api_adventure_progress"),
        path(upload + "cover/", api_views["cover"], name="api_adventure_cover"),
    ]
