import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from selection.bench.reading import read_picks, read_truth
from selection.methods import catalogue, landmark_graph, paper
from selection.records import PhotoRecord
from selection.report.scores import line_chart
from selection.simulation.truth import pieces_seen

EXAMPLE = Path(__file__).parents[3] / "examples/spread_method"
CROWD = ("photos", "--task=task.json")
SCORED = ("compare", *CROWD, "--truth=truth.json")
FACTS = {
    "a.jpg": {"view": 1, "cluster": "front", "sees": [1, 2, 3]},
    "a2.jpg": {"view": 1, "cluster": "front", "sees": [1, 2, 3]},
    "b.jpg": {"view": 2, "cluster": "front", "sees": [3, 4]},
    "c.jpg": {"view": 3, "cluster": "back", "sees": [5, 6, 7, 8]},
    "cat.jpg": {"view": 3, "flaw": "off_topic"},
}
RECORDS = [PhotoRecord(file=name) for name in FACTS]


@pytest.fixture(autouse=True)
def own_catalogue(monkeypatch):
    monkeypatch.setattr(catalogue, "_registered", {})
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_each_score_by_hand(tmp_path):
    (tmp_path / "truth.json").write_text(json.dumps({"photos": FACTS}))
    truth = read_truth(tmp_path / "truth.json", RECORDS)
    score = truth.score(["a.jpg", "a2.jpg", "cat.jpg", "b.jpg", "c.jpg"], 4)
    assert (score.coverage, score.junk, score.repeats) == (4 / 8, 1, 1)
    assert (score.precision, score.cluster_recall, score.f1) == (0.75, 0.5, 0.6)
    assert truth.score(["c.jpg"], 2).precision == 0.5
    assert truth.score(["c.jpg", "a.jpg"], 2).coverage == 1


def test_a_spreadsheets_truth_scores_as_the_json_does(tmp_path):
    (tmp_path / "truth.csv").write_text(
        "File name;View;Cluster;Sees;Flaw;Notes\r\nA.JPG;1;front;1, 2, 30;no;\r\n"
        "a2;1;Front.;1 2 30;FALSE;\r\nb.jpg;2;front;30 40;none;dusk\r\n"
        "c.jpg;3;back;5 6 7 8;;\r\ncat.jpg;;;;a cat;\r\nelsewhere.jpg;4;roof;9;;\r\n",
        encoding="utf-8-sig",
    )
    score = read_truth(tmp_path / "truth.csv", RECORDS).score([*list(FACTS)[:3], "cat.jpg"], 4)
    assert (score.coverage, score.junk, score.repeats, score.cluster_recall) == (4 / 8, 1, 1, 0.5)


def test_a_null_view_is_a_view_of_its_own(tmp_path):
    (tmp_path / "truth.json").write_text(
        json.dumps({"photos": {name: {"view": None} for name in FACTS}})
    )
    assert read_truth(tmp_path / "truth.json", RECORDS).score(list(FACTS), 5).repeats == 0


def test_a_list_names_each_photo_once_in_any_programs_way(tmp_path):
    records = [PhotoRecord(file=name) for name in ("a.jpg", "day 2/a.jpg", "b, été.jpg")]
    text = 'File\r\nC:\\photos\\day 2\\a.jpg\r\n"b, été.jpg"\r\nday 2/a\r\na.jpg\r\n'
    (tmp_path / "list.csv").write_text(text, encoding="utf-16")
    assert read_picks(tmp_path / "list.csv", records) == ["day 2/a.jpg", "b, été.jpg", "a.jpg"]


@pytest.mark.parametrize(
    ("method", "module"), [("paper", paper), ("landmark-graph", landmark_graph)]
)
def test_a_sweep_of_budgets_matches_the_photos_once(triselect, monkeypatch, method, module):
    calls, find_regions = [], module.find_regions
    monkeypatch.setattr(module, "find_regions", lambda pool: calls.append(1) or find_regions(pool))
    sweep = (f"--method={method}", "--method=random", "--sweep=budget=1,8", "--csv=-")
    swept, as_asked, *_ = csv.DictReader(triselect(*SCORED, *sweep).stdout.splitlines())
    assert len(calls) == 1
    assert (swept["picks"], swept["seconds"]) == ("1", "")
    assert float(as_asked["seconds"]) > 0


