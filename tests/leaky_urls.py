"""The site with one more route, which forgets whom it is answering. The tests of secrets must notice it unaided."""

from django.http import HttpResponse
from django.urls import path

from alpha_site.urls import urlpatterns as site
from core.seats import seat_in


def leak(request, campaign_id):
    return HttpResponse(" ".join(npc.name for npc in seat_in(request, campaign_id).snapshot.collection("npcs")))


urlpatterns = [path("campaigns/<id:campaign_id>/leak/", leak, name="leak"), *site]
