"""Gather the jobs of a sweep into one comparison and one parent run.

Jobs may run in other processes or on other machines, so each leaves a record in the sweep's folder in the cache.
"""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from stichos import cache
from stichos.errors import StichosError
from stichos.progress import Progress
from stichos.storage import Json, read_json, write_json
from stichos.tracking.settings import Tracking
from stichos.workflows.job import Job
from stichos.workflows.output import OccupiedError, Output

if TYPE_CHECKING:
    from stichos.report.results import Results

_HEADLINES = ["heldout_accuracy", "validation_accuracy", "controls_decided", "controls_wrong"]
_HEADLINES += ["hands", "sections", "p_value", "accuracy", "p_cyclic", "p_direct", "passed"]
_HEADLINES += ["auc", "c_at_1", "model_uri"]


def run_recorded(folder: Path, number: int, record: Json, job: Callable[[], "Results"]) -> Json:
    """Run a job so that its failure stops no other. Its saved seeds are kept until the whole sweep has succeeded."""
    path = folder / f"job-{number}.json"
    write_json(path, record | {"number": number, "error": "It was stopped before it finished."})
    try:
        with cache.deferring_discards() as entries:
            results = job()
        record["cache_entries"] = list(map(str, entries))
        table = results.tables.get("attribution")
        record |= {"summary": results.summary, "attribution": None if table is None else table.to_dict("list")}
    except Exception as error:
        record["occupied"] = isinstance(error, OccupiedError)
        record["error"] = str(error) if isinstance(error, StichosError) else f"{type(error).__name__}: {error}"
    write_json(path, record := record | {"number": number})
    return record


def gather(folder: Path, key: str, progress: Progress) -> tuple["Results", Path]:
    import pandas as pd

    from stichos.report.comparison import comparison_results
    from stichos.verification.agreement import compare_settings

    records = sorted(map(read_json, folder.glob("job-*.json")), key=lambda record: record["number"])
    # An earlier comparison stays if its jobs' results stay, or if there is nothing to put in its place.
    if any(record.get("occupied") for record in records) or all("error" in record for record in records):
        raise StichosError(*dict.fromkeys(record["error"] for record in records if "error" in record))
    output = Output(Path(records[0]["root"]), "sweep", key, records[0]["overwrite"])
    output.prepare()
    names = _setting_names(records)
    jobs: list[Json] = [
        {"job": record["number"], "setting": name, "status": "failed" if "error" in record else "finished"}
        | {column: record.get("summary", {}).get(column) for column in (*_HEADLINES, "run_id")}
        | {"error": record.get("error")}
        for name, record in zip(names, records, strict=True)
    ]
    tables = {
        name: pd.DataFrame(r["attribution"]) for name, r in zip(names, records, strict=True) if r.get("attribution")
    }
    verifiers = {name: record.get("summary", {}).get("verifier") for name, record in zip(names, records, strict=True)}
    comparison, agreement = compare_settings(tables, verifiers)
    summary = {"jobs": len(jobs), "failed": sum("error" in record for record in records)} | agreement
    results = comparison_results(pd.DataFrame(jobs).dropna(axis=1, how="all"), comparison, list(tables), summary)
    results.context["findings"] += [
        f"The setting {name} says nothing about embeddings: its model reads no word vectors."
        for name, record in zip(names, records, strict=True)
        if "embedding" in name and record.get("summary", {}).get("embedding", "") is None
    ]
    results.context["tracking"] = records[0]["tracking"]
    stored = {"kind": "sweep", "jobs": [{name: job[name] for name in ("setting", "run_id")} for job in jobs]}
    with ExitStack() as stack:
        parent = None
        if logged := [job for job in jobs if job["run_id"]]:
            from stichos.tracking import runs, store

            tracking = Tracking(**records[jobs.index(logged[0])]["tracking"])
            swept = dict.fromkeys(part.partition("=")[0] for name in names for part in name.split())
            parent = stack.enter_context(
                runs.start_run(store.open_store(tracking), f"sweep over {', '.join(swept)}", "sweep")
            )
            parent.log_config(stored)
            for job in logged:
                parent.adopt(job["run_id"], job["setting"])
        Job(stored, output, parent, progress).deliver(results, {key: n for key, n in summary.items() if n is not None})
    if not results.summary["failed"]:
        cache.discard(Path(entry) for record in records for entry in record["cache_entries"])
    return results, output.folder


def _setting_names(records: list[Json]) -> list[str]:
    """Each job by the overrides that are not common to all."""
    common = set.intersection(*(set(record["overrides"]) for record in records))
    names = [" ".join(o.replace("'", "") for o in record["overrides"] if o not in common) for record in records]
    return [name if name and names.count(name) == 1 else f"{name} job {n}".strip() for n, name in enumerate(names)]
