// Submitting triples, and those that were rejected.
import { api } from "../shell/api.js";
import { failure, field, notice } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { toast } from "../shell/toast.js";
import { t } from "../shell/words.js";
import { dropzone, formOf } from "./dropzone.js";
import { openTermEditor } from "./glossary/term-editor.js";
import { recount } from "./navigation.js";
import { button, checkbox, empty, heading, listing, loaded, paged, switcher, time, waiting } from "./parts.js";
import { openPicker } from "./picker.js";
import { statement } from "./statements.js";
import { judgedView } from "./verdicts.js";

const TABS = { submit: submitting, candidates: candidateTerms, rejections };
const PLACES = ["subject", "predicate", "object"];

export function triplesView() {
  const body = h(".stack", submitting());
  const labels = Object.fromEntries(Object.keys(TABS).map((name) => [name, t(`console.tab_${name}`)]));
  return [
    heading("triples"),
    h(
      ".toolbar",
      switcher(labels, "submit", (name) => fill(body, TABS[name]())),
    ),
    body,
  ];
}

function submitting() {
  const [trial, outcome] = [h("input", { type: "checkbox" }), h(".stack", { role: "status" })];
  const inputs = Object.fromEntries(PLACES.map((place) => [place, h("input.input", { required: true })]));

  async function show(sent) {
    const dry = trial.checked;
    fill(outcome, waiting());
    fill(outcome, await sent.then((judged) => [dry && notice("info", t("console.nothing_stored")), judgedView(judged)], failure));
    outcome.scrollIntoView({ block: "nearest" });
    recount();
  }

  function onsubmit(event) {
    event.preventDefault();
    const triple = Object.fromEntries(PLACES.map((place) => [place, inputs[place].value]));
    show(api.post("api/triples", { triples: [triple], dry_run: trial.checked }).then((verdicts) => ({ verdicts })));
  }

  return [
    checkbox(t("console.dry_run"), trial),
    h(
      "form.triple",
      { onsubmit },
      PLACES.map((place) => field(t(`console.place_${place}`), inputs[place])),
      h("button.button.primary", t("console.submit")),
    ),
    dropzone(t("console.drop_triples"), t("console.triple_formats"), ([file]) =>
      show(api.post("api/triples/file", formOf({ file, dry_run: trial.checked }))),
    ),
    outcome,
  ];
}

function candidateTerms() {
  const learnt = (name) => (toast(t("console.submit_again", { name })), list.reload());
  const teach = (word) =>
    openPicker(
      t("console.means", { name: word }),
      async (entry) => (await api.post("api/words/synonyms", { word, term: entry.iri }), learnt(word)),
    );
  const columns = {
    [t("console.name")]: ({ name }) => h("strong", name),
    [t("console.tab_rejections")]: ({ count }) => count,
    "": ({ name }) =>
      h(
        ".row",
        button(t("console.make_synonym"), () => teach(name)),
        button(t("console.do_create"), () => openTermEditor(null, () => learnt(name), name)),
      ),
  };
  const list = loaded(async () => {
    const names = await api.get("api/triples/candidate-terms", { limit: 50 });
    return names.length ? listing(names, columns) : empty(t("console.no_candidates"));
  });
  return list;
}

function rejections() {
  const columns = {
    [t("console.triple")]: (each) =>
      h("div", statement(each.triple, each.unknown_name), each.triple.document && h("p.faint", each.triple.document)),
    [t("console.reason")]: (each) => (each.unknown_name ? t("console.unknown_name", { name: each.unknown_name }) : each.reason),
    [t("console.time")]: (each) => time(each.at),
  };
  return paged((page) => api.get("api/triples/rejections", page), columns, empty(t("console.no_rejections")));
}
