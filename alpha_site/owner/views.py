"""These views show the owner's page and handle its buttons. Anyone but the server's owner gets a 404."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.addresses import shareable
from alpha_site.owner import overview, people
from core.web.bodies import form_body


def server(request: HttpRequest) -> HttpResponse:
    people.check_owner(request)
    return render(request, "alpha_site/server.html", {"server": overview.server_view()})


@require_POST
def edit_person(request: HttpRequest, user_id: str) -> HttpResponse:
    people.check_owner(request)
    person = people.find_person(user_id)
    edit = people.PersonEdit.model_validate(form_body(request.POST))
    people.edit_person(person, edit)
    return HttpResponse(status=204)


@require_POST
def person_link(request: HttpRequest, user_id: str) -> HttpResponse:
    """Makes a one-time sign-in link for a person, and shows it in a dialog."""
    people.check_owner(request)
    person = people.find_person(user_id)
    path = people.issue_sign_in_link(person)
    context = {"address": shareable(request, path), "name": person.name}
    return render(request, "alpha_site/server.html#link", context)
