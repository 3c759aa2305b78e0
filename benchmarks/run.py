"""Time Stichos beside its peers and at ten times the usual size. Needs STICHOS_MIRROR, and a quiet machine."""

import argparse
import os
import tempfile
from pathlib import Path

import against_peers
import against_release
import scaling
from bench import HERE, Bench

PEERS = [
    against_release.release,
    against_release.accuracy,
    against_peers.network,
    against_peers.grid,
    against_peers.delta,
    against_peers.contextual,
    against_peers.startup,
]
SCALING = [scaling.study, scaling.resume, scaling.explore, scaling.crowds, scaling.bible, scaling.store]
BENCHMARKS = {function.__name__: function for function in [*PEERS, *SCALING]}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of: {', '.join(BENCHMARKS)} (all)")
    parser.add_argument("--quick", action="store_true", help="run a sample of the slowest work, and scale it")
    parser.add_argument("--peers", type=Path, default=HERE.parent / ".venv-peers", help="made if it is missing")
    options = parser.parse_args()
    if "STICHOS_MIRROR" not in os.environ or not set(options.names) <= set(BENCHMARKS):
        parser.error("set STICHOS_MIRROR, and name only benchmarks that --help lists")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STICHOS_CACHE"] = str(Path(scratch, "cache"))
        bench = Bench(
            Path(scratch), Path(os.environ["STICHOS_MIRROR"]).resolve(), options.peers.absolute(), options.quick
        )
        print("| Work | Seconds | Peak GB | Peer | Its seconds | Ratio |\n|---|--:|--:|---|--:|--:|")
        for name in options.names or BENCHMARKS:
            BENCHMARKS[name](bench)
