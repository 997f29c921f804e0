# A real local model: conda-forge's CPU build of ollama, with SmolLM2 imported from its published weights.
OLLAMA := .tools/ollama
SMOLLM := https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main
SMOLLM_FILES := config.json generation_config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json

.PHONY: model test-model

model: $(OLLAMA)/bin/ollama $(addprefix .tools/smollm/,$(SMOLLM_FILES))

$(OLLAMA)/bin/ollama:
	micromamba create --yes --quiet --prefix $(abspath $(OLLAMA)) --channel conda-forge "ollama=0.12.5=cpu*"

.tools/smollm/%:
	curl --fail --silent --show-error --location --create-dirs --output $@.part $(SMOLLM)/$*
	mv $@.part $@

test-model: $(SETUP) model
	$(BIN)/pytest -m model
