from django.contrib import admin

from tasks_app.admin import people, photos, runs, tasks

__all__ = ["people", "photos", "runs", "tasks"]

admin.site.site_header = admin.site.site_title = "Tri-Select admin"