def test_lines_that_end_together_have_their_numbers_apart():
    ends = {"a": 3.7, "b": 3.7, "c": 0, "d": 0}
    chart = line_chart("Junk", {name: {1: 0, 2: end} for name, end in ends.items()})
    assert chart.number_ys == {"a": 31.2, "b": 41.2, "c": 160, "d": 170}
    assert [label for _, label in chart.y_labels] == ["0", "2", "4"]


def test_a_camera_sees_only_its_own_side_of_the_building():
    front, near_front, back = (set(pieces_seen(bearing, 45)) for bearing in (195, 200, 15))
    assert len(front & near_front) > len(front) / 2
    assert not {piece // 12 for piece in front} & {piece // 12 for piece in back}


def test_a_simulated_crowd_is_the_same_for_a_seed_and_overwrites_nothing(triselect):
    def simulate(folder):
        triselect("simulate", folder, "--photos=8", "--seed=3")
        return {each.name: each.read_bytes() for each in Path(folder).iterdir()}

    files = simulate("one")
    assert files == simulate("two")
    described = json.loads(files["truth.json"])["photos"].keys()
    assert described == files.keys() - {"task.json", "truth.json"}
    assert "not empty" in triselect("simulate", "one", exit_code=2).stderr


def test_a_sweep_scores_methods_and_an_outside_list(triselect):
    triselect("select", *CROWD, "--method=aspect", "--json", "theirs.json")
    sweeps = ("--sweep=budget=2,4", "--sweep=seed=0,1", "--picks=theirs.json", "--csv=out.csv")
    result = triselect(*SCORED, "--method=aspect", "--method=random", *sweeps, "--json", "-")

    with Path("out.csv").open() as file:
        rows = {(row["method"], row["budget"], row["seed"]): row for row in csv.DictReader(file)}
    assert [key for key in rows if key[1] == "4"] == [
        ("aspect", "4", ""),
        ("random", "4", "0"),
        ("random", "4", "1"),
        ("theirs.json", "4", ""),
    ]
    for figure in ("coverage", "precision", "cluster_recall", "f1", "junk", "repeats"):
        assert rows["aspect", "4", ""][figure] == rows["theirs.json", "4", ""][figure]
    assert float(rows["aspect", "4", ""]["cluster_recall"]) == pytest.approx(4 / 7, abs=1e-4)
    assert json.loads(result.stdout)["aspect"]["score"]["cluster_recall"] == 1
    assert "Coverage by budget" in Path("triselect-comparison.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sweep=budget=a"], "is not NAME=NUMBERS"),
        (["--sweep=budget=0"], "must be between"),
        (["--sweep=tau=0.1,7", "--method=paper"], "must be between"),
        (["--sweep=tau=0.1", "--method=random"], "only with --method paper"),
        (["--sweep=tua=0.1"], "'tua' is not one of"),
        (["--truth=task.json"], "must describe each photo"),
        (["--truth=other.json"], "says nothing of IMG_0001.jpg or 11 more"),
        (["--picks=list.txt"], "list.txt: the folder has no photo named 'b.jpg'"),
        (["--truth=misspelt.csv"], """'Falw' is not a field; did you mean "flaw"?"""),
        (["--truth=bare.csv"], "needs one of the columns view"),
        (["--truth=twice.csv"], "describes IMG_0001.jpg twice"),
        (["--csv=truth.json"], "will not be overwritten"),
        (["--method=nowhere:choose"], "cannot be loaded"),
        (["--method=mine.py:choose"], "without .py"),
        (["--sweep=budgets=2,4"], "did you mean budget?"),
        (["--method=nameless"], "is not one of triselect"),
    ],
)
def test_what_cannot_be_scored_is_named(triselect, arguments, message):
    Path("other.json").write_text(json.dumps({"photos": FACTS}))
    Path("misspelt.csv").write_text("file,view,Falw\nIMG_0001.jpg,1,blurred\n")
    Path("bare.csv").write_text("file,relevant\nIMG_0001.jpg,0\n")
    Path("twice.csv").write_text("file,view\nIMG_0001.jpg,1\nimg_0001,2\n")
    Path("list.txt").write_text("\ufeffIMG_0001.jpg\r\n\r\nb.jpg\r\n")
    assert message in triselect(*SCORED, *arguments, exit_code=2).stderr


