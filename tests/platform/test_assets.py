import shutil

from django.templatetags.static import static

from triselect.web.assets import static_url


def test_a_changed_script_gives_every_file_a_new_address(settings, tmp_path):
    copy = shutil.copytree(settings.STATICFILES_DIRS[0], tmp_path / "static")
    assert static("js/page.js") == f"{static_url(copy)}js/page.js"
    (copy / "js/shared/api.js").write_text("// Another version")
    assert not static("js/page.js").startswith(static_url(copy))
