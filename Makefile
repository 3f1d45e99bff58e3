PYTHON ?= python3
BIN := .venv/bin
# The checks load Django's settings, which must not touch the data of a real installation.
SCRATCH := ALPHA_DATA_DIR=.venv/scratch

.PHONY: run setup test check bench translations

run: setup
	$(BIN)/alpha-table serve --lan $(ARGS)

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint
	$(SCRATCH) $(BIN)/alpha-table makemigrations --check --dry-run
	$(SCRATCH) $(BIN)/alpha-table translations --check

bench: setup
	$(BIN)/python -m tests.bench $(ARGS)

translations: setup
	$(SCRATCH) $(BIN)/alpha-table translations
