OPIK := .tools/opik

.PHONY: test-opik

# Opik's SDK holds back libraries that DataNexus also uses, so the extra is tested in an environment of its own.
$(OPIK)/installed: pyproject.toml
	$(PYTHON) -m venv $(OPIK)
	$(OPIK)/bin/pip install --quiet --editable '.[opik]' pytest hypothesis
	touch $@

test-opik: $(OPIK)/installed
	$(OPIK)/bin/pytest -m opik tests/gates/test_opik.py
