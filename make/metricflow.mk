METRICFLOW := .tools/metricflow

.PHONY: metricflow test-metricflow

metricflow: $(METRICFLOW)/installed

# dbt pins libraries that DataNexus also uses, so it gets an environment of its own.
$(METRICFLOW)/installed:
	$(PYTHON) -m venv $(METRICFLOW)
	$(METRICFLOW)/bin/pip install --quiet dbt-metricflow==0.11.0 dbt-duckdb
	touch $@

test-metricflow: $(SETUP) metricflow
	DO_NOT_TRACK=1 DBT_SEND_ANONYMOUS_USAGE_STATS=false $(BIN)/pytest -m metricflow
