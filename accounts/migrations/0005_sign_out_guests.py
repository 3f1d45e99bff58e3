from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import migrations


def sign_out_guests(apps: Any, schema_editor: Any) -> None:
    """Ends the sessions of every guest who has no password. Their personal links go on working.

    A GM's sign-in link used to open such a guest's whole account, and a stored session does not say how it began.
    A guest who has set a password needs nothing, because that ended their other sessions and their links.
    """
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    guests = users.filter(guest=True, password__startswith=UNUSABLE_PASSWORD_PREFIX)
    # Django ties each session to the password, so a new unusable one ends them all.
    guests.update(password=make_password(None))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_delete_tally"),
    ]

    operations = [
        migrations.RunPython(sign_out_guests, migrations.RunPython.noop),
    ]
