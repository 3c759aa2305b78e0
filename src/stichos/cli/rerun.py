"""`stichos rerun`: repeat a run from its stored config."""

import argparse
from contextlib import chdir
from pathlib import Path

from stichos.cli.jobs import run_job
from stichos.cli.terminal import say
from stichos.errors import StichosError, some_of
from stichos.storage import Json, read_json
from stichos.text.language import built_in_language, built_in_languages
from stichos.tracking.settings import Tracking
from stichos.workflows.config import IN_MEMORY, LIBRARY, input_paths
from stichos.workflows.output import new_name


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("stichos rerun", description="Repeat a run from its stored config.")
    parser.add_argument("run", help="a run's id, or the folder of its results; a sweep runs each of its jobs")
    parser.add_argument("--dir", default=Tracking().dir, help="the store; tracking.dir=DIR works too (%(default)s)")
    parser.add_argument("--out", help="where the results go; out=DIR works too (a new folder under outputs/)")
    aliases = {"tracking.dir": "--dir", "out": "--out"}
    options = parser.parse_args(
        [aliases.get(key, key) + "".join(rest) for key, *rest in (a.partition("=") for a in arguments)]
    )

    tracking = Tracking(dir=str(Path(options.dir).expanduser().resolve()))
    out = Path(options.out or Path("outputs", new_name("rerun"))).expanduser().resolve()
    folder = Path(options.run).expanduser()
    jobs = _from_folder(folder) if folder.exists() or not options.run.isalnum() else _from_store(options.run, tracking)
    for name, stored in jobs.items():
        _rerun(stored, tracking.dir, out / name)


def _from_store(run_id: str, tracking: Tracking) -> dict[str, Json]:
    """The stored config of a run, or of each job of a sweep, by the name of its folder."""
    from stichos.tracking.runs import stored_config
    from stichos.tracking.store import open_existing_store

    store = open_existing_store(tracking)
    if (stored := stored_config(store, run_id))["kind"] != "sweep":
        return {"": stored}
    return {str(n): stored_config(store, job["run_id"]) for n, job in enumerate(stored["jobs"]) if job["run_id"]}


def _from_folder(folder: Path) -> dict[str, Json]:
    folder = folder.parent if folder.is_file() else folder
    try:
        if (stored := read_json(folder / "config.json"))["kind"] != "sweep":
            return {"": stored}
        paths = {str(number): folder / str(number) / "config.json" for number in range(len(stored["jobs"]))}
        return {name: read_json(path) for name, path in paths.items() if path.exists()}
    except (OSError, ValueError, KeyError) as error:
        raise StichosError(f"{folder} has no config.json of a run. Name the folder of a report.html.") from error


def _rerun(stored: Json, store: str, out: Path) -> None:
    config = stored["config"]
    paths = input_paths(config)
    if IN_MEMORY in paths:
        raise StichosError("That run was made in Python on texts in memory, which are not stored. Run its code again.")
    config |= {"out": str(out), "overwrite": False, "tracking": config["tracking"] | {"dir": store, "alias": None}}
    if stored["kind"] in ("train", "partition"):
        config.setdefault("library", {"name": "built_in"})  # format 1 had none
    if (name := config.get("language", {}).get("name")) in built_in_languages():
        config["language"] = built_in_language(name).model_dump() | config["language"]  # with the rules added since
    # Relative paths are read from here if they are here, as in a moved project, or else from where the run was made.
    here = (paths and all(Path(path).exists() for path in paths)) or not Path(stored["folder"]).is_dir()
    with chdir(Path.cwd() if here else stored["folder"]):
        run_job(stored["kind"], config)
    now = read_json(out / "config.json")
    fingerprints = now["fingerprints"]
    if stored["format_version"] == 1:  # which had only the digest of the words
        fingerprints = {title: value.partition("-")[0] for title, value in fingerprints.items() if title != LIBRARY}
    changed = _differences(stored["fingerprints"], fingerprints)
    say(
        f"\nThese texts have changed since that run: {some_of(changed)}."
        if changed
        else "\nThe texts are unchanged since that run."
    )
    if updated := _differences(stored["versions"], now["versions"]):
        say(f"This software has another version now: {some_of(updated)}.")


def _differences(before: Json, after: Json) -> list[str]:
    return [key for key in before | after if before.get(key) != after.get(key)]
