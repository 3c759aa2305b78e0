"""The `stichos` command. It imports only what the chosen subcommand needs."""

import gc
import importlib
import logging
import os
import signal
import sys

import stichos
from stichos.errors import StichosError

USAGE = """\
Stichos: who wrote an old text, and how far to trust the answer.

  stichos explore [SETTING=VALUE ...]   see which texts in a folder are alike
  stichos train [SETTING=VALUE ...]     run an authorship study
  stichos inspect [SETTING=VALUE ...]   show what a study would read, without training
  stichos evaluate [SETTING=VALUE ...]  score new texts with a stored model, or answer PAN problems
  stichos divide [SETTING=VALUE ...]    find how many hands wrote a book, and where they change
  stichos sweep [SETTING=VALUE ...]     test a hypothesised partition, or compare a study's settings
  stichos rerun RUN_ID_OR_FOLDER        repeat a run from its stored settings
  stichos ui                            open the MLflow UI on this folder's runs

Add --help to any of them."""
_MODULES = dict.fromkeys(["explore", "train", "inspect", "evaluate", "divide", "sweep"], "application")
_MODULES |= {"rerun": "rerun", "ui": "ui"}


def main(command: str | None = None) -> None:
    arguments = sys.argv[1:]
    if command is None:
        command = arguments.pop(0) if arguments else "--help"
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    if command in ("--help", "-h", "help", "--version"):
        print(stichos.__version__ if command == "--version" else USAGE)
        return
    logging.getLogger("submitit").disabled = True  # it warns at every poll where Slurm keeps no accounts
    # Importing the big libraries makes millions of lasting objects, which the collector would scan over and over.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's request to stop is like Ctrl-C
    try:
        if command not in _MODULES:
            raise StichosError(f"There is no command '{command}'. Use one of: {', '.join(_MODULES)}.")
        importlib.import_module(f"stichos.cli.{_MODULES[command]}").run(command, arguments)
    except StichosError as error:
        bullet = "- " if len(error.args) > 1 else ""
        sys.exit("\n".join(["Stichos cannot go on:", *(bullet + problem for problem in error.args)]))
    except BrokenPipeError:  # the reader of our output, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit("\n".join([f"Stichos cannot go on: {error}", *getattr(error, "__notes__", [])]))
    except KeyboardInterrupt as error:
        print("\nStopped.", *getattr(error, "__notes__", []), file=sys.stderr)
        sys.exit(130)
    finally:
        if "triton" not in sys.modules:  # which would report all that is frozen as leaked
            gc.freeze()  # and once more on the way out
