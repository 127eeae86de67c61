PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist worksteal --quiet
export PATH := $(abspath $(BIN)):$(PATH)
export NO_MKDOCS_2_WARNING := 1

.PHONY: demo test quick lowest windows cvc5 lint docs bench faults mutants suite edition certificates schemas

# The demo needs only the package, and few of the modules that come with it, so none is compiled ahead.
# Everything else also needs the development tools.
$(VENV)/.package: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable .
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
	$(PYTEST)

quick: $(VENV)/.tools
	$(PYTEST) tests/game tests/spec tests/render tests/conformance/test_parts.py tests/conformance/test_verdict.py tests/test_compatibility.py

# The protocol, the formats and the solvers, on the lowest versions that pyproject.toml allows.
lowest: $(VENV)/.tools
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --upgrade --no-deps --target build/lowest \
		$$($(BIN)/python -m tools.lowest)
	PYTHONPATH="$(abspath build/lowest)" $(PYTEST) tests/formats tests/conformance/test_unruly_engines.py \
		tests/cli/test_table.py tests/cli/test_outputs.py tests/proofs/test_commands.py tests/proofs/test_find.py

# The tests marked `windows`, on Python for Windows under Wine. It needs `wine` and `micromamba`.
windows: $(VENV)/.tools
	tools/windows.sh --numprocesses auto --dist worksteal --quiet -m windows --ignore tests/docs $(ONLY)

# A second solver answers every question that the theorems put to Z3.
cvc5: $(VENV)/.tools
	$(BIN)/python -m tools.second_opinion $(if $(EDITION),--edition $(EDITION))

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 patchwork_ref/cli/common.py patchwork_ref/conformance/protocol/process.py
	$(BIN)/mypy patchwork_ref/starters/adapter.py
	$(BIN)/lint-imports

docs: $(VENV)/.tools
	$(BIN)/python -m docs.generator build/docs
	$(BIN)/mkdocs build --strict
	$(BIN)/python -m docs.generator.links site

bench faults schemas: $(VENV)/.tools
	$(BIN)/python -m tools.$@ $(ONLY)

mutants: $(VENV)/.tools
	$(BIN)/python -m tools.mutation $(ONLY)

suite: $(VENV)/.tools
	$(BIN)/python -m tools.search.suite

edition: $(VENV)/.tools
	$(BIN)/python -m tools.search.suite $(NAME)
	$(BIN)/python -m tools.search.certify '*-$(NAME)'

certificates: $(VENV)/.tools
	$(BIN)/python -m tools.search.certify $(ONLY)
