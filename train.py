"""Run an authorship study. The same as `stichos train`."""

from stichos.cli.main import main

if __name__ == "__main__":
    main("train")
