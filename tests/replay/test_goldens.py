import json
from pathlib import Path
from xml.etree import ElementTree

import h5py
import pytest

from lifereplay import replay

ROOT = Path(__file__).parents[2]
CHECK = "verify golden --seeds seeds"


def write_seed(name, *lines):
    Path("seeds").mkdir(exist_ok=True)
    Path(f"seeds/{name}.toml").write_text(
        "\n".join(['family = "life"', "size = 12", "steps = 9", *lines])
    )


def statuses(result):
    return {Path(check["path"]).stem: check["status"] for check in json.loads(result.out)["checks"]}


@pytest.fixture
def project(lifereplay):
    for name in "abc":
        write_seed(name)
    assert statuses(lifereplay(CHECK, "--update", "--json")) == dict.fromkeys("abc", "created")
    assert lifereplay(CHECK).status == 0
    return lifereplay


@pytest.mark.parametrize("scenario", [each.name for each in replay.bundled_scenarios()])
def test_each_bundled_scenario_gives_its_golden(scenario):
    replay.assert_golden(scenario, ROOT / "golden" / f"{scenario}.h5")


def test_the_goldens_stay_small():
    assert 0 < sum(path.stat().st_size for path in (ROOT / "golden").iterdir()) < 3_000_000


def test_every_failure_is_reported(project):
    write_seed("a", 'topology = "bounded"')
    write_seed("new")
    Path("seeds/b.toml").unlink()
    result = project(CHECK, "--json", "--junit", "reports/junit.xml")
    assert result.status == 1
    assert statuses(result) == {"a": "failed", "b": "failed", "c": "passed", "new": "failed"}
    suite = ElementTree.parse("reports/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("4", "3")
    messages = [failure.get("message") for failure in suite.iter("failure")]
    assert [message.split(":")[0] for message in messages] == ["different", "orphaned", "missing"]
    assert not Path("golden/new.h5").exists()


def test_update_rewrites_only_what_changed_and_says_how(project):
    write_seed("a", "seed = 2")
    write_seed("b", "every = 3")
    untouched = Path("golden/c.h5").stat()
    result = project(CHECK, "--update")
    assert result.status == 0
    assert "updated golden/a.h5: different: first at generation 0" in result.out
    assert "updated golden/b.h5: the same run, with another stride" in result.out
    assert Path("golden/c.h5").stat().st_ino == untouched.st_ino
    assert project(CHECK).status == 0


def test_update_never_deletes_an_orphan(project):
    Path("seeds/b.toml").unlink()
    assert project(CHECK, "--update").status == 1
    assert Path("golden/b.h5").exists()


def test_an_unreadable_file_stops_no_other_check(project):
    Path("golden/a.h5").write_text("version https://git-lfs")
    write_seed("b", "nonsense = 1")
    result = project(CHECK, "--json")
    assert (result.status, statuses(result)) == (2, {"a": "error", "b": "error", "c": "passed"})


@pytest.mark.parametrize("line", ["verify empty", "verify empty --seeds empty"])
def test_finding_nothing_is_a_failure(lifereplay, line):
    Path("empty").mkdir()
    result = lifereplay(line)
    assert (result.status, "nothing to check" in result.out) == (1, True)


def test_the_assertion_says_where_the_runs_part(project):
    replay.assert_golden("golden/b.h5", "golden/a.h5")
    replay.assert_golden("life", "golden/a.h5", size=12, steps=9)
    with pytest.raises(AssertionError, match=r"(?s)rule; first at generation 1.*Last Step"):
        replay.assert_golden("seeds/a.toml", "golden/a.h5", rules={"rule": "B2/S23"})


def test_update_replaces_neither_a_scenario_nor_a_newer_format(project):
    with h5py.File("golden/b.h5", "r+") as file:
        file.attrs.modify("version", [2, 0])
    for path in ("seeds/a.toml", "golden/b.h5"):
        before = Path(path).read_bytes()
        assert project(f"verify {path} --seeds seeds --update").status == 2
        assert Path(path).read_bytes() == before


def test_verify_all_takes_one_path_but_not_none(project):
    assert [check.path for check in replay.verify_all("golden/a.h5")] == ["golden/a.h5"]
    with pytest.raises(replay.InputError, match="nothing to check"):
        replay.verify_all([])
