from django.urls import path

from tasks_app.api import reconstruction
from tasks_app.urls.core import TASK

urlpatterns = [
    path(f"{TASK}model/", reconstruction.Model.as_view(), name="api-model"),
    path(f"{TASK}model/plan/", reconstruction.ModelPlan.as_view(), name="api-model-plan"),
]
