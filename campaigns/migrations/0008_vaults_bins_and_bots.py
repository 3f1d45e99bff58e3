import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0007_shelves_by_stamp"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="BotLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "handle",
                    models.CharField(help_text="What the bot knows them by, such as an id in a chat.", max_length=80),
                ),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="archived",
            field=models.BooleanField(default=False, help_text="It is folded away on the home page."),
        ),
        migrations.AddField(
            model_name="campaign",
            name="binned",
            field=models.DateTimeField(help_text="From then on, it is not there for anyone.", null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="measured_at",
            field=models.PositiveIntegerField(default=0, help_text="The revision at which it was measured."),
        ),
        migrations.AddField(
            model_name="campaign",
            name="stored",
            field=models.PositiveBigIntegerField(
                default=0, help_text="In bytes, as measured, with every large write since."
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="vault_of",
            field=models.ForeignKey(
                help_text="It is no table, but where they keep characters.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="vaults",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="via",
            field=models.CharField(
                blank=True, default="", help_text="The bot that acted for its author.", max_length=40
            ),
        ),
        migrations.AddField(
            model_name="image",
            name="binned",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="image",
            name="unused_since",
            field=models.DateTimeField(help_text="It is still served, since an undo may want it back.", null=True),
        ),
        migrations.AddField(
            model_name="page",
            name="binned",
            field=models.DateTimeField(help_text="Only an archived page goes to the bin.", null=True),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.UniqueConstraint(fields=("vault_of", "system"), name="one_vault_a_game"),
        ),
        migrations.AddField(
            model_name="botlink",
            name="bot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.membership"
            ),
        ),
        migrations.AddField(
            model_name="botlink",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.membership"
            ),
        ),
        migrations.AddConstraint(
            model_name="botlink",
            constraint=models.UniqueConstraint(fields=("bot", "player"), name="one_link_each"),
        ),
        migrations.AddConstraint(
            model_name="botlink",
            constraint=models.UniqueConstraint(fields=("bot", "handle"), name="one_player_a_handle"),
        ),
    ]
