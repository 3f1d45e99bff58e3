"""These forms sign someone in, make an account, and change its name or password."""

import unicodedata
from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import LONGEST_NAME, LONGEST_USERNAME, OneTimeLink, User


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Returns the user name under which django-axes counts wrong passwords.

    The name is normalised as the sign-in form does it. Otherwise each spelling would get five tries of its own.
    """
    submitted = credentials or request.POST
    username = submitted.get("username") or ""
    username = unicodedata.normalize("NFKC", username).strip().casefold()
    # The name is stored with the attempt, and PostgreSQL cannot store a null character.
    return username.replace("\0", "")[:LONGEST_USERNAME]


class SignInForm(AuthenticationForm):
    """This is Django's sign-in form, with our own error messages."""

    error_messages = {**AuthenticationForm.error_messages, "invalid_login": _("The user name or password is wrong.")}

    def get_invalid_login_error(self) -> forms.ValidationError:
        """Tells someone who is shut out that they are, but only when they give the right password."""
        inactive_user = User.objects.filter(username__iexact=self.cleaned_data["username"], is_active=False).first()
        if inactive_user and inactive_user.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(_("Whoever runs this server has shut this account out."), code="inactive")
        return super().get_invalid_login_error()


class CredentialsForm(forms.ModelForm):  # type: ignore[type-arg]
    """Makes an account, or gives one a new user name and password."""

    new_password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters."),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    class Meta:
        model = User
        fields = ["username"]
        widgets = {"username": forms.TextInput({"autocomplete": "username", "autocapitalize": "none"})}

    def validate_unique(self) -> None:
        """Skips Django's check. The model's case-insensitive constraint covers it, and has our own message."""

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        password_validation.validate_password(password)
        return password

    def save(self, commit: bool = True) -> User:
        user: User = self.instance
        if not user.name:
            user.name = user.username[:LONGEST_NAME]
        user.set_password(self.cleaned_data["new_password"])
        user.save()
        # Someone who holds an older sign-in link must not get round the new password.
        OneTimeLink.objects.filter(user=user).delete()
        return user


class ChangeCredentialsForm(CredentialsForm):
    """Changes the user name and password of someone who must first give their current password."""

    current_password = forms.CharField(
        label=_("Current password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    field_order = ["username", "current_password"]

    def clean_current_password(self) -> None:
        if not self.instance.check_password(self.cleaned_data["current_password"]):
            raise forms.ValidationError(_("That is not your current password."))


class NameForm(forms.ModelForm):  # type: ignore[type-arg]
    """Sets the name that other people see at the table."""

    class Meta:
        model = User
        fields = ["name"]
        widgets = {"name": forms.TextInput({"autocomplete": "nickname"})}
