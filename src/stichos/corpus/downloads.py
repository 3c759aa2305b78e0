"""The files of the built-in studies: pinned on GitHub, or shipped in the py-sblgnt package."""

import json
import logging
import os
from importlib import resources
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from stichos.cache import cache_folder
from stichos.errors import StichosError
from stichos.storage import file_digest

RAW_GITHUB = "https://raw.githubusercontent.com"
_RETRIES = 2  # after one second, then after two


class DownloadError(StichosError):
    """Further downloads would fail too, each after its retries."""


def locate(source: str) -> Path:
    """The local file for `github:OWNER/REPO/PATH`, `sblgnt:FILE` or an ordinary path."""
    scheme, _, name = source.partition(":")
    if scheme == "sblgnt":
        return Path(str(resources.files("pysblgnt") / "sblgnt" / name))
    if scheme != "github":
        return Path(source).expanduser()
    owner, repository, path = [*name.split("/", 2), "", ""][:3]
    pins = json.loads(Path(__file__).with_name("pins.json").read_bytes()).get(f"{owner}/{repository}", {})
    if path not in pins.get("sha256", {}):
        raise StichosError("it is not one of the pinned downloads. Download it yourself and give its path.")
    url = f"{RAW_GITHUB}/{owner}/{repository}/{pins['commit']}/{quote(path)}"
    return fetch(name, url, pins["sha256"][path])


def is_built_in(source: str) -> bool:
    return source.startswith(("github:", "sblgnt:"))


def fetch(name: str, url: str, sha256: str) -> Path:
    if mirror := os.environ.get("STICHOS_MIRROR"):
        path = Path(mirror).expanduser() / name
        if not path.is_file() or file_digest(path) != sha256:
            fault = "differs from the pinned file" if path.is_file() else "is missing"
            raise StichosError(f"{path} {fault}. Save {url} there, or unset STICHOS_MIRROR to download it.")
        return path

    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    path = cache_folder() / "downloads" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(cache_folder() / "downloads.lock"):
            one = pooch.Pooch(path.parent, "", {path.name: f"sha256:{sha256}"}, {path.name: url}, _RETRIES)
            return Path(one.fetch(path.name))
    except (OSError, ValueError) as error:
        fault = "did not match its SHA-256" if isinstance(error, ValueError) else "failed"
        raise DownloadError(
            f"the download of {url} {fault}. Connect to the internet and try again, or save the file as "
            f"FOLDER/{name} and set STICHOS_MIRROR=FOLDER."
        ) from error
