from django.contrib import admin

from tasks_app.models import Basemap

admin.site.register(Basemap)
