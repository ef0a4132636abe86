PORT ?= 8001
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench oldest

run: .venv/installed
	$(BIN)/kb serve --edit --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The tests again, on the oldest version of each dependency that pyproject.toml allows.
oldest:
	$(PYTHON) -m venv --clear .venv/oldest
	sed -n 's/^    "\([a-z0-9._-]*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > .venv/oldest/pins.txt
	.venv/oldest/bin/python -m pip install --quiet --constraint .venv/oldest/pins.txt --editable ".[dev]"
	.venv/oldest/bin/pytest

# DOCUMENTS and QUERIES are optional: see docs/benchmarks.md.
bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(if $(DOCUMENTS),--documents "$(DOCUMENTS)") $(if $(QUERIES),--queries "$(QUERIES)")

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
