import json
import re
from typing import Any

from django.db import migrations

from campaigns.journal import links, mentions, passages


def _names_in(apps: Any, database: str, campaign: Any) -> set[str]:
    """Returns every folded title and name that a link in the campaign could lead to."""
    versions = apps.get_model("campaigns", "PageVersion").objects.using(database).filter(page__campaign=campaign)
    names = list(versions.values_list("title", flat=True))
    for state in campaign.records.filter(kind="character").exclude(state="").values_list("state", flat=True):
        names.append(json.loads(state).get("name", ""))
    return {links.folded(name) for name in names}


def _label_own_links(page: Any, names: set[str]) -> None:
    """Keeps the words of the links that a player wrote and that lead nowhere, which would otherwise be blanked."""
    versions = page.versions.order_by("at")
    player = versions.values_list("author_name", flat=True).first()
    first_writers: dict[str, str] = {}
    for body, author in versions.values_list("body", "author_name").iterator(chunk_size=20):
        for title in links.linked_titles(body):
            first_writers.setdefault(title, author)
    own = {title for title, author in first_writers.items() if author == player} - names
    if not own:
        return

    def labelled(link: re.Match[str]) -> str:
        return links.with_own_label(link) if links.folded(link[1]) in own else link[0]

    page.body = links.LINK.sub(labelled, page.body)
    for key in list(versions.values_list("id", flat=True)):
        version = versions.get(id=key)
        version.body = links.LINK.sub(labelled, version.body)
        version.save(update_fields=["body"])


def hide_secrets(apps: Any, schema_editor: Any) -> None:
    """Cuts the players' copy of each page again, and takes the titles of withdrawn handouts out of their log."""
    database = schema_editor.connection.alias
    for campaign in list(apps.get_model("campaigns", "Campaign").objects.using(database).only("id")):
        names = _names_in(apps, database, campaign)
        players = set(campaign.memberships.exclude(role="gm").values_list("user_id", flat=True))
        for key in list(campaign.pages.values_list("id", flat=True)):
            page = campaign.pages.get(id=key)
            if page.author_id in players:
                _label_own_links(page, names)
            page.public_body = passages.public(page.body)
            page.save(update_fields=["body", "public_body"])
        entries = apps.get_model("campaigns", "Entry").objects.using(database).filter(campaign=campaign)
        mentions.follow_all(entries, campaign.pages.all())


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0009_former_members_by_id")]
    operations = [migrations.RunPython(hide_secrets, migrations.RunPython.noop)]
