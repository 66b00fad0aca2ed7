from tasks_app.urls import campaigns, core, operations, phone, workspace

urlpatterns = [
    pattern
    for area in (core, phone, workspace, campaigns, operations)
    for pattern in area.urlpatterns
]
