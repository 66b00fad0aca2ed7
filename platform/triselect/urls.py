from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("accounts/", include("allauth.urls")),
    path("", include("tasks_app.urls")),
]
handler404 = "tasks_app.views.not_found.not_found"
