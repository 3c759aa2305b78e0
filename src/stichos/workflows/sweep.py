"""Gather the jobs of a sweep into one comparison and one parent run.

Jobs may run in other processes or on other machines, so each leaves a record in the sweep's folder in the cache.
"""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from stichos import cache
from stichos.errors import StichosError, some_of
from stichos.progress import Progress
from stichos.storage import Json, read_json, write_json
from stichos.tracking.settings import Tracking
from stichos.workflows.job import Job
from stichos.workflows.output import OccupiedError, Output

if TYPE_CHECKING:
    import pandas as pd

    from stichos.report.results import Results

_HEADLINES = ["heldout_accuracy", "validation_accuracy", "controls_decided", "controls_wrong"]
_HEADLINES += ["hands", "sections", "p_value", "accuracy", "p_cyclic", "p_direct", "passed"]
_HEADLINES += ["auc", "c_at_1", "model_uri"]
_BETWEEN_SETTINGS = regex.compile(r" (?=[+~]*[\w./]+=)")
_CORPUS = regex.compile(r"(?:corpus|corpus\.(?:path|text|frequencies)|texts)=")


def run_recorded(folder: Path, number: int, record: Json, job: Callable[[], Results]) -> Json:
    """Run a job so that its failure stops no other. Its saved seeds are kept until the whole sweep has succeeded."""
    path = folder / f"job-{number}.json"
    write_json(path, record | {"number": number, "error": "It was stopped before it finished."})
    try:
        with cache.deferring_discards() as entries:
            results = job()
        record["cache_entries"] = list(map(str, entries))
        table = results.tables.get("attribution")
        record |= {"summary": results.summary, "attribution": None if table is None else table.to_dict("list")}
        record["told"] = {"answer": results.answer, "account": results.account, "credits": list(results.credits)}
        record["told"]["editions"] = results.tables["editions"].to_dict("records")
        stored = read_json(Path(record["root"], str(number), "config.json").expanduser())
        record["corpus"] = stored["config"].get("corpus", {}).get("name")
    except Exception as error:
        record["occupied"] = isinstance(error, OccupiedError)
        record["error"] = str(error) if isinstance(error, StichosError) else f"{type(error).__name__}: {error}"
    write_json(path, record := record | {"number": number})
    return record


def gather(folder: Path, key: str, progress: Progress) -> tuple[Results, Path]:
    import pandas as pd

    from stichos.report.comparison import SweptJob, comparison_results
    from stichos.tracking import runs, store
    from stichos.tracking.names import distinct_name
    from stichos.verification.agreement import compare_settings, count_agreement

    records = sorted(map(read_json, folder.glob("job-*.json")), key=lambda record: record["number"])
    # An earlier comparison stays if its jobs' results stay, or if there is nothing to put in its place.
    if any(record.get("occupied") for record in records) or all("error" in record for record in records):
        raise StichosError(*dict.fromkeys(record["error"] for record in records if "error" in record))
    output = Output(Path(records[0]["root"]), "sweep", key, records[0]["overwrite"])
    output.prepare()
    names, corpora = _setting_names(records), _corpora(records)
    jobs: list[Json] = [
        {"job": record["number"], "setting": name, "status": "failed" if "error" in record else "finished"}
        | {column: record.get("summary", {}).get(column) for column in (*_HEADLINES, "run_id")}
        | {"error": record.get("error")}
        for name, record in zip(names, records, strict=True)
    ]
    tables: dict[str, dict[str, pd.DataFrame]] = {}
    for name, corpus, record in zip(names, corpora, records, strict=True):
        if record.get("attribution"):
            tables.setdefault(corpus, {})[name] = pd.DataFrame(record["attribution"])
    verifiers = {name: record.get("summary", {}).get("verifier") for name, record in zip(names, records, strict=True)}
    comparisons = {corpus: compare_settings(own, verifiers) for corpus, own in tables.items()}
    summary: Json = {"jobs": len(jobs), "failed": sum("error" in record for record in records)}
    if comparisons:
        summary |= count_agreement(comparisons.values())
        summary["verifiers"] = sum(len({verifiers[name] for name in own}) for own in tables.values())
    swept = [
        SweptJob(record["number"], name, _without_corpus(name) or "Verdict", corpus, **record.get("told", {}))
        for record, name, corpus in zip(records, names, corpora, strict=True)
    ]
    results = comparison_results(swept, pd.DataFrame(jobs).dropna(axis=1, how="all"), comparisons, summary)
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
            tracking = Tracking(**records[jobs.index(logged[0])]["tracking"])
            opened, keys = store.open_store(tracking), regex.findall(r"(\w+)=", " ".join(names))
            name = f"{some_of(list(dict.fromkeys(corpora)), 2)} sweep over {', '.join(dict.fromkeys(keys))}"
            name, tags = distinct_name(opened, name, {})
            parent = stack.enter_context(runs.start_run(opened, name, "sweep", tags))
            parent.log_config(stored)
            for job in logged:
                parent.adopt(job["run_id"], _run_name(job["job"], job["setting"]))
        Job(stored, output, parent, progress).deliver(results, {key: n for key, n in summary.items() if n is not None})
    if not results.summary["failed"]:
        cache.discard(Path(entry) for record in records for entry in record["cache_entries"])
    return results, output.folder


def _corpora(records: list[Json]) -> list[str]:
    """The name of each job's corpus. Where two corpora have one name, each is called by its path."""
    places = [tuple(o.replace("'", "") for o in record["overrides"] if _CORPUS.match(o)) for record in records]
    names = {place: place[-1].partition("=")[2] if place else "texts" for place in places}
    given = {place: record["corpus"] for place, record in zip(places, records, strict=True) if record.get("corpus")}
    if len(set((names | given).values())) == len(names):
        names |= given
    elif len(set(names.values())) < len(names):
        names = {place: " ".join(place) for place in places}
    return [names[place] for place in places]


def _without_corpus(setting: str) -> str:
    return " ".join(part for part in _BETWEEN_SETTINGS.split(setting) if not _CORPUS.match(part))


def _run_name(number: int, setting: str) -> str:
    """The UI shows only a name's start, so the values come first."""
    values = (Path(part.partition("=")[2]).name for part in _BETWEEN_SETTINGS.split(setting))
    return f"{number}: {' '.join(values)} ({setting})"


def _setting_names(records: list[Json]) -> list[str]:
    """Each job by the overrides that are not common to all."""
    common = set.intersection(*(set(record["overrides"]) for record in records))
    names = [" ".join(o.replace("'", "") for o in record["overrides"] if o not in common) for record in records]
    return [name if name and names.count(name) == 1 else f"{name} job {n}".strip() for n, name in enumerate(names)]
