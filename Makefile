PYTHON ?= python3
BIN := .venv/bin
SETUP := .venv/installed
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
NEEDS_MORE := actions or browser or engines or install or metricflow or model or opik or trino

.PHONY: setup demo test lint reference

setup: $(SETUP)

$(SETUP): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q datanexus
	$(BIN)/datanexus demo . --no-serve >/dev/null
	touch $@

demo: $(SETUP)
	$(BIN)/datanexus demo .

test: $(SETUP)
	$(BIN)/pytest -n auto --dist loadfile -m "not ($(NEEDS_MORE))" $(PYTEST_FLAGS)

lint: $(SETUP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: $(SETUP)
	$(BIN)/python -m scripts.reference

include $(wildcard make/*.mk)
