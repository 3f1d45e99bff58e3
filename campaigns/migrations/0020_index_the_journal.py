from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.journal import link_index, old_front_matter


def hide_front_matter(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for campaign in list(apps.get_model("campaigns", "Campaign").objects.only("id")):
        players = campaign.memberships.exclude(role="gm").values("user_id")
        old_front_matter.hide(campaign.pages.exclude(author_id__in=players))


def index_every_page(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    pages = apps.get_model("campaigns", "Page").objects
    models = [apps.get_model("campaigns", name) for name in ("PageName", "PageLink", "PageVersion")]
    for page_id in list(pages.values_list("id", flat=True)):
        link_index.add([pages.get(id=page_id)], *models)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0019_folders_and_link_index")]

    operations = [
        migrations.RunPython(hide_front_matter, migrations.RunPython.noop),
        migrations.RunPython(index_every_page, migrations.RunPython.noop),
    ]
