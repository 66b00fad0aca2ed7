PYTHON ?= python3
BIN := .venv/bin
# Photo sets for `make bench`; docs/benchmarks.md says what the folder holds.
SHARED ?= ../shared

.PHONY: run test lint soak bench pins

run: .venv/.installed .venv/.model
	@exec $(BIN)/triselect serve --demo --open $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses logical --dist loadfile $(ARGS)

lint: .venv/.installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run lint
	npm test

soak: .venv/.installed-dev
	$(BIN)/pytest tests/platform/soak/soak_*.py $(ARGS)
	SCHEMA_EXAMPLES=100 SCHEMA_PHASES=coverage,fuzzing $(BIN)/pytest tests/tasks_app/access/test_schema.py

bench: .venv/.installed-dev .venv/.model
	$(BIN)/python -m benchmarks $(SHARED) $(ARGS)

PIN := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate -q
pins: .venv/.installed-dev
	$(PIN) -o requirements.txt
	$(PIN) --extra dev -c requirements.txt -o requirements-dev.txt

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tri-Select needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@

# With no internet the site still starts, and the next `make run` tries again.
.venv/.model: .venv/.installed
	-$(BIN)/triselect fetch-model && touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
