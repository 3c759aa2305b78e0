"""The typed schema of each kind of job. Hydra composes the values from conf/."""

from typing import Any, Self

from pydantic import Field, ValidationError

from stichos.corpus.settings import LabelledCorpus, LibrarySettings, PanCorpus, StudyCorpus, TextsCorpus
from stichos.errors import StichosError
from stichos.explore.settings import Exploring
from stichos.parallel import Compute
from stichos.partition.settings import MOST_HANDS, Grid
from stichos.settings import LayerName, Settings, explain_invalid
from stichos.text.language import Language
from stichos.tracking.settings import Tracking
from stichos.validation.settings import Design

IN_MEMORY = "(texts in memory)"  # stands for a path in the config of a run made through the Python API
MAX_SEEDS = 1000
IN_A_STORE = ("models:", "runs:")
LIBRARY, MODEL = "the library", "the model"  # their titles among a run's fingerprints


class ReportSettings(Settings):
    texts: bool = True
    edition: str | None = None


class JobConfig(Settings):
    out: str | None
    overwrite: bool
    report: ReportSettings = ReportSettings()
    tracking: Tracking
    compute: Compute

    def result_settings(self) -> dict[str, Any]:
        """The settings that say what is computed, not where it runs or is stored."""
        return self.model_dump(mode="json", exclude=set(JobConfig.model_fields))


class TrainConfig(JobConfig, Design):
    corpus: StudyCorpus
    library: LibrarySettings
    language: Language
    seeds: int | None = Field(ge=1, le=MAX_SEEDS)  # type: ignore[assignment]

    def with_seeds_for(self, candidates: int) -> Self:
        """Time and memory grow with candidates x seeds. Ten still hold out each rival whole, and book by book."""
        return self.model_copy(update={"seeds": self.seeds or (20 if candidates <= 20 else 10)})

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})


class EvaluateConfig(JobConfig):
    model_uri: str
    texts: str


class PanConfig(JobConfig):
    corpus: PanCorpus
    language: Language
    seed: int = Field(ge=0)


class OneTextConfig(JobConfig):
    corpus: LabelledCorpus
    library: LibrarySettings
    language: Language


class PartitionConfig(OneTextConfig):
    grid: Grid
    seed: int = Field(ge=0)


class DivideConfig(OneTextConfig):
    hands: int | None = Field(ge=1, le=MOST_HANDS)
    layer: LayerName | None


class ExploreConfig(JobConfig, Exploring):
    corpus: TextsCorpus
    language: Language


SCHEMAS: dict[str, type[JobConfig]] = {
    "train": TrainConfig,
    "evaluate": EvaluateConfig,
    "pan": PanConfig,
    "partition": PartitionConfig,
    "divide": DivideConfig,
    "explore": ExploreConfig,
}


def checked[Config: JobConfig](schema: type[Config], values: dict[str, Any]) -> Config:
    """A primary config serves several kinds of job, so the keys that belong to another kind are left out."""
    others = {key for other in SCHEMAS.values() for key in other.model_fields} - set(schema.model_fields)
    try:
        return schema.model_validate({key: value for key, value in values.items() if key not in others})
    except ValidationError as error:
        raise StichosError(*explain_invalid(error, values)) from error


def input_paths(config: dict[str, Any]) -> list[str]:
    """The values of a stored config that may name a file or folder."""
    groups = {"corpus": ("path", "text", "labels", "train", "test", "frequencies"), "library": ("path",)}
    groups |= {"embedding": ("path", "model")}
    found = [(config.get(group) or {}).get(key) for group, keys in groups.items() for key in keys]
    found += [config.get(key) for key in ("texts", "model_uri", "stop_list")]
    found += [entry["path"] for entry in (config.get("corpus") or {}).get("documents") or []]
    return [path for path in found if path and isinstance(path, str)]


def job_kind(command: str, values: dict[str, Any]) -> str:
    corpus = (values.get("corpus") or {}).get("kind")
    if command == "explore" or (command, corpus) == ("divide", "labelled"):
        return command
    kind = {None: "evaluate", "pan": "pan", "labelled": "partition"}.get(corpus, "train")
    commands = {"train": ["train", "sweep"], "partition": ["sweep"]}.get(kind, ["evaluate"])
    if command not in commands:
        raise StichosError(
            f"This corpus is for `stichos {commands[0]}` ({commands[0]}.py), not for `stichos {command}`."
        )
    return kind
