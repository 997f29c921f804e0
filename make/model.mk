# A real local model: conda-forge's CPU build of ollama, with SmolLM2 and MiniLM imported from their published weights.
OLLAMA := .tools/ollama
MODEL_FILES := config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json
define download
curl --fail --silent --show-error --location --retry 3 --retry-all-errors --create-dirs --output $@.part https://huggingface.co/$(1)/resolve/main/$*
mv $@.part $@
endef

.PHONY: model test-model

model: $(OLLAMA)/bin/ollama .tools/smollm/generation_config.json $(foreach name,smollm minilm,$(MODEL_FILES:%=.tools/$(name)/%))

$(OLLAMA)/bin/ollama:
	micromamba create --yes --quiet --prefix $(abspath $(OLLAMA)) --channel conda-forge "ollama=0.12.5=cpu*"

.tools/smollm/%:
	$(call download,HuggingFaceTB/SmolLM2-135M-Instruct)

.tools/minilm/%:
	$(call download,sentence-transformers/all-MiniLM-L6-v2)

test-model: $(SETUP) model
	$(BIN)/pytest -m model
