from typing import Any

from django.db import migrations

from campaigns.journal import log_mentions, old_pages
from core.markup import passages


def hide_secrets(apps: Any, schema_editor: Any) -> None:
    """Cuts the players' copy of each page again, and takes the titles of withdrawn handouts out of their log."""
    database = schema_editor.connection.alias
    for campaign in list(apps.get_model("campaigns", "Campaign").objects.using(database).only("id")):
        for page_id in list(campaign.pages.values_list("id", flat=True)):
            page = campaign.pages.get(id=page_id)
            page.public_body = passages.without_secrets(page.body)
            page.save(update_fields=["public_body"])

        players = campaign.memberships.exclude(role="gm").values("user_id")
        players_pages = campaign.pages.filter(author_id__in=players).values_list("id", flat=True)
        old_pages.keep_words_of_players_links(campaign, list(players_pages))

        entries = apps.get_model("campaigns", "Entry").objects.using(database).filter(campaign=campaign)
        log_mentions.update_for_all_pages(entries, campaign.pages.all())


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0009_former_members_by_id")]
    operations = [migrations.RunPython(hide_secrets, migrations.RunPython.noop)]
