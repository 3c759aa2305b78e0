"""Test a hypothesised partition, or compare a study's settings. The same as `stichos sweep`."""

from stichos.cli.main import main

if __name__ == "__main__":
    main("sweep")
