PYTHON ?= python3
BIN := .venv/bin
SETUP := .venv/installed

.PHONY: setup demo test lint

setup: $(SETUP)

$(SETUP): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: $(SETUP)
	$(BIN)/datanexus demo .

test: $(SETUP)
	$(BIN)/pytest -n auto -m "not (actions or browser or engines or metricflow or model or opik or trino)" $(PYTEST_FLAGS)

lint: $(SETUP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

include $(wildcard make/*.mk)
