# The system's Python where it will do: distributions build theirs with profile-guided optimisation, and pyenv by
# default does not, which costs about a tenth of the time to read a PDF.
PYTHON ?= $(shell /usr/bin/python3 -c 'import ensurepip, tomllib' 2>/dev/null && echo /usr/bin/python3 || echo python3)
BIN := .venv/bin

.PHONY: demo install dev test test-conda lint docs fuzz bench

demo: install  ## Ingest the samples in uploads/ into library/
	$(BIN)/cat ingest uploads --promote
	$(BIN)/cat check:l1-complete --library library | tail -n 1
	@echo 'Next: source $(BIN)/activate, then: cat library:search "float switch"'

install: .venv/installed  ## The tool, as .venv/bin/cat, and Tesseract
	@scripts/install-program tesseract
	@$(BIN)/python -m compileall -q cat rungs

dev: install .venv/installed-dev  ## And what the tests and linters need
	@scripts/install-program chromium
	@scripts/install-program tesseract-deu

test: dev
	$(BIN)/pytest -n auto --dist worksteal

test-conda: install  ## The main job on conda-forge's Python, if micromamba, mamba or conda is there
	@scripts/try-conda-python

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install  ## Regenerate docs/commands.md
	$(BIN)/python scripts/command_reference.py > docs/commands.md

RUNS ?= 10000
fuzz: dev  ## Mutated files through every rung
	$(BIN)/python -m tests.fuzz --runs $(RUNS)

bench: dev  ## Time every command; FOLDER=dir adds your own PDFs, PEERS=python adds the peers installed there
	$(BIN)/python -m benchmarks $(if $(FOLDER),--folder "$(FOLDER)") $(if $(PEERS),--peers "$(PEERS)")

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
