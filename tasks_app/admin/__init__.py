from django.contrib import admin

from tasks_app.admin import basemaps, operations, people, photos, runs, tasks
from tasks_app.admin.sign_in import LimitedSignInForm

__all__ = ["basemaps", "operations", "people", "photos", "runs", "tasks"]

admin.site.site_header = admin.site.site_title = "Tri-Select admin"
admin.site.index_title = "Admin"
admin.site.enable_nav_sidebar = False  # The lists need its width.
admin.site.login_form = LimitedSignInForm
