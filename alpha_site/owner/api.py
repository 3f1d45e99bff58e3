"""These API endpoints are for the server's owner. Anyone else gets a 404."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.addresses import shareable
from alpha_site.owner import overview, people
from campaigns.membership.api import SignInLink
from core.api.helpers import Done, reply
from core.api.schema import documented
from core.web.bodies import json_body


@documented("get_server", "GET", overview.ServerView)
@api_view(["GET"])
def server(request: Request) -> Response:
    """Returns the server's people, campaigns and use of storage. Only the server's owner may ask."""
    people.check_owner(request)
    return reply(overview.server_view())


@documented("edit_person", "PATCH", Done, people.PersonEdit)
@api_view(["PATCH"])
def edit_person(request: Request, user_id: str) -> Response:
    """Changes whether a person may sign in, or may start campaigns."""
    people.check_owner(request)
    person = people.find_person(user_id)
    edit = people.PersonEdit.model_validate(json_body(request))
    people.edit_person(person, edit)
    return reply(Done())


@documented("make_person_link", "POST", SignInLink, None, 201)
@api_view(["POST"])
def person_link(request: Request, user_id: str) -> Response:
    """Makes a link that signs the person in once, within a day."""
    people.check_owner(request)
    person = people.find_person(user_id)
    path = people.issue_sign_in_link(person)
    return reply(SignInLink(url=shareable(request, path)), 201)
