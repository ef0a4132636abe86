PORT ?= 8001
PYTHON ?= python3
BIN := .venv/bin
WORKERS ?= logical
# A worker takes a whole file at a time, so that its fixtures are built once. tests/conftest.py puts the files in order.
PARALLEL := --numprocesses $(WORKERS) --maxprocesses 8 --dist loadfile --no-loadscope-reorder

# Without cached bytecode, every process that a test starts would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lint lint-scripts bench oldest

run: .venv/installed
	$(BIN)/kb serve --edit --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL)

quick: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) --quick

lint: .venv/installed-dev lint-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Only this needs Node.js. `exclude` in tsconfig.json lists the scripts that are left out.
lint-scripts: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 --no-error-on-unmatched-pattern kb tests benchmarks .ci *.js
	node .ci/check-types.js

# The tests again, on the oldest version of each dependency that pyproject.toml allows.
oldest:
	$(PYTHON) -m venv --clear .venv/oldest
	sed -n 's/^    "\([a-z0-9._-]*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > .venv/oldest/pins.txt
	.venv/oldest/bin/python -m pip install --quiet --constraint .venv/oldest/pins.txt --editable ".[dev]"
	.venv/oldest/bin/pytest $(PARALLEL)

# DOCUMENTS and QUERIES are optional: see docs/benchmarks.md.
bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(if $(DOCUMENTS),--documents "$(DOCUMENTS)") $(if $(QUERIES),--queries "$(QUERIES)")

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
