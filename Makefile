PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint packs docs gpu-check

run: .venv/installed
	$(BIN)/cpmi $(ARGS)

# One thread a process: two test processes that each used every core would only wait for each other.
# A file's tests share a process and its models. In the folders' order the slow browser files start early.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test: .venv/dev-installed
	$(PYTEST) -m "not full" $(ARGS)

test-all: .venv/dev-installed
	$(PYTEST) $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

packs: .venv/installed
	$(BIN)/python -m tools.packs $(ARGS)

docs: .venv/dev-installed
	$(BIN)/python -m tools.doc_tables
	$(BIN)/python -m tools.screenshots

# It installs nothing: a borrowed GPU machine may have no network, and its own Python may have the right torch.
gpu-check:
	$(if $(wildcard .venv/installed),$(BIN)/python,$(PYTHON)) -m benchmarks.gpu_check $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "CPMI Explorer needs Python 3.11 or newer: make PYTHON=python3.11 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.txt --editable .
	@# Compile the decoders now, so that the first page does not wait for that.
	$(BIN)/python -m tools.compile_decoders
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(BIN)/pip install --requirement requirements.txt --requirement requirements-dev.txt
	touch $@
