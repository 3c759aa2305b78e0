"""How long work tells its caller what it is doing."""


class Progress:
    """Ignores everything. The command line and the tracker override what they need."""

    def stage(self, name: str, steps: int | None = None) -> None:
        """A stage begins. `steps` is how many times `advance` will be called, if that is known."""

    def advance(self) -> None:
        """One step of the current stage is done."""

    def note(self, message: str) -> None:
        """Something that the user should read."""


SILENT = Progress()
