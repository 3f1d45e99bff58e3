"""These are the routes for notifications and for the GM's nudges."""

from django.urls import path

from campaigns.notifications import api as notifications_api
from campaigns.notifications import views
from campaigns.paths import CAMPAIGN

pages = [
    path("notifications/", views.page, name="notifications"),
    path("notifications/key/", views.push_key, name="push_key"),
    path("notifications/devices/", views.subscribe, name="add_device"),
    path("notifications/devices/<id:device_id>/remove/", views.remove_device, name="remove_device"),
    path("notifications/devices/<id:device_id>/test/", views.test_device, name="test_device"),
    path("service-worker.js", views.service_worker, name="service_worker"),
    path(CAMPAIGN + "discord/mention/", views.mention, name="mention"),
    path(CAMPAIGN + "awaited/", views.awaited_dialog, name="awaited_dialog"),
    path(CAMPAIGN + "awaited/<id:user_id>/nudge/", views.nudge, name="nudge"),
]

api = [
    path("me/push/", notifications_api.device_list, name="api_devices"),
    path("me/push/key/", notifications_api.push_key, name="api_push_key"),
    path("me/push/<id:device_id>/", notifications_api.device, name="api_device"),
    path("me/push/<id:device_id>/test/", notifications_api.test_device, name="api_test_device"),
    path(CAMPAIGN + "discord/mention/", notifications_api.mention, name="api_mention"),
    path(CAMPAIGN + "awaited/", notifications_api.awaited, name="api_awaited"),
    path(CAMPAIGN + "awaited/<id:user_id>/nudge/", notifications_api.nudge, name="api_nudge"),
]
