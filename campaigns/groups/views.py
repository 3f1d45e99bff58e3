"""These views serve the GM's dialogs for splitting the party and for bringing it together."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.groups import queries
from core.seats import seat_in


def arrange_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows who is in which group, for the GM to move them or to split some off."""
    seat = seat_in(request, campaign_id).require_gm()
    context = {
        "campaign": campaign_id,
        "groups": queries.group_views(seat.snapshot, seat.viewer),
        "together": queries.party_in(seat.snapshot, seat.viewer, None),
    }
    return render(request, "campaigns/groups/arrange.html", context)


def rejoin_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Asks the GM whether the group that the request is about shares what happened when it comes back."""
    seat = seat_in(request, campaign_id).require_gm()
    group = seat.snapshot.groups.find(seat.viewer.group)
    return render(request, "campaigns/groups/rejoin.html", {"campaign": campaign_id, "group": group})
