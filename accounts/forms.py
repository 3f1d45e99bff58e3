import unicodedata
from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import OneTimeLink, User


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Spelt as the sign-in form reads it, or each variant of a name would get five tries of its own."""
    typed = (credentials or request.POST).get("username") or ""
    return unicodedata.normalize("NFKC", typed).strip().casefold().replace("\0", "")[:60]


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": _("The user name or password is wrong.")}

    def get_invalid_login_error(self) -> forms.ValidationError:
        """Someone who is shut out is told so, but only when they give the right password."""
        shut_out = User.objects.filter(username__iexact=self.cleaned_data["username"], is_active=False).first()
        if shut_out and shut_out.check_password(self.cleaned_data["password"]):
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
        """The model's constraint on the name in any case covers this, and says it in our own words."""

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        password_validation.validate_password(password)
        return password

    def save(self, commit: bool = True) -> User:
        user: User = self.instance
        user.name = user.name or user.username[:40]
        user.set_password(self.cleaned_data["new_password"])
        user.save()
        # Whoever holds a sign-in link from before must not get round the new password.
        OneTimeLink.objects.filter(user=user).delete()
        return user


class ChangeCredentialsForm(CredentialsForm):
    current_password = forms.CharField(
        label=_("Current password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    field_order = ["username", "current_password"]

    def clean_current_password(self) -> None:
        if not self.instance.check_password(self.cleaned_data["current_password"]):
            raise forms.ValidationError(_("That is not your current password."))


class NameForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["name"]
        widgets = {"name": forms.TextInput({"autocomplete": "nickname"})}
