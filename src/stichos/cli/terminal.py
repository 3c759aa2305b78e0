"""What the terminal shows: progress with the time remaining, then the results. Users' text is never markup."""

import math
import shlex
import shutil
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import mslex
import regex
from rich import box
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from stichos.progress import Progress
from stichos.tracking.settings import Tracking, server_uri, without_password

if TYPE_CHECKING:
    import pandas as pd

    from stichos.report.results import Results

_SECONDS_BETWEEN_LINES = 15
_MOST_ROWS = 25


def console(stderr: bool = False) -> Console:
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=160 if piped else None)


def say(text: str) -> None:
    console().print(_printable(text), soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column, heading in enumerate(headings):
        numeric = any(isinstance(row[column], int | float) and not isinstance(row[column], bool) for row in rows)
        table.add_column(Text(_printable(heading)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    console().print(table)


class TerminalProgress(Progress):
    """One line that updates itself on a terminal, and plain lines in a log."""

    def __init__(self) -> None:
        self.console, self.spinner = console(stderr=True), Spinner("dots")
        self.live = Live(self.spinner, console=self.console, transient=True, refresh_per_second=4)
        self.name, self.steps, self.done = "", 0, 0
        self.started = self.printed = 0.0

    def __enter__(self) -> Self:
        if self.console.is_terminal:
            self.live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.live.stop()

    def stage(self, name: str, steps: int | None = None) -> None:
        self.name, self.steps, self.done, self.started = name, steps or 0, 0, time.monotonic()
        self._show(f"{name}...", at_once=True)

    def advance(self) -> None:
        self.done += 1
        minutes, seconds = divmod(round((time.monotonic() - self.started) * (self.steps / self.done - 1)), 60)
        self._show(f"{self.name}: {self.done} of {self.steps}, about {minutes}:{seconds:02} remaining", at_once=False)

    def note(self, message: str) -> None:
        self.console.print(_printable(message), soft_wrap=True)

    def _show(self, line: str, at_once: bool) -> None:
        if self.console.is_terminal:
            self.spinner.update(text=Text(line))
        elif at_once or time.monotonic() - self.printed > _SECONDS_BETWEEN_LINES:
            self.printed = time.monotonic()
            self.note(line)


def show(results: Results, out: Path, tracking: Tracking) -> None:
    say(f"\n{results.title}")
    tables = results.tables
    for sentence in results.answer:
        say(sentence)
    if "texts" in tables:
        _show_nearest(tables["texts"])
    if "attribution" in tables:
        _show_attribution(tables["attribution"], results.summary["protocol"] == "paper")
    if results.summary.get("hands", 1) > 1:
        _show_sections(tables["sections"])
    if "settings" in tables:
        _show_frame(tables["settings"].drop(columns=["run_id", "error"], errors="ignore"))
    for corpus in results.context.get("corpora", []):
        rows, jobs = corpus["rows"][corpus["rows"].role == "questioned"], corpus["jobs"]
        verdicts = rows[["document", *(f"verdict: {job.setting}" for job in jobs)]].fillna("")
        _show_frame(verdicts.set_axis([corpus["name"], *(job.heading for job in jobs)], axis=1))
    for finding in results.context.get("findings", []):
        say(finding)
    say(f"\nReport:  {out / 'report.html'}")
    if results.summary.get("model_uri"):
        say(f"Model:   {results.summary['model_uri']}")
    if results.summary["run_id"]:
        say(f"Compare runs in the MLflow UI:  {ui_hint(tracking)}")


def ui_hint(tracking: Tracking) -> str:
    if uri := server_uri():
        return without_password(uri)
    command = "stichos" if shutil.which("stichos") else str(Path(sys.executable).with_name("stichos"))
    given = {key: getattr(tracking, key) for key in ("dir", "experiment")}
    store = [f"tracking.{key}={value}" for key, value in given.items() if value != getattr(Tracking(), key)]
    return (mslex if sys.platform == "win32" else shlex).join([command, "ui", *store])


def _show_attribution(table: pd.DataFrame, with_clusters: bool) -> None:
    from stichos.report.page import ratio_in_words

    asked = table[table.role == "questioned"]
    columns = {"Document": asked.document, "Words": asked.words, "Verdict": asked.verdict}
    columns |= {"Evidence": asked.log10_lr.map(ratio_in_words), "Nearest rival": asked.nearest_rival}
    if scored := asked.score.notna().any():
        intervals = ["" if math.isnan(r.score) else f"{r.score_low:.0f}-{r.score_high:.0f}" for r in asked.itertuples()]
        columns |= {"Score": asked.score, "95% interval": intervals} | (
            {"Cluster": asked.cluster} if with_clusters else {}
        )
    print_table(list(columns), zip(*columns.values(), strict=True))
    say("Evidence is a likelihood ratio: how many times likelier the text's style is from the author, or from another.")
    if scored:
        say("A score is the percentage of a text's segments classed as not the author's. No verdict rests on it.")
    for reason, titles in asked[asked.verdict == "undecided"].groupby("reason", sort=False).document:
        say(f"Undecided ({'; '.join(titles)}): {reason}")
    say("")


def _show_nearest(table: pd.DataFrame) -> None:
    rows = [(row.title, row.nearest, f"{row.distance:#.4g}") for row in table.head(_MOST_ROWS).itertuples()]
    print_table(["Text", "Nearest", "Distance"], rows)
    if len(table) > _MOST_ROWS:
        say(f"These are the first {_MOST_ROWS}. The report has all.")


def _show_sections(table: pd.DataFrame) -> None:
    rows = [
        (row.passage, row.words, row.hand, f"{min(row.support, 0.99):.0%}" if row.Index else "", row.could_start_at)
        for row in table.head(_MOST_ROWS).itertuples()
    ]
    print_table(["Section", "Words", "Hand", "Support", "Could start at"], rows)
    if len(table) > _MOST_ROWS:
        say(f"These are the first {_MOST_ROWS} sections. The report has more.")


def _show_frame(table: pd.DataFrame) -> None:
    print_table([str(heading) for heading in table.columns], table.astype(object).to_numpy().tolist())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.3f}" if 0 < value < 1 else f"{value:.1f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else _printable("" if value is None else str(value))


def _printable(text: str) -> str:
    """Without the control characters by which a title could command the terminal."""
    return regex.sub(r"[^\P{Cc}\n]", " ", text)
