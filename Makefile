PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint test-live soak bench docs

run: $(READY)
	$(BIN)/itako-tui $(ARGS)

test: $(READY)
	$(BIN)/pytest -n auto $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-live: $(READY)
	$(BIN)/pytest -m live $(ARGS)

soak: $(READY)
	$(BIN)/pytest -m soak -s $(ARGS)

bench: $(READY) $(addprefix .tools/,posting harlequin dooit agentsview)
	$(BIN)/python -m tests.benchmarks $(ARGS)

docs: $(READY)
	$(BIN)/python -m tests.manual.reference
	$(BIN)/python -m tests.manual.screenshots

.tools/%:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet $* || (rm -r $@; false)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
