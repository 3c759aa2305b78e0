"""Where runs are logged."""

import os
from pathlib import Path

import regex
from pydantic import Field, field_validator

from stichos.settings import Settings


class Tracking(Settings):
    enabled: bool = True
    dir: str = "mlruns"
    experiment: str = Field(default="stichos", min_length=1, max_length=200)
    send_texts: bool = False
    register_model: bool = True
    alias: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{1,200}$")

    @field_validator("alias")
    @classmethod
    def _not_reserved(cls, alias: str | None) -> str | None:
        if alias and (alias.lower() == "latest" or (alias[0] in "vV" and alias[1:].isdigit())):
            raise ValueError("MLflow reserves 'latest' and names like 'v1'")
        return alias

    @property
    def has_runs(self) -> bool:
        return (Path(self.dir).expanduser() / "mlflow.db").is_file()


def server_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def without_password(text: str) -> str:
    return regex.sub(r"://[^/]*@", "://", text)
