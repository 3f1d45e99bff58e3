"""These are the routes for members, invitations, former members and bots."""

from django.urls import path

from campaigns.membership import api as members_api
from campaigns.membership import views
from campaigns.paths import CAMPAIGN

pages = [
    path("join/<id:code>/", views.join, name="join"),
    path(CAMPAIGN + "members/", views.member_list, name="members"),
    path(CAMPAIGN + "members/<id:user_id>/", views.change_member, name="change_member"),
    path(CAMPAIGN + "members/<id:user_id>/link/", views.sign_in_link, name="way_back_in"),
    path(CAMPAIGN + "sign-in-links/", views.sign_in_links, name="ways_back_in"),
    path(CAMPAIGN + "former-members/<id:former_id>/", views.match_former_member, name="match_former"),
    path(CAMPAIGN + "reach/", views.check_reach, name="check_reach"),
    path(CAMPAIGN + "invitations/", views.invite, name="invite"),
    path(CAMPAIGN + "invitations/<id:code>/revoke/", views.revoke_invitation, name="revoke_invitation"),
    path(CAMPAIGN + "bots/", views.make_bot, name="make_bot"),
    path(CAMPAIGN + "bots/<id:user_id>/link/", views.link_bot, name="link_bot"),
]

api = [
    path("invites/<id:code>/accept/", members_api.accept_invitation, name="api_accept"),
    path(CAMPAIGN + "members/", members_api.member_list, name="api_members"),
    path(CAMPAIGN + "members/<id:user_id>/", members_api.change_member, name="api_member"),
    path(CAMPAIGN + "members/<id:user_id>/link/", members_api.sign_in_link, name="api_way_back_in"),
    path(CAMPAIGN + "sign-in-links/", members_api.sign_in_links, name="api_ways_back_in"),
    path(CAMPAIGN + "former-members/", members_api.former_member_list, name="api_former_members"),
    path(CAMPAIGN + "former-members/<id:former_id>/", members_api.former_member, name="api_former_member"),
    path(CAMPAIGN + "invites/", members_api.invitation_list, name="api_invitations"),
    path(CAMPAIGN + "invites/<id:code>/", members_api.revoke_invitation, name="api_invitation"),
    path(CAMPAIGN + "bots/", members_api.bot_list, name="api_bots"),
    path(CAMPAIGN + "bots/<id:user_id>/link/", members_api.link_bot, name="api_link_bot"),
]
