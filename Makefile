PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CLIENTS ?= .clients
ISOLATE ?= e2e/isolate

.PHONY: run demo test e2e fuzz format bench bench-client docs weights screenshots clean

run: $(VENV)/.installed
	@$(BIN)/memcurator $(ARGS)

demo: $(VENV)/.installed
	@$(BIN)/memcurator demo

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto $(ARGS)

e2e: $(VENV)/.installed-dev
	e2e/install $(CLIENTS)
	CLIENTS_DIR=$(abspath $(CLIENTS)) $(ISOLATE) $(abspath $(BIN))/pytest e2e $(ARGS)

fuzz: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet atheris
	$(BIN)/python -m scripts.fuzz $(ARGS)

format: $(VENV)/.installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

bench-client: $(VENV)/.installed-dev
	e2e/install $(CLIENTS)
	CLIENTS_DIR=$(abspath $(CLIENTS)) $(ISOLATE) $(abspath $(BIN))/python -m benchmarks.client_prompt

docs: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.reference

weights: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.fit_weights

screenshots: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.screenshots

clean:
	rm -rf $(VENV) .clients .mypy_cache .ruff_cache .pytest_cache .import_linter_cache .hypothesis

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'memcurator needs Python 3.11 or later: try "make PYTHON=python3.12".' >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.installed