def test_the_paper_takes_its_budget_in_all_or_from_each_cluster(triselect):
    def clusters_picked(*options):
        arguments = ("select", *CROWD, "--method=paper", "--budget=1", *options, "--json")
        photos = json.loads(triselect(*arguments).stdout)["photos"]
        picked = [each["cluster"] for each in photos if each["outcome"] == "selected"]
        return sorted(picked), sorted({each["cluster"] for each in photos} - {None})

    assert len(clusters_picked()[0]) == 1
    picked, clusters = clusters_picked("--option=per_cluster=1")
    assert picked == clusters
    assert len(clusters) > 1


def test_a_function_in_the_current_folder_runs_but_never_from_a_task_file(triselect):
    Path("my_own_methods.py").write_text(
        "def last(pool): return sorted(each.id for each in pool.photos)[::-1]\n"
        "def wrong(pool): return pool.photos\n"
    )
    Path("sly.json").write_text('{"method": "my_own_methods:last"}')
    assert "is not one of" in triselect("select", "photos", "--task=sly.json", exit_code=2).stderr
    assert "my_own_methods" not in sys.modules
    result = triselect("select", "photos", "--method=my_own_methods:last", "--budget=2", "--json")
    assert json.loads(result.stdout)["selected"] == ["IMG_0012.jpg", "IMG_0011.jpg"]
    refused = triselect("select", "photos", "--method=my_own_methods:wrong", exit_code=2)
    assert "not the id of a photo" in refused.stderr


def test_the_example_runs_from_a_package_of_its_own(triselect, tmp_path):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target=site", *offline]
    subprocess.run([*install, EXAMPLE], check=True)
    command = Path(sys.executable).with_name("triselect")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    arguments = [*SCORED, "--method=spread", "--sweep=each=1,2", "--csv=-"]
    table = subprocess.check_output([command, *arguments], env=environment, text=True)
    fewer, more = csv.DictReader(table.splitlines())
    assert (fewer["method"], fewer["junk"]) == ("spread", "0")
    assert 0 < int(fewer["picks"]) < int(more["picks"])
    assert "largest photos of each viewpoint" in Path("triselect-comparison.html").read_text()


def test_figures_draws_each_kind_and_boxes_the_picks(triselect):
    triselect("figures", *CROWD, "--method=aspect", "--budget=3", "--out=figures")
    for name in ("clusters", "silhouette"):
        assert ElementTree.parse(f"figures/{name}.svg").find(".//{*}circle") is not None
    labels = ElementTree.parse("figures/reduction.svg").findall(".//{*}text")
    assert [each.text for each in labels[::2]] == ["12 (100%)", "11 (92%)", "11 (92%)", "3 (25%)"]
    corners = np.asarray(Image.open("figures/picks.png"))[::132, ::132]
    assert (corners == (255, 0, 0)).all(2).sum() == 3


def test_figures_leaves_none_from_an_earlier_run(triselect):
    Path("bare").mkdir()
    Image.open("photos/IMG_0001.jpg").save("bare/untagged.png")
    for folder in ("photos", "bare"):
        triselect("figures", folder, "--method=random", "--out=figures")
    assert sorted(each.name for each in Path("figures").iterdir()) == ["picks.png", "reduction.svg"]
