PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: demo test lint docs bench faults mutants suite certificates schemas

# The demo needs only the package. Everything else also needs the development tools.
$(VENV)/.package: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.package
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

demo: $(VENV)/.package
	$(BIN)/patchwork-ref check -- python examples/simple_engine.py
	@echo
	@echo "Now the same engine with a planted fault. This check is meant to fail."
	$(BIN)/patchwork-ref check -- python examples/faulty_engine.py; test $$? -eq 1

test: lint docs
	$(BIN)/patchwork-ref prove
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal --quiet

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy patchwork_ref/starters/adapter.py
	$(BIN)/lint-imports

docs: $(VENV)/.tools
	$(BIN)/python -m docs.generator build/docs
	$(BIN)/mkdocs build --strict
	$(BIN)/python -m docs.generator.links site

bench faults schemas: $(VENV)/.tools
	$(BIN)/python -m tools.$@

mutants: $(VENV)/.tools
	$(BIN)/python -m tools.mutation

suite: $(VENV)/.tools
	$(BIN)/python -m tools.search.suite

certificates: $(VENV)/.tools
	$(BIN)/python -m tools.search.certify $(ONLY)
