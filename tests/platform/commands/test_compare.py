import json
import os
import re
from dataclasses import replace
from pathlib import Path

from selection.methods.catalogue import BUILT_IN
from selection.report import page

ON_THE_CROWD = ("photos", "--task", "task.json")


def test_runs_every_method_and_writes_one_self_contained_page(triselect):
    results = json.loads(triselect("compare", *ON_THE_CROWD, "--json", "-").stdout)
    html = Path("triselect-comparison.html").read_text()
    assert list(results) == list(BUILT_IN)
    assert re.findall(r'<h2 id="([\w-]+)"', html) == ["side-by-side", *BUILT_IN]
    boxed = html.count('<figure class="selected">')
    assert boxed == sum(len(result["selected"]) for result in results.values())
    assert html.count("data:image/jpeg") == 12
    assert not re.search(r"https?://|<script|src=", html)
    assert str(Path.cwd()) not in html
    for method in ("triselect", "ptree"):
        alone = triselect("select", *ON_THE_CROWD, "--method", method, "--json", "-")
        assert json.loads(alone.stdout)["photos"] == results[method]["photos"]


def test_a_read_only_folder_is_named_before_the_work(triselect, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert "read-only" in triselect("compare", "photos", exit_code=2).stderr


def test_with_no_budget_the_first_method_sets_it(triselect):
    result = triselect("compare", "photos", "--method=ptree", "--method=random", "--json", "-")
    first, second = (len(each["selected"]) for each in json.loads(result.stdout).values())
    assert first == second < 12


def test_a_method_past_its_limit_does_not_stop_the_others(triselect, monkeypatch):
    monkeypatch.setitem(BUILT_IN, "paper", replace(BUILT_IN["paper"], max_photos=5))
    triselect("compare", "photos", "--method=paper", "--method=random", "--report", "r.html")
    html = Path("r.html").read_text()
    assert "at most 5 photos, not 12" in html
    assert '<h2 id="random"' in html
    assert "at most 5" in triselect("select", "photos", "--method=paper", exit_code=2).stderr


def test_one_methods_report_has_every_part_and_keeps_names_as_text(triselect):
    Path("photos/IMG_0001.jpg").rename('photos/"><img onerror=x>照片.jpg')
    Path("photos/broken.jpg").write_bytes(b"not a photo")
    triselect("select", *ON_THE_CROWD, "--report", "r.html")
    html = Path("r.html").read_text(encoding="utf-8")
    for part in ('class="plot"', 'class="curve"', 'class="stages"', 'class="sheet"', "broken.jpg"):
        assert part in html
    assert "<img" not in html
    assert "&lt;img onerror=x&gt;照片.jpg" in html


def test_a_large_folder_is_sampled_and_keeps_its_picks(triselect, monkeypatch):
    monkeypatch.setattr(page, "MOST_OTHER_PHOTOS", 3)
    triselect("select", "photos", "--method=random", "--budget=2", "--report", "r.html")
    html = Path("r.html").read_text()
    assert "a sample of 5 from 12 photos" in html
    assert html.count('<figure class="selected">') == 2
