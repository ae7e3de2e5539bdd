import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from lifereplay import cli, render, replay
from lifereplay.render.charts.regime_map import COLORS


@pytest.fixture
def figures(monkeypatch):
    """Every figure that is saved."""
    saved, save = [], Figure.savefig

    def keep(figure, *arguments, **options):
        saved.append(figure)
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", keep)
    return saved


def test_a_regime_map_puts_each_combination_in_its_place(tmp_path, figures):
    sweeps = ["--sweep", "support_min=1,8", "--sweep", "drain_max=0,7"]
    options = ["--size", "20", "--seeds", "1-2", "--steps", "200", *sweeps]
    outputs = ["-o", str(tmp_path / "t.csv"), "--plot", str(tmp_path / "map.png")]
    assert cli.run(["survey", "mutual-aid", *options, *outputs]) == 0
    axes, _ = figures[0].axes
    labels = {text.get_position(): text.get_text() for text in axes.texts}
    assert "(34-100%)" in labels.values()
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("support_min", "drain_max")
    assert [labels[0, 0], labels[0, 1], labels[1, 1]] == [
        "sustained\n100%",
        "invalid",
        "extinct\n100%",
    ]
    with Image.open(tmp_path / "map.png") as image:
        colors = {"#" + bytes(color[:3]).hex() for n, color in image.getcolors(1 << 16) if n > 2000}
    assert {COLORS["sustained"], COLORS["extinct"]} <= colors


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("PDF", b"%PDF")])
@pytest.mark.parametrize("sweep", [{}, {"size": "3-40"}])
def test_a_map_of_fewer_settings_in_other_formats(tmp_path, sweep, suffix, start):
    survey = replay.survey("life", seeds=1, steps=3, sweep=sweep)
    assert render.regime_map(survey, tmp_path / f"map.{suffix}").read_bytes().startswith(start)


def test_a_run_chart_marks_the_abrupt_changes(tmp_path, figures):
    run = replay.record("switchboard-periodic", tmp_path / "$\\bad{$\x1b.h5", steps=130, every=9)
    assert cli.run(["info", str(run.path), "--plot", str(tmp_path / "run.png")]) == 0
    population, _, swaps = figures[0].axes
    line, marks = population.lines
    assert marks.get_xdata().tolist() == [64, 65, 96]
    assert marks.get_ydata().tolist() == line.get_ydata()[[64, 65, 96]].tolist()
    assert np.flatnonzero(swaps.lines[0].get_ydata() > 0).tolist() == [32, 64, 96, 128]


def test_a_time_series_counts_steps_and_not_edits(tmp_path):
    path = replay.record("mutual-aid-overrides", tmp_path / "run.h5", steps=1).path
    replay.step(path, 1, paint={(0, 0): 1})
    with replay.open(path) as run:
        series, boards = replay.time_series(run), np.array([frame.occupancy for frame in run])
    assert series.generation.tolist() == [0, 1, 1, 2]
    assert series.edits.tolist() == [1]
    changed = (boards[1:] != boards[:-1]).mean(axis=(1, 2))
    np.testing.assert_equal(series.activity, [np.nan, changed[0], np.nan, changed[2]])
    assert series.events["overrides"][1] == 4


def test_a_chart_of_no_steps_and_never_over_its_replay(tmp_path):
    path = replay.record("life", tmp_path / "run.png", size=8, steps=0).path
    with Image.open(render.run_chart(path, tmp_path / "chart.png")) as image:
        assert image.format == "PNG"
    with pytest.raises(replay.OutputError, match="would overwrite the input"):
        render.run_chart(path, path)


def test_each_measure_gets_a_panel_with_its_figures(tmp_path, figures):
    options = {"seeds": "1-5", "size": 20, "steps": 300, "perturb": True, "census": True}
    survey = replay.survey("life", sweep={"family": "life,mutual-aid"}, **options)
    render.survey_chart(survey, tmp_path / "all.png")
    _, active, damage, unhealed, objects = figures[0].axes
    rows = survey.rows[5:]
    assert active.lines[1].get_ydata()[-1] == 20 * sum(row["settled_at"] is None for row in rows)
    assert damage.lines[1].get_ydata()[-1] == np.mean([row["damage"] for row in rows])
    assert unhealed.lines[1].get_ydata()[-1] == 20 * sum(row["damage"] > 0 for row in rows)
    assert "block" in [label.get_text() for label in objects.get_yticklabels()]
    assert not any("$" in label.get_text() for label in damage.get_xticklabels())


def test_panels_of_one_empty_run_without_steps(tmp_path):
    options = {"seeds": 1, "size": 8, "density": 0, "steps": 0, "perturb": True, "census": True}
    assert render.survey_chart(replay.survey("life", **options), tmp_path / "all.svg").exists()


@pytest.mark.parametrize("command", ["survey life -o t.csv --seeds 1 -n 5", "info run.h5"])
def test_a_chart_takes_a_resolution(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    replay.record("life", "run.h5", size=8, steps=2)
    widths = []
    for dpi in ("40", "80"):
        assert cli.run([*command.split(), "--plot", "chart.png", "--dpi", dpi]) == 0
        with Image.open("chart.png") as image:
            widths.append(image.width)
    assert widths[1] == 2 * widths[0]
