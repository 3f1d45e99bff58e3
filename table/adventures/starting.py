"""Starts a new campaign from an adventure, or from what was prepared in another campaign."""

import json
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from django.db import transaction

from accounts.models import User
from campaigns.membership import new_campaigns
from campaigns.transfer.importing import erase_if_unfinished
from core.models import Campaign, Membership, Role
from core.seats import Seat
from core.storage import formats, house_rules, quotas
from core.storage.writes import Retry
from rules.core.base import Frozen, Label
from rules.core.ruleset import pick
from rules.registry import GAMES
from table.adventures import exporting
from table.adventures.arrivals import PARTS, Part
from table.adventures.bringing import Brought, Progress, amend_answer, delivering, earlier_answer, no_progress
from table.adventures.contents import PICTURES_FOLDER, Adventure
from table.adventures.library_entries import waiting_entries
from table.adventures.planning import Plan
from table.adventures.reading import Opened, open_adventure
from table.adventures.reruns import Rerun, demo_in

SHARED_WITH_A_NEW_GROUP: tuple[Part, ...] = ("characters", "route", "catalogue")
"""A film is not among these, since it closes the catalogue until the team returns."""


class AnotherGroup(Frozen):
    """Asks for a new campaign with this one's house rules, and with what was prepared in it."""

    name: Label


def blank_seat(user: User, system: str, name: str) -> Seat:
    """Returns the GM's seat in a campaign that has not been saved."""
    game = pick(GAMES, system, "system")
    rules = json.dumps(game.opening_rules)
    campaign = Campaign(name=name, system=game.id, house_rules=rules, house_format=formats.current_version())
    return Seat(campaign, user, Role.GM)


def _earlier_start(user: User, retry: Retry | None) -> Brought | None:
    campaign = new_campaigns.campaign_of_earlier_try(user, retry)
    return earlier_answer(Seat(campaign, user, Role.GM), retry) if campaign else None


def start_with(
    seat: Seat,
    opened: Opened,
    share: Collection[Part],
    retry: Retry | None,
    progress: Progress = no_progress,
    rerun: Rerun | None = None,
) -> Brought:
    """Saves the campaign of a `blank_seat`, with the adventure in it. It has no GM until it is whole."""
    user = seat.user
    new_campaigns.check_may_host(user)
    earlier = _earlier_start(user, retry)
    if earlier:
        return earlier
    quotas.check_person(user)
    plan = Plan(seat, opened.adventure, share, take_rules=True, warnings=opened.warnings)
    if rerun:
        plan.demo = rerun.demo_for(plan)

    campaign = seat.campaign
    campaign.save(force_insert=True)
    try:
        with delivering(plan, progress) as delivery, transaction.atomic():
            campaign.key = new_campaigns.claim_request(user, retry)
            earlier = _earlier_start(user, retry)
            if earlier:
                return earlier
            campaign.save(update_fields=["key"])
            Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
            brought = delivery.finish(retry)
            if rerun:
                warnings = [*brought.warnings, *rerun.open(plan)]
                brought = brought.model_copy(update={"warnings": warnings})
                amend_answer(seat, retry, brought)
            return brought
    finally:
        erase_if_unfinished(Campaign.objects.filter(id=campaign.id))


def _image_bytes(campaign: Campaign, image_id: str) -> bytes:
    return bytes(campaign.images.get(id=image_id).webp)


def _with_all_house_rules(adventure: Adventure, seat: Seat) -> Adventure:
    """Returns the adventure with the campaign's rules as they are stored, which say what is still withheld."""
    campaign = seat.campaign
    rules, _removed = house_rules.stored_changes(campaign)
    # What an entry used to be matters only to the sheets of this campaign.
    rules.pop("former", None)
    ruleset = campaign.game.ruleset(rules)
    # A campaign from before a switch existed has it off, without saying so.
    for section, switches in campaign.game.opening_rules.items():
        for switch in switches:
            rules.setdefault(section, {})[switch] = getattr(getattr(ruleset, section), switch)
    # What this group has not been given is a secret from the next one too.
    rules["withheld"] = waiting_entries(seat.stored)

    files = dict(adventure.files)
    for foe in rules.get("foes", {}).values():
        image_id = foe.pop("portrait", None) if foe else None
        if image_id and campaign.images.filter(id=image_id).exists():
            foe["portrait"] = f"{PICTURES_FOLDER}/{image_id}.webp"
            files[foe["portrait"]] = partial(_image_bytes, campaign, image_id)
    return replace(adventure, head=adventure.head.but(house_rules=rules), files=files)


def run_again(seat: Seat, group: AnotherGroup, retry: Retry | None = None) -> Brought:
    """Makes a new campaign with this one's house rules and what was prepared in it. Only a GM may."""
    source = seat.require_gm().campaign
    new_campaigns.check_may_host(seat.user)
    new_seat = blank_seat(seat.user, source.system, group.name)
    adventure = _with_all_house_rules(exporting.adventure_of(seat), seat)
    demo = demo_in(seat)
    rerun = Rerun(seat, demo, adventure) if demo else None
    if rerun:
        adventure = rerun.adventure()
    with exporting.packed(adventure) as file, open_adventure(file, source.name) as opened:
        if rerun:
            return start_with(new_seat, opened, set(PARTS) - {"library"}, retry, rerun=rerun)
        return start_with(new_seat, opened, SHARED_WITH_A_NEW_GROUP, retry)
