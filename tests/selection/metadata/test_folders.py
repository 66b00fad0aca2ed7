"""Folders as they come, through `load_folder` and `triselect inspect`."""

import hashlib
import json
import os
import time

import pytest
from click.testing import CliRunner

from harness.photo_files import photo_bytes
from selection import file_hashes
from selection.cache import FolderCache
from selection.folder import load_folder
from triselect.cli import main

PHOTOS = ["100/DJI_0001.JPG", "101/DJI_0001.JPG", "no extension", "塔/صورة.jpeg"]
LITTER = ["100/._DJI_0001.JPG", ".thumbnails/a.jpg", "__MACOSX/a.jpg", "100/DJI_0002.THM"]


@pytest.fixture
def card(tmp_path):
    for seed, name in enumerate(PHOTOS + LITTER):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(photo_bytes(seed, (32, 24), taken_at="2026-07-01T12:00"))
    for name in ("Thumbs.db", "notes.txt", "clip.MOV"):
        (tmp_path / name).write_text("no picture here")
    (tmp_path / "100/loop").symlink_to(tmp_path)
    return tmp_path


def test_photos_are_found_and_litter_is_passed_over(card):
    photos = load_folder(card)
    assert [photo.id for photo in photos if not photo.record.error] == PHOTOS
    assert [photo.id for photo in photos if photo.record.error] == ["clip.MOV"]
    with photos[0].open() as file:
        assert hashlib.sha256(file.read()).hexdigest() == photos[0].sha256


def test_a_folder_that_is_not_there_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        load_folder(tmp_path / "typo")


def test_what_cannot_be_read_is_listed(card, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("101"):  # No file mode would stop root.
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    (card / "moved.jpg").symlink_to(card / "nowhere")
    os.mkfifo(card / "pipe.jpg")
    monkeypatch.setattr(os, "scandir", scandir)
    errors = {photo.id: photo.record.error or "" for photo in load_folder(card)}
    unopened = [name for name, error in errors.items() if "cannot be opened" in error]
    assert unopened == ["101", "moved.jpg", "pipe.jpg"]


def test_only_new_and_changed_files_are_hashed_again(card, tmp_path_factory, monkeypatch):
    cache, hashed, hash_file = FolderCache(tmp_path_factory.mktemp("c")), [], file_hashes.hash_file
    monkeypatch.setattr(
        file_hashes, "hash_file", lambda path: hashed.append(path.name) or hash_file(path)
    )

    def hashes(cache):
        hashed.clear()
        return [photo.sha256 for photo in load_folder(card, cache=cache)]

    monkeypatch.setattr(time, "time", lambda: 4e9)  # Long after the files were written.
    assert hashes(cache) == hashes(cache)
    assert hashed == []
    (card / "no extension").write_bytes(photo_bytes(9, (32, 24)))
    assert hashes(None) == hashes(cache)
    assert hashed == ["no extension"]
    cache.put("file-hashes", b"\xff damaged")
    assert hashes(None) == hashes(cache)


def test_inspect_as_json(card):
    arguments = ["inspect", "--json", "--timezone", "Asia/Tokyo", str(card / "100"), "gone.jpg"]
    first, second = json.loads(CliRunner().invoke(main, arguments).stdout)
    assert (first["taken_at"], first["sources"]) == (
        "2026-07-01T12:00:00+09:00",
        {"taken_at": "assumed"},
    )
    assert "cannot be opened" in second["error"]


def test_inspect_as_a_table(card):
    (card / "\x1b[2J.jpg").touch()
    result = CliRunner().invoke(main, ["inspect", str(card)], color=True)
    assert result.exit_code == 0
    assert "2026-07-01 12:00 UTC*" in result.stdout
    assert "clip.MOV: This is a video" in result.stdout
    assert "\x1b[2J" not in result.stdout


def test_inspect_fails_when_nothing_is_readable(card):
    assert CliRunner().invoke(main, ["inspect", str(card / "notes.txt")]).exit_code == 1
