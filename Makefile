PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint golden bench clean

demo: .venv/.has-video
	$(BIN)/lifereplay demo

test: .venv/.has-test
	$(BIN)/pytest -n auto $(ARGS)

# mypy cannot follow the package-dir mapping, so it reads the folders through links.
lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typecheck/lifereplay
	ln -sf $(addprefix ../../../,kernels replay render cli) .venv/typecheck/lifereplay/
	$(BIN)/mypy $(addprefix -p lifereplay.,kernels replay render cli)

golden: .venv/.has-video
	$(BIN)/lifereplay verify golden --seeds seeds $(ARGS)

bench: .venv/.has-test .venv/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf .venv build demo *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
