"""A changed golden in git, in a CI job's summary and in pytest."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support import require_tool

from lifereplay import replay

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


def record(path, **options):
    replay.record("mutual-aid", path, size=12, steps=6, force=True, **options)


def shell(line):
    return subprocess.run(["bash", "-ec", line], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def repository():
    """Set up by the manual's own lines."""
    require_tool("git")
    recipe = re.findall(r"(?m)^(?:echo|git config) .*", (ROOT / "docs/verifying.md").read_text())
    record("-a b.h5")
    shell("git init -q; git config user.name test; git config user.email test@example.com")
    shell("\n".join([*recipe, "git add .", "git commit -qm first"]))


def test_git_says_what_changed(repository):
    record("-a b.h5", rules={"support_min": 3})
    words = shell("git diff")
    assert "b/-a b.h5\ndifferent: support_min; first at generation 1" in words
    assert "Last Step" in words
    history = shell("git commit -qam second; git show")
    assert "-rule: support_min=8\n+rule: support_min=3" in history
    assert "\n generation 0: population" in history
    assert "\n+generation 1: population" in history


def test_git_goes_on_past_new_deleted_and_unreadable_goldens(repository):
    record("gone.h5", topology="bounded")
    shell("git add .; git commit -qm second; rm gone.h5")
    replay.record("life", "new.h5", size=8, steps=1)
    Path("-a b.h5").write_text("not HDF5")
    words = shell("git add .; git diff --cached --no-renames")
    assert "+ unreadable: the file is not a replay" in words
    assert "deleted\n- family: mutual-aid\n- board: 12x12 bounded" in words
    assert "new\n+ family: life" in words


def test_our_own_goldens_use_the_recipe():
    assert "*.h5 binary diff=lifereplay\n" in (ROOT / ".gitattributes").read_text()


def test_git_names_both_ends_of_a_rename(repository):
    shell("git mv -- '-a b.h5' b.h5")
    assert "a/-a b.h5 b/b.h5" in shell("git diff --cached")


def test_the_summary_leads_with_failures_and_keeps_text_as_text(lifereplay):
    name = "z `` | <b>*x*<b> [a](b) @all\n# ```.h5"
    record("golden/a.h5")
    record(f"golden/{name}", seed=2)
    assert lifereplay("verify golden --against golden/a.h5 --markdown out.md").status == 1
    tokens = MarkdownIt().parse(Path("out.md").read_text())
    inline = [child for token in tokens for child in token.children or ()]
    prose = "".join(token.content for token in inline if token.type == "text")
    code = [token.content for token in inline if token.type == "code_inline"]
    assert prose == "lifereplay verify: 2 replays: 1 passed, 1 failedFAILED : passed : "
    assert code[::2] == [f"golden/{name}".replace("\n", "\\n"), "golden/a.h5"]
    (details,) = [token.content for token in tokens if token.type == "fence"]
    assert "First difference: generation 0" in details


def test_the_assertion_without_a_golden_says_how_to_record_it(lifereplay):
    Path("a.toml").write_text('family = "life"\nsize = 8\nsteps = 2')
    record("run.h5")
    for source in ("run.h5", "a.toml"):
        with pytest.raises(AssertionError, match=r"no golden yet.*--lifereplay-update") as failure:
            replay.assert_golden(source, "golden/a.h5")
    assert lifereplay(str(failure.value).partition(", or lifereplay ")[2]).status == 0
    replay.assert_golden("a.toml", "golden/a.h5")


def run_pytest(*calls, flags=""):
    tests = (f"def test_{n}(): replay.assert_golden({call})" for n, call in enumerate(calls))
    Path("test_mine.py").write_text("\n".join(["from lifereplay import replay", *tests]))
    plugins = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHONDONTWRITEBYTECODE=1 pytest -p lifereplay"
    return shell(f"{plugins} {flags} -q --tb=line || true")


def test_pytest_updates_goldens_only_by_its_flag():
    for name in ("same", "changed"):
        record(f"{name}.h5")
    calls = [
        f"'mutual-aid', '{name}.h5', size=12, steps=6, seed={seed}"
        for name, seed in (("same", 1), ("changed", 2), ("new", 1))
    ]
    assert "2 failed, 1 passed" in run_pytest(*calls)
    words = run_pytest(*calls, flags="--lifereplay-update -p xdist -n 1")
    assert "created new.h5: recorded" in words
    assert "updated changed.h5: different: first at generation 0" in words
    assert "same.h5" not in words
    assert "3 passed" in run_pytest(*calls)


def test_the_flag_blesses_no_wrong_run_and_no_contradiction():
    replay.import_run([[[1, 0, 0]] * 3] * 2, "wrong.h5", family="life", topology="bounded")
    Path("notes.txt").write_text("mine")
    words = run_pytest(
        "'wrong.h5', 'a.h5'",
        "'life', 'notes.txt', size=8, steps=1",
        "'life', 'b.h5', size=8, steps=1",
        "'life', 'b.h5', size=8, steps=2",
        flags="--lifereplay-update",
    )
    assert "3 failed, 1 passed" in words
    assert (Path("a.h5").exists(), Path("notes.txt").read_text()) == (False, "mine")


def test_other_projects_pytest_loads_none_of_our_libraries():
    heavy = "{'numpy', 'h5py', 'msgspec', 'typer', 'lifereplay.kernels'}"
    Path("test_other.py").write_text(
        f"import sys\ndef test(): assert not {heavy} & sys.modules.keys()"
    )
    assert "1 passed" in shell("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -p lifereplay -q")
