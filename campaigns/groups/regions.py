"""The bar across every page of a campaign whose party is split."""

from campaigns.groups.queries import group_views
from core.live.parts import EMPTY, Regions
from core.live.renderer import Renderer, reused


@reused
def group_regions(renderer: Renderer) -> Regions:
    """Returns the bar that tells a player whom they are with, and in which the GM turns from group to group."""
    viewer = renderer.viewer
    is_shared_screen = viewer.id is None
    if not renderer.snapshot.groups.groups or is_shared_screen:
        # The page of a party that has never split is not even sent an empty region.
        return {"groups": EMPTY} if renderer.snapshot.campaign.has_split else {}
    groups = group_views(renderer.snapshot, viewer)
    return {"groups": renderer.render("campaigns/groups/bar.html", groups=groups, chosen=viewer.group)}
