"""Search is blind to case and accents, on every database."""

import random

import pytest

from tasks_app.models import Campaign, Task
from tasks_app.search import containing
from tests.support.web import make_task


@pytest.mark.parametrize(
    ("title", "typed"),
    [
        ("Église Saint-Paul", "église"),
        ("Église Saint-Paul", "EGLISE saint-"),
        ("E\u0301glise", "église"),
        ("Église", "e\u0301gl"),
        ("Церковь", "церковь"),
        ("ΝΑΌΣ", "ναος"),
        ("Łódź", "łodz"),
        ("İstanbul", "istanbul"),
        ("西安钟楼", "钟楼"),
        ("경복궁", "복궁"),
    ],
)
def test_the_home_page_finds_a_title_however_it_is_typed(api, owner, title, typed):
    for each in (title, "Another"):
        make_task(owner, title=each)
        Campaign.objects.create(owner=owner, title=each)
    page = api.get("/", {"q": typed}).text
    assert (page.count(f"<h3>{title}"), page.count("Another")) == (2, 0)


def test_any_text_finds_itself_and_is_never_a_pattern(owner):
    noise = random.Random(0)
    make_task(owner, title="Plain")
    for length in [*range(1, 30), 200]:
        title = (
            "".join(noise.choices("\\^$.|?*+()[]{}-#&~%_:=<>' éßǅ钟😀", k=length)).strip() or "."
        )
        task = Campaign.objects.create(owner=owner, title=title)
        assert Campaign.objects.filter(containing("title", title), pk=task.pk).exists(), title
        assert not Task.objects.filter(containing("title", f"{title}.")).exists(), title
