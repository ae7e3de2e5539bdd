"""Finds the replays and scenarios under a folder, following links, and what hides any."""

from collections import Counter
from pathlib import Path
from stat import S_ISDIR, S_ISREG

REPLAY_SUFFIXES = ".h5", ".hdf5"
_MOST_VISITS = 64  # Folders that all link to each other have countless paths.


class Listing:
    """The files at any depth under `folder`, each by its path through any links."""

    def __init__(self, folder: Path) -> None:
        self.files: list[Path] = []
        self.obstacles: dict[Path, str] = {}
        """What could not be looked into, with the cause and the remedy."""
        self._visits: Counter[Path] = Counter()
        self._add(folder, ())

    def ending_in(self, *suffixes: str) -> list[Path]:
        return [file for file in self.files if file.suffix.lower() in suffixes]

    def _add(self, path: Path, above: tuple[Path, ...]) -> None:
        try:
            if S_ISDIR(mode := path.stat().st_mode):
                self._enter(path, above)
            elif not S_ISREG(mode) and path.suffix.lower() in (*REPLAY_SUFFIXES, ".toml"):
                self.obstacles[path] = f"{path} is not a regular file; move it out of the folder"
            else:
                self.files.append(path)
        except PermissionError:
            self.obstacles[path] = f"{path} may not be read; check its permissions"
        except OSError as error:
            self.obstacles[path] = (
                f"{path} is a link to {path.readlink()}, which is not there; mend or delete it"
                if path.is_symlink()
                else f"cannot read {path}: {error.strerror}; mend or delete it"
            )

    def _enter(self, folder: Path, above: tuple[Path, ...]) -> None:
        if (real := folder.resolve()) in above:
            return  # A loop: all that it leads to is being listed already.
        self._visits[real] += 1
        if self._visits[real] > _MOST_VISITS:
            self.obstacles[real] = f"too many links lead to {real}; delete those that form loops"
            return
        for path in sorted(folder.iterdir()):
            self._add(path, (*above, real))


def pairs_of(goldens: Path, seeds: Path) -> tuple[dict[Path, Path], dict[Path, str]]:
    """Each golden that is there or should be, with its scenario's path; and the obstacles."""
    scenarios = Listing(seeds)
    present = Listing(goldens) if goldens.exists() or goldens.is_symlink() else None
    pairs = {
        file: seeds / file.relative_to(goldens).with_suffix(".toml")
        for file in (present.ending_in(*REPLAY_SUFFIXES) if present else ())
    }
    paired = set(pairs.values())
    for seed in scenarios.ending_in(".toml"):
        if seed not in paired:
            pairs[goldens / seed.relative_to(seeds).with_suffix(".h5")] = seed
    obstacles = scenarios.obstacles | (present.obstacles if present else {})
    # One that is hidden is neither missing nor orphaned, and must not be recorded anew.
    visible = {
        golden: seed
        for golden, seed in sorted(pairs.items())
        if obstacles.keys().isdisjoint([golden, seed, *golden.parents, *seed.parents])
    }
    return visible, obstacles
