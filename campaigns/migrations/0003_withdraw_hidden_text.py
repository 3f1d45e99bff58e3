from typing import Any

from django.db import migrations

from core.markup import passages


def withdraw(apps: Any, schema_editor: Any) -> None:
    """Takes out of the players' history each version with a line that has since gone into a GM's passage."""
    pages = apps.get_model("campaigns", "Page").objects.using(schema_editor.connection.alias)
    for page in pages.iterator(chunk_size=20):
        for version in page.versions.filter(public=True).iterator(chunk_size=20):
            if passages.lines_hidden_since(passages.without_secrets(version.body), page.body):
                page.versions.filter(id=version.id).update(withdrawn=True)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_format_2")]
    operations = [migrations.RunPython(withdraw, migrations.RunPython.noop)]
