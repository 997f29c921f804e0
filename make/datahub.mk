DATAHUB_ACTIONS := .tools/datahub

.PHONY: test-actions

# The Actions framework pins its own release of DataHub's SDK, so it gets an environment of its own.
$(DATAHUB_ACTIONS)/installed:
	$(PYTHON) -m venv $(DATAHUB_ACTIONS)
	$(DATAHUB_ACTIONS)/bin/pip install --quiet acryl-datahub-actions==1.7.0.17
	touch $@

test-actions: $(SETUP) $(DATAHUB_ACTIONS)/installed
	$(BIN)/pytest -m actions
