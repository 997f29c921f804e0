# Trino and its Java, from conda-forge (750 MB). The tests start and stop their own server, on loopback.
TRINO := .tools/trino

.PHONY: trino test-trino

trino: $(TRINO)/bin/trino-server

$(TRINO)/bin/trino-server:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(TRINO) --channel conda-forge trino-server=434

test-trino: $(SETUP) trino
	$(BIN)/pytest -m trino
