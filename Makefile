PYTHON ?= python3
BIN := .venv/bin
# The checks load Django's settings, which must not touch the data of a real installation.
SCRATCH := ALPHA_DATA_DIR=.venv/scratch
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
NEWER_TEMPLATES = $(filter-out $(shell cat .ci/older-templates),$(shell find templates -name '*.html'))

.PHONY: run setup test check bench translations

run: setup
	$(BIN)/alpha-table serve --lan $(ARGS)

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

# Each worker and each server that a test starts would otherwise compile the source again.
test: export PYTHONDONTWRITEBYTECODE =
test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint
	@echo 'No line of a newer template is over 120 characters.'
	@! LC_ALL=C.UTF-8 grep -nE '^.{121,}' $(NEWER_TEMPLATES)
	$(DENO) lint --quiet static/js
	$(DENO) check --quiet $(shell grep -rl '^// @ts-check' static/js)
	$(DENO) fmt --check --quiet static/js static/css
	$(SCRATCH) $(BIN)/alpha-table makemigrations --check --dry-run
	$(SCRATCH) $(BIN)/alpha-table translations --check
	$(SCRATCH) $(BIN)/alpha-table rule_docs --check

bench: setup
	$(BIN)/python -m tests.bench $(ARGS)

translations: setup
	$(SCRATCH) $(BIN)/alpha-table translations
	$(SCRATCH) $(BIN)/alpha-table rule_docs
