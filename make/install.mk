.PHONY: test-install

test-install: $(SETUP)
	$(BIN)/pytest -m install tests/project
