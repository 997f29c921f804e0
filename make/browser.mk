# The pages in real Chromium, and the libraries that they ship with.
NPM := .tools/npm/node_modules
VENDOR := datanexus/server/pages/vendor
VENDORED := vega@6.4.0 vega-lite@6.4.3 vega-interpreter@2.3.2 @dagrejs/dagre@3.1.5
NO_SOURCE_MAP := -e '/^\/\/. sourceMappingURL=/d'

.PHONY: browser test-browser vendor

browser:
	@command -v chromium >/dev/null || { \
		$(AS_ROOT) apt-get update && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends chromium fonts-noto-cjk; }

test-browser: $(SETUP) browser
	$(BIN)/pytest -n auto --dist loadfile -m browser

# A browser cannot resolve the interpreter's one import, so it takes the same names from Vega's bundle.
vendor:
	npm install --silent --no-save --ignore-scripts --prefix .tools/npm $(VENDORED)
	sed $(NO_SOURCE_MAP) $(NPM)/vega/build/vega.min.js > $(VENDOR)/vega.min.js
	sed $(NO_SOURCE_MAP) $(NPM)/vega-lite/build/vega-lite.min.js > $(VENDOR)/vega-lite.min.js
	sed $(NO_SOURCE_MAP) -e "1s/import \(.*\) from 'vega-util'/const \1 = globalThis.vega/" \
		$(NPM)/vega-interpreter/build/vega-interpreter.js > $(VENDOR)/vega-interpreter.js
	sed $(NO_SOURCE_MAP) $(NPM)/@dagrejs/dagre/dist/dagre.esm.js > $(VENDOR)/dagre.js
	for name in vega vega-lite vega-interpreter @dagrejs/dagre; do cp $(NPM)/$$name/LICENSE $(VENDOR)/$${name##*/}.LICENSE; done
