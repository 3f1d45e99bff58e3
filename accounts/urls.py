"""These are the routes for signing in and for the account page."""

from django.urls import path

from accounts.views import account, entering

urlpatterns = [
    path("sign-in/", entering.sign_in_page, name="sign_in"),
    path("sign-in/<id:secret>/", entering.one_time_link, name="one_time_link"),
    path("sign-in/<id:user_id>/<id:signature>/", entering.personal_link, name="personal_link"),
    path("sign-up/", entering.sign_up, name="sign_up"),
    path("sign-out/", account.sign_out, name="sign_out"),
    path("first-start/<id:secret>/", entering.first_start, name="first_start"),
    path("account/", account.account, name="account"),
    path("account/name/", account.change_name, name="change_name"),
    path("account/password/", account.change_credentials, name="change_credentials"),
    path("account/link/", account.renew_personal_link, name="renew_personal_link"),
    path("account/sign-up/", account.switch_sign_up, name="switch_sign_up"),
]
