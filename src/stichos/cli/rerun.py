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
from stichos.workflows.config import IN_A_STORE, IN_MEMORY, LIBRARY, MODEL, input_paths
from stichos.workflows.output import new_name


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("stichos rerun", description="Repeat a run from its stored config.")
    parser.add_argument("run", help="a run's id, or the folder of its results; a sweep runs each of its jobs")
    parser.add_argument("--dir", help=f"the store; tracking.dir=DIR works too ({Tracking().dir})")
    parser.add_argument("--out", help="where the results go; out=DIR works too (a new folder under outputs/)")
    aliases = {"tracking.dir": "--dir", "out": "--out"}
    options = parser.parse_args(
        [aliases.get(key, key) + "".join(rest) for key, *rest in (a.partition("=") for a in arguments)]
    )

    tracking = Tracking(dir=str(Path(options.dir or Tracking().dir).expanduser().resolve()))
    out = Path(options.out or Path("outputs", new_name("rerun"))).expanduser().resolve()
    folder = Path(options.run).expanduser()
    is_folder = folder.exists() or not options.run.isalnum()
    for name, stored in (_from_folder(folder) if is_folder else _from_store(options.run, tracking)).items():
        store = _store_of_its_model(stored, folder) if is_folder and not options.dir else None
        _rerun(stored, store or tracking.dir, out / name)


def _store_of_its_model(stored: Json, results: Path) -> str | None:
    """In another store, the same name and version may be another model. A copied project has its own."""
    config = stored["config"]
    if not config.get("model_uri", "").startswith(IN_A_STORE):
        return None
    projects = [Path.cwd()] * results.resolve().is_relative_to(Path.cwd()) + [Path(stored["folder"])]
    stores = (Tracking(dir=str(project / Path(config["tracking"]["dir"]).expanduser())) for project in projects)
    return next((one.dir for one in stores if one.has_runs), None)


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
    if IN_MEMORY in (paths := input_paths(config)):
        raise StichosError("That run was made in Python on texts in memory, which are not stored. Run its code again.")
    config |= {"out": str(out), "overwrite": False, "tracking": config["tracking"] | {"dir": store, "alias": None}}
    if stored["kind"] in ("train", "partition"):
        config.setdefault("library", {"name": "built_in"})  # format 1 had none
    if (name := config.get("language", {}).get("name")) in built_in_languages():
        config["language"] = built_in_language(name).model_dump() | config["language"]  # with the rules added since
    # Relative paths are read from here if they are here, as in a moved project, or else from where the run was made.
    there = Path(stored["folder"])
    is_there = any((there / path).exists() and not _is_here(path) for path in paths) and there != Path.cwd()
    if is_there:
        say(f"Reading from {there}, where that run was made.")
    with chdir(there if is_there else Path.cwd()):
        run_job(stored["kind"], config)
    now = read_json(out / "config.json")
    fingerprints = now["fingerprints"]
    if stored["format_version"] == 1:  # which had only the digest of the words
        fingerprints = {
            key: value.partition("-")[0] for key, value in fingerprints.items() if key not in (LIBRARY, MODEL)
        }
    changed = _differences(stored["fingerprints"], fingerprints)
    say(
        f"\nThese have changed since that run: {some_of(changed)}."
        if changed
        else "\nThe texts are unchanged since that run."
    )
    if updated := _differences(stored["versions"], now["versions"]):
        say(f"This software has another version now: {some_of(updated)}.")


def _is_here(path: str) -> bool:
    """Every folder has a '.' and a '..', so these show nothing."""
    return Path(path).exists() and not set(Path(path).parts) <= {".."}


def _differences(before: Json, after: Json) -> list[str]:
    return [key for key in before | after if before.get(key) != after.get(key)]
