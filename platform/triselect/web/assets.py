"""Where the scripts and styles are served."""

import hashlib
from pathlib import Path


def static_url(folder: Path) -> str:
    """A prefix that changes with any file in `folder`.

    Browsers and the volunteer's offline copy keep files by their address. With one address for
    every version, a page would run a mix of old and new scripts after an upgrade.
    """
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return f"/static/{digest.hexdigest()[:6]}/"
