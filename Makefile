PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: demo test lint

demo: $(VENV)/installed
ifdef REPO
	@"$(BIN)/blame-attrib" report "$(REPO)"
else
	@PATH="$(BIN):$$PATH" "$(BIN)/python" examples/demo.py
endif

test: $(VENV)/installed-dev
	PATH="$(BIN):$$PATH" "$(BIN)/python" -m pytest -n auto

lint: $(VENV)/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/mypy" --platform win32
	"$(BIN)/lint-imports" --no-cache

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable .
	@touch "$@"

$(VENV)/installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable ".[dev]"
	@touch "$@"
