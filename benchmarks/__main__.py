"""Times lifereplay and its peers side by side, after checking that their results agree."""

import argparse
import compileall
import random
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from .timing import ROOT

# The later groups leave gigabytes in this process, which would slow the forks of the first two.
GROUPS = (
    "survey",
    "viewer",
    "page",
    "conform",
    "census",
    "stepping",
    "scaling",
    "replays",
    "commands",
    "exchange",
    "patterns",
    "pictures",
    "awkward",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: random")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    # pip does this for every installed package, the peers included, but not for a checkout.
    for folder in ("kernels", "replay", "render", "cli", "benchmarks"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    print(f"Seed {options.seed}. A ratio is the peer's figure over ours.")
    for group in options.groups or GROUPS:
        module = import_module(f"benchmarks.{group}")
        print(f"\n{module.__doc__.splitlines()[0]}\n")
        print("| Job | Ours | Peer | Peer's | Ratio | Target |\n|---|---|---|---|---|---|")
        with TemporaryDirectory() as folder:
            for row in module.rows(Path(folder), options.seed):
                print(row, flush=True)


if __name__ == "__main__":
    main()
