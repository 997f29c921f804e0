# The four stages of .github/workflows/gates.yml. Each leaves its reports in reports/.
report = -o reports/$(1).json -o reports/$(1).xml -o reports/$(1).md -o reports/$(1).html
ACTIONLINT := .tools/actionlint/bin/actionlint
PROMTOOL := .tools/prometheus/usr/bin/promtool

.PHONY: gate-unit gate-integration gate-competency gate-end-to-end lint-operations

gate-unit: lint
	$(MAKE) test PYTEST_FLAGS="--cov=datanexus --cov-report=term:skip-covered --cov-fail-under=90"
	$(BIN)/python -m datanexus.router benchmark --threshold 0.97 $(call report,router)

gate-integration: $(SETUP) test-engines
	$(BIN)/python -m datanexus.skos validate --coverage-threshold 0.95

gate-competency: $(SETUP)
	$(BIN)/datanexus validate
	$(BIN)/python -m datanexus.cq validate --critical-threshold 1.0 --overall-threshold 0.95 $(call report,competency)

gate-end-to-end: $(SETUP) test-browser
	$(BIN)/python -m datanexus.benchmark run --ex-threshold 0.90 --p95-threshold 3.0 --gate wrong=0 $(call report,benchmark)

$(ACTIONLINT):
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/actionlint --channel conda-forge actionlint

# Unpacked rather than installed, which would start a Prometheus server.
$(PROMTOOL):
	$(AS_ROOT) apt-get update --quiet=2
	mkdir -p .tools/prometheus && cd .tools/prometheus && apt-get download prometheus && dpkg --extract prometheus_*.deb .

lint-operations: $(ACTIONLINT) $(PROMTOOL)
	$(ACTIONLINT) .github/workflows/*.yml datanexus/catalog/github/workflow.yml
	$(PROMTOOL) test rules tests/gates/alerts.yml
