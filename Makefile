PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test install gensim

demo: install
	$(BIN)/python train.py $(ARGS)

# Idle threads of numerical libraries would otherwise spin on the core that the other test worker needs.
test: .venv/dev.stamp .venv/gensim.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4 $(BIN)/pytest -n 2 --dist loadfile $(ARGS)

install: .venv/core.stamp

gensim: .venv/core.stamp .venv/gensim.stamp

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Stichos into .venv. The first time takes a few minutes."
	$(INSTALL) --editable .
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@ .venv/core.stamp

.venv/gensim.stamp: scripts/install_gensim.py | $(BIN)/python
	$(BIN)/python scripts/install_gensim.py
	touch $@
