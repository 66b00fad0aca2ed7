"""Settings come from the environment; with none set, everything lives in one data folder."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import django_stubs_ext
import environ
from csp.constants import NONE, SELF

from triselect import data_folder
from triselect import environment as env
from triselect.logs import JSONFormatter, TextFormatter, is_news
from triselect.web.assets import static_url

django_stubs_ext.monkeypatch()

DATA_DIR = data_folder.ensure()
_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and styles inside the package; a checkout has them at its root.
_ASSETS = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

DEBUG = env.typed("TRISELECT_DEBUG", click.BOOL, False)
SECRET_KEY = env.text("SECRET_KEY") or data_folder.secret_key()
SITE_URL = env.shaped(
    "SITE_URL", r"https?://[^/?#@\s]+/*", "https://photos.example.org, with no path."
).rstrip("/")
_site = urlsplit(SITE_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_site.hostname])]
ALLOWED_HOSTS += env.text("ALLOWED_HOSTS").replace(",", " ").split()
WORKER_THREADS = env.count("WORKER_THREADS", min(os.cpu_count() or 1, 8))
WORKER_CACHE_MB = env.count("WORKER_CACHE_MB", 750)
MODEL_MAX_MINUTES = env.count("MODEL_MAX_MINUTES", 30)
MODEL_MAX_MEMORY_MB = env.count("MODEL_MAX_MEMORY_MB", 4000)
WEB_UPLOADS_AT_ONCE = env.count("WEB_UPLOADS_AT_ONCE", 8 if env.text("S3_BUCKET") else 2)

if _site.scheme == "https":
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$", "^metrics$"]
    # Browsers' preload lists ask for a year, so nobody can put the site on one unasked.
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    CSRF_TRUSTED_ORIGINS = [f"https://{_site.netloc}"]

INSTALLED_APPS = [
    "tasks_app",
    "triselect.apps.AdminWithoutLeaflet",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "allauth",
    "allauth.account",
    "rest_framework",
    "rest_framework.authtoken",
    "django_filters",
    "leaflet",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "triselect.web.middleware.log_requests",
    "triselect.web.middleware.stream_in_blocks",
    "triselect.web.middleware.AnswerOutages",
    "triselect.web.middleware.AnswerLostRaces",
    "django.middleware.security.SecurityMiddleware",
    "triselect.web.middleware.CompressText",
    "django.middleware.http.ConditionalGetMiddleware",
    "triselect.web.map_policy.AllowMapLayers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "triselect.web.middleware.AddLastSlash",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "triselect.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": str(DATA_DIR / data_folder.DATABASE_NAME),
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    },
}
if _url := env.service_url("DATABASE_URL", "postgres(ql)?", "postgres://user:password@host/name"):
    _database = environ.Env.db_url_config(_url)
    _pool = {
        "min_size": 1,
        "max_size": env.count("DATABASE_POOL_SIZE", WORKER_THREADS + 10),
        "timeout": 10,
        "reconnect_timeout": 4,  # Short, or the pool's doubling pauses would outlast an outage.
    }
    _database["OPTIONS"] = {"pool": _pool, "connect_timeout": 5, **_database.get("OPTIONS", {})}
    # A response that streams gives its connection back between blocks.
    _database |= {"CONN_HEALTH_CHECKS": True, "DISABLE_SERVER_SIDE_CURSORS": True}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "triselect.storage.folder.DurableFolder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if env.text("S3_BUCKET"):
    _bucket = {
        "bucket_name": env.text("S3_BUCKET"),
        "location": env.text("S3_PREFIX").strip("/"),
        "endpoint_url": env.service_url("S3_ENDPOINT_URL", "https?", "https://host") or None,
        "region_name": env.text("S3_REGION") or None,
    }
    STORAGES["default"] = {"BACKEND": "triselect.storage.bucket.Bucket", "OPTIONS": _bucket}
RETENTION_DAYS = env.count("RETENTION_DAYS", 0, least=0)
WEBHOOK_ALLOWED_NETWORKS = env.networks("WEBHOOK_ALLOWED_NETWORKS")
METRICS_TOKEN = env.text("METRICS_TOKEN")
STATIC_URL = static_url(_ASSETS / "static")
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

_OSM = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
_tile_url = env.shaped("TILE_URL", r"https?://\S+", _OSM, _OSM)
_tile_credit = env.text(
    "TILE_ATTRIBUTION",
    '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
)
_tile_options = {
    "attribution": _tile_credit,
    "maxNativeZoom": 19,
    "referrerPolicy": "strict-origin",
}
LEAFLET_CONFIG = {
    "TILES": [("Background", _tile_url, _tile_options)],
    "DEFAULT_CENTER": (20, 0),
    "DEFAULT_ZOOM": 2,
    "MIN_ZOOM": 0,
    "MAX_ZOOM": 22,
    "ATTRIBUTION_PREFIX": "",
    "RESET_VIEW": False,
}
PLACE_SEARCH_URL = env.shaped(
    "PLACE_SEARCH_URL", r"https?://\S+", "https://nominatim.example.org/search"
)
_tiles = urlsplit(_tile_url.replace("{s}", "*"))
CONTENT_SECURITY_POLICY = {
    # A page's policy governs its scripts and styles. Repeated on each, it costs a phone 15 kB.
    "EXCLUDE_URL_PREFIXES": [f"{STATIC_URL}js/", f"{STATIC_URL}css/"],
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:", f"{_tiles.scheme}://{_tiles.netloc}"],
        "media-src": [SELF, "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
}
# Tile servers need a Referer; a join link must never be in one.
SECURE_REFERRER_POLICY = "strict-origin"

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
] + [{"NAME": "tasks_app.services.people.accounts.EndsApiToken"}]
ACCOUNT_ADAPTER = "tasks_app.accounts.InvitationAdapter"
ACCOUNT_FORMS = {"signup": "tasks_app.accounts.Signup"}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"  # allauth would send resets to an address not yet proved.
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False  # Or a stranger could have the site mail any address.
LOGIN_REDIRECT_URL = "/"
# Mail holds links that grant access, so with no mail server it goes to files, never to the log.
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = DATA_DIR / "mail"
if _url := env.service_url("EMAIL_URL", r"smtp(\+tls|\+ssl)?", "smtp+tls://user:password@host:587"):
    vars().update(environ.Env.email_url_config(_url))
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", f"triselect@{_site.hostname or 'localhost'}")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文"), ("es", "Español"), ("fr", "Français")]
TIME_ZONE = "UTC"

TASK_QUOTA_PHOTOS = env.count("TASK_QUOTA_PHOTOS", 100_000)
TASK_QUOTA_GB = env.typed("TASK_QUOTA_GB", click.FloatRange(0, min_open=True), 1000)
VOLUNTEER_QUOTA_PHOTOS = env.count("VOLUNTEER_QUOTA_PHOTOS", 25_000)
VOLUNTEER_QUOTA_GB = env.typed("VOLUNTEER_QUOTA_GB", click.FloatRange(0, min_open=True), 200)
# The default cache holds the counts behind the rate limits. "local" is always this process's own.
_memory = {
    "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
    "OPTIONS": {"MAX_ENTRIES": 50_000},
}
_redis = env.service_url("REDIS_URL", "rediss?", "redis://:password@host:6379/0")
_shared = {"BACKEND": "triselect.web.shared_counts.SharedCounts", "LOCATION": _redis}
CACHES = {"default": _shared if _redis else _memory, "local": _memory}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
        "tasks_app.api.authentication.VolunteerAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "tasks_app.api.parsers.BoundedJSONParser",
        "rest_framework.parsers.MultiPartParser",
        "rest_framework.parsers.FormParser",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["tasks_app.api.throttles.CallerThrottle"],
    "DEFAULT_THROTTLE_RATES": {
        "caller": env.rate("RATE_PER_CALLER", "12000/minute"),
        "join": env.rate("RATE_OF_JOINS", "600/minute"),
    },
    "NUM_PROXIES": 0,  # uvicorn has already put the client's address in place.
    "DEFAULT_PAGINATION_CLASS": "tasks_app.api.paging.Paging",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tasks_app.api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tri-Select API",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "tasks_app.api.schema.add_refusals",
    ],
    "ENUM_NAME_OVERRIDES": {
        "SelectionStatus": "tasks_app.api.task_serializers.STATUSES",
        "SideKind": "tasks_app.api.task_serializers.SIDE_KINDS",
        "VerdictStatus": "tasks_app.api.photo_serializers.VERDICTS",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

CELERY_BROKER_URL = _redis or "filesystem://localhost"
if _redis.startswith("rediss"):  # Celery's own default trusts any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {
    "max_retries": 0,
    "socket_timeout": 5,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
}
if not _redis:
    CELERY_BROKER_TRANSPORT = "triselect.background.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "queue"), "polling_interval": 0.04}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_IMPORTS = ["tasks_app.jobs", "triselect.background.worker"]
CELERY_TASK_DEFAULT_QUEUE = "prepare"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = WORKER_THREADS
# Only quiets a notice: no task acknowledges late.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_ENABLE_PREFETCH_COUNT_REDUCTION = False
# A busy worker must not sit on a message that an idle one could act on.
CELERY_WORKER_DISABLE_PREFETCH = bool(_redis)

_levels = click.Choice(["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"], case_sensitive=False)
_level = env.typed("LOG_LEVEL", _levels, "WARNING")
_format = env.typed("LOG_FORMAT", click.Choice(["text", "json"], case_sensitive=False), "text")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": JSONFormatter if _format == "json" else TextFormatter}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": "redacting",
            "filters": [is_news],
        }
    },
    # LOG_LEVEL opens up only our own loggers: libraries' debug lines quote headers and queries.
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "triselect": {"level": _level},
        "tasks_app": {"level": _level},
        "django": {"level": "ERROR", "handlers": []},
        "psycopg.pool": {"level": "ERROR"},
    },
}
