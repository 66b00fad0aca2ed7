from django.contrib import admin

from tasks_app.admin import operations, people, photos, runs, tasks
from tasks_app.admin.sign_in import LimitedSignInForm

__all__ = ["operations", "people", "photos", "runs", "tasks"]

admin.site.site_header = admin.site.site_title = "Tri-Select admin"
admin.site.login_form = LimitedSignInForm
