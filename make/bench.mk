# Every benchmark, each beside its peer. `make --keep-going bench` outlasts one that fails.
# `bench-timed` reads the clock, and needs a quiet machine. `bench-counted` gives CPU time, memory and counts.
#
# Some need outside data, and are skipped unless their variable names it:
#   THESAURUS       a SKOS file in Turtle, such as STW
#   STATUTES        a folder with documents/ and questions.jsonl
#   WORKSPACE_SETS  folders that each hold a workspace on data.sqlite, and questions.jsonl with gold SQL
#   DATABASE_SETS   folders that each hold databases/NAME.sqlite, and questions.jsonl with gold SQL
BENCH := $(BIN)/python -m benchmarks
TIMED := $(addprefix bench-,metricflow reader load scale duckdb postgres glossary vanna triples datahub documents review chat-page)
COUNTED := $(addprefix bench-,growth onboarding pushdown checks prompts)
given = $(if $($(1)),$(2),@echo "$@ is skipped: set $(1), which make/bench.mk describes.")

.PHONY: bench bench-timed bench-counted $(TIMED) $(COUNTED)

bench: bench-timed bench-counted
bench-timed: $(TIMED)
bench-counted: $(COUNTED)
$(TIMED) $(COUNTED): $(SETUP)

bench-load bench-scale bench-growth bench-pushdown bench-onboarding bench-review:
	$(BENCH).$(@:bench-%=%)

bench-metricflow: metricflow
	$(BENCH).metricflow

bench-duckdb:
	$(BENCH).compiled_sql duckdb

bench-postgres: engines
	$(BENCH).compiled_sql postgres

bench-chat-page: browser
	$(BENCH).chat_page

bench-glossary bench-triples bench-datahub:
	$(call given,THESAURUS,$(BENCH).$(@:bench-%=%) $(THESAURUS))

bench-documents:
	$(call given,STATUTES,$(BENCH).documents $(STATUTES)/documents $(STATUTES)/questions.jsonl)

bench-checks bench-reader:
	$(call given,WORKSPACE_SETS,$(BENCH).$(@:bench-%=%) $(WORKSPACE_SETS))

bench-prompts: $(if $(DATABASE_SETS),model)
	$(call given,DATABASE_SETS,$(BENCH).prompts $(DATABASE_SETS))

bench-vanna: $(if $(WORKSPACE_SETS),model)
	$(call given,WORKSPACE_SETS,$(BENCH).vanna $(WORKSPACE_SETS) --count 4)
