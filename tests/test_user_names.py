import re
from collections import Counter
from pathlib import Path


def test_no_two_tests_make_the_same_account():
    """They share a server, so a clash would fail only when both land on one core."""
    sources = "".join(path.read_text() for path in Path(__file__).parent.rglob("test_*.py"))
    uses = Counter(re.findall(r"""new_user\(["']([\w-]+)""", sources))
    assert uses and [name for name, count in uses.items() if count > 1] == []
