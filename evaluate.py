"""Score new texts with a stored model, or answer PAN problems. The same as `stichos evaluate`."""

from stichos.cli.main import main

if __name__ == "__main__":
    main("evaluate")
