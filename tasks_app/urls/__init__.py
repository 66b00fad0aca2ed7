from tasks_app.urls import campaigns, core, operations, results, volunteer

urlpatterns = [
    pattern
    for area in (core, volunteer, results, campaigns, operations)
    for pattern in area.urlpatterns
]
