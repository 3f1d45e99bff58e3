"""Configures Django. All that differs between installations comes from the environment: see docs/hosting.md."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from alpha_site.installation import stored_secret_key

env = environ.Env()

MEGABYTE = 1024 * 1024
DAY_SECONDS = 24 * 60 * 60

# Folders

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

data_folder = env.str("ALPHA_DATA_DIR", "") or platformdirs.user_data_dir("alpha-table", appauthor=False)
DATA_DIR = Path(data_folder).resolve()

# Security and the public address

# The stored key is read on first use, because the database cannot be opened while the settings load.
SECRET_KEY = env.str("ALPHA_SECRET_KEY", "") or lazy(stored_secret_key, str)()
DEBUG = False

PUBLIC_URL = env.str("ALPHA_PUBLIC_URL", "").rstrip("/")
TRUSTED_PROXIES = env.str("ALPHA_TRUSTED_PROXIES", "127.0.0.1,::1")
if PUBLIC_URL and not re.fullmatch(r"https?://[^/?#@ ]+", PUBLIC_URL):
    raise ImproperlyConfigured("ALPHA_PUBLIC_URL must be like https://table.example.org, with no path.")

if PUBLIC_URL:
    ALLOWED_HOSTS = [urlsplit(PUBLIC_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
else:
    # The server is then a laptop, which is reached by whatever address its network gives it. Any host is safe to
    # allow, because the site mails no links that a forged host could spoil.
    ALLOWED_HOSTS = ["*"]
    CSRF_TRUSTED_ORIGINS = []

if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
    LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * DAY_SECONDS
    # HSTS for subdomains and the browsers' preload list would bind the owner's other sites, which are not ours to bind.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Threads. Each uses at most one database connection.

THREADS = 4
"""This many threads answer ordinary requests."""
SLOW_THREADS = 3
"""These run uploads, exports, searches and forecasts. Importing a campaign has one more, and so do pictures."""
LIVE_THREADS = 2
"""These render live pages. That work is nearly all Python, so more threads would only take turns."""

# Limits

ROOM_FOR_PARTS = 4 * MEGABYTE
"""The cache of recently rendered parts of live pages may be this large, besides the parts that open pages hold."""

ROOM_FOR_STATES = MEGABYTE
"""The cache of parsed states holds this much of their JSON. In memory they take about twenty times as much."""

LARGEST_IMAGE = 40 * MEGABYTE
LARGEST_SOUND = 30 * MEGABYTE
LARGEST_MAP = 100 * MEGABYTE
LARGEST_CATALOGUE = 100 * MEGABYTE
LARGEST_UPLOAD = 10 * MEGABYTE
LARGEST_CAMPAIGN = 2000 * MEGABYTE
DATA_UPLOAD_MAX_MEMORY_SIZE = MEGABYTE
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
FILE_UPLOAD_MAX_MEMORY_SIZE = LARGEST_UPLOAD

API_RATE = env.str("ALPHA_API_RATE", "1200/min")
if not re.fullmatch(r"off|[0-9]+/(s|sec|second|m|min|minute|h|hour|d|day)", API_RATE):
    raise ImproperlyConfigured("ALPHA_API_RATE must be like 1200/min, or off.")

# A campaign, a vault and all of one person's data may each store this much.
CAMPAIGN_MEGABYTES = env.int("ALPHA_CAMPAIGN_MB", 2000)
VAULT_MEGABYTES = env.int("ALPHA_VAULT_MB", 100)
PERSON_MEGABYTES = env.int("ALPHA_PERSON_MB", 10_000)

# Other sites

DISCORD_ORIGIN = env.str("ALPHA_DISCORD_ORIGIN", "https://discord.com")
PUSH_ORIGIN = env.str("ALPHA_PUSH_ORIGIN", "").rstrip("/")

CORS_ALLOWED_ORIGINS = [origin.strip().rstrip("/") for origin in env.list("ALPHA_CORS_ORIGINS", default=[])]
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [
    "accept-language",
    "acting-for",
    "authorization",
    "content-type",
    "idempotency-key",
    "last-event-id",
]
CORS_EXPOSE_HEADERS = ["content-disposition", "retry-after"]

# The database

database: dict[str, Any]
if env.str("DATABASE_URL", ""):
    database = env.db("DATABASE_URL")
    database["CONN_HEALTH_CHECKS"] = True
    database.setdefault("OPTIONS", {})
    database["OPTIONS"]["pool"] = {
        "min_size": 1,
        # The pool waits longer and longer between tries. Giving up early lets the next request try at once.
        "reconnect_timeout": 1,
        # The four more are for pictures, for importing a campaign, and for the background jobs.
        "max_size": THREADS + LIVE_THREADS + SLOW_THREADS + 4,
        "timeout": 5,
    }
else:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "alpha-table.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction takes the write lock as it begins, so it waits its turn and does not fail halfway.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Any write empties the other connections' caches, so large ones would only take up memory.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-400",
        },
    }
DATABASES = {"default": database}
# The cache holds the counts for the rate limits.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Apps, middleware and templates

INSTALLED_APPS = [
    "alpha_site",
    "table.adventures",
    "table.films",
    "table.stage",
    "table.travel",
    "combat",
    "combat.board",
    "sheets",
    "sheets.catalogue",
    "sheets.vault",
    "campaigns",
    "campaigns.notifications",
    "accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "template_partials.apps.SimpleAppConfig",
]

MIDDLEWARE = [
    "alpha_site.sharing.middleware.secure_the_tunnel",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "alpha_site.scripts.leave_out_comments",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "core.web.api_shortcut.ApiShortcutMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "core.web.middleware.ProblemMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "accounts.middleware.SignInRequiredMiddleware",
    "accounts.middleware.renew_session",
    "core.web.retries.RetryMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "alpha_site.urls"
TEMPLATE_SOURCES = ["alpha_site.templating.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [
                ("alpha_site.game_templates.Loader", [("django.template.loaders.cached.Loader", TEMPLATE_SOURCES)])
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "combat.board.templatetags.boards",
                "table.travel.templatetags.routes",
                "core.templatetags.controls",
                "core.templatetags.formatting",
                "core.templatetags.translating",
                "campaigns.templatetags.talk",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MIMETYPES = {".webmanifest": "application/manifest+json"}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
# A guest has no password to come back with, so a session must outlast the gaps between game nights.
SESSION_COOKIE_AGE = 400 * DAY_SECONDS
SESSION_COOKIE_NAME = "alpha_session"
CSRF_COOKIE_NAME = "alpha_csrf"

# django-axes locks a user name out at one address after too many wrong passwords.
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "accounts.limits.address_of"
AXES_USERNAME_CALLABLE = "accounts.forms.attempted_username"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True

# Languages

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hant", "繁體中文"), ("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = SESSION_COOKIE_AGE
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["campaigns.membership.bot_authentication.BearerOrBot"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["accounts.authentication.PerTokenRate"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    # Views read JSON themselves, with `json_body`.
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.MultiPartParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "core.api.helpers.AlwaysJson",
    # Each view loads this class as it is defined. `core/api/document.py` puts drf-spectacular's large one in its place.
    "DEFAULT_SCHEMA_CLASS": "rest_framework.schemas.inspectors.ViewInspector",
    "EXCEPTION_HANDLER": "core.api.helpers.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Alpha Table",
    "DESCRIPTION": "Characters, dice and encounters. Send `Authorization: Bearer TOKEN`.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "PREPROCESSING_HOOKS": ["core.api.document.apply_descriptions"],
    "POSTPROCESSING_HOOKS": ["core.api.document.add_models"],
}

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "alpha_site.logs.Redacting", "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
    },
}
