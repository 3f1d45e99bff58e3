"""These models hold users, their sign-in links and API tokens, and the server's own settings."""

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.keys import new_id, new_secret_key

LONGEST_NAME = 40
LONGEST_USERNAME = 60


class UserManager(BaseUserManager["User"]):
    """Finds a user whatever the case of their user name, and validates a new one."""

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        """Validates and saves a new user. Unless a `name` is given, it is taken from the user name."""
        fields.setdefault("name", username[:LONGEST_NAME])
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.full_clean()
        user.save()
        return user


class User(AbstractBaseUser):
    """A user is a person with an account, a guest who came by an invitation, or a bot."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    username = models.CharField(
        _("User name"), max_length=LONGEST_USERNAME, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("Name at the table"), max_length=LONGEST_NAME)
    guest = models.BooleanField(default=False, help_text="Came by an invitation, so may not start campaigns.")
    owner = models.BooleanField(default=False, help_text="Runs this server.")
    link_salt = models.CharField(max_length=16, default=new_id, help_text="Changing it cancels the personal link.")
    is_active = models.BooleanField(default=True, help_text="Otherwise the owner has shut them out.")
    hosts = models.BooleanField(
        blank=True, null=True, help_text="The owner's word on whether they may start campaigns."
    )
    bot = models.BooleanField(default=False)

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="username_in_any_case", violation_error_message=_("That user name is taken.")
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def relies_on_link(self) -> bool:
        """Says whether this is a guest with no password, whose only way back in is a link."""
        return self.guest and not self.has_usable_password()

    @property
    def may_host(self) -> bool:
        """Says whether the user may start campaigns.

        The owner's choice for this user comes first. Without one, a guest may do so only while anyone may sign up.
        """
        if self.hosts is not None:
            return self.hosts
        return not self.guest or Site.current().sign_up_open


class Site(models.Model):
    """Holds the owner's choices for the whole server, and its secret key. There is one row at most."""

    sign_up_open = models.BooleanField(default=False)
    secret_key = models.CharField(max_length=100, default=new_secret_key)

    def __str__(self) -> str:
        return "site settings"

    @classmethod
    def current(cls) -> "Site":
        """Returns the one row, or an unsaved one with the defaults."""
        return cls.objects.first() or cls(pk=1)


class OneTimeLink(models.Model):
    """This link signs someone in once. Only the digest of its secret is stored."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, help_text="Null for the link that makes the owner.")
    expires = models.DateTimeField()
    campaign = models.CharField(max_length=16, blank=True, help_text="For a GM's link, the one campaign it opens.")
    made_by = models.CharField(max_length=16, blank=True, help_text="For a GM's link, the id of that GM.")

    def __str__(self) -> str:
        return f"link for {self.user or 'the first start'}"


class Arrival(models.Model):
    """This is the server's address at which a guest last signed in."""

    user = models.ForeignKey(User, models.CASCADE)
    campaign = models.CharField(max_length=16, blank=True, help_text="For a GM's link, the one campaign it opened.")
    address = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_arrival_for_a_campaign")]

    def __str__(self) -> str:
        return self.address


class ApiToken(models.Model):
    """This token lets a program call the API as a user. Only the digest of its secret is stored."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    campaign = models.CharField(max_length=16, blank=True, help_text="The id of the one campaign it is held to.")
    created = models.DateTimeField(default=timezone.now)
    made_by = models.CharField(max_length=16, blank=True, help_text="For a bot's token, the GM who was shown it.")

    via = ""
    """While a bot uses the token to act for a player, this is the bot's name. It is not stored."""

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.label
