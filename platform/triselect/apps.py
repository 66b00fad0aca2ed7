from importlib import import_module

from django.contrib.admin.apps import SimpleAdminConfig


class AdminWithoutLeaflet(SimpleAdminConfig):
    """Django would import every app's `admin`, and django-leaflet's needs GDAL."""

    def ready(self) -> None:
        super().ready()
        for app in (
            "django.contrib.auth",
            "allauth.account",
            "rest_framework.authtoken",
            "tasks_app",
        ):
            import_module(f"{app}.admin")
