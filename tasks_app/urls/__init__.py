from tasks_app.urls import (
    basemaps,
    campaigns,
    core,
    findings,
    guiding,
    operations,
    publishing,
    reconstruction,
    results,
    series,
    situation,
    volunteer,
)

AREAS = (
    core,
    volunteer,
    guiding,
    results,
    series,
    reconstruction,
    publishing,
    campaigns,
    situation,
    findings,
    basemaps,
    operations,
)

urlpatterns = [pattern for area in AREAS for pattern in area.urlpatterns]
