// The words that stopped questions, each one click from being a synonym.
import { api } from "../shell/api.js";
import { notice } from "../shell/controls.js";
import { fill, h, marked } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { recount } from "./navigation.js";
import { button, empty, heading, loaded } from "./parts.js";
import { openPicker } from "./picker.js";

export function missingWordsView() {
  return [
    heading("words"),
    loaded(async () => {
      const words = await api.get("api/words");
      return words.length ? h("ul.words.card", words.map(wordRow)) : empty(t("console.no_words"));
    }),
  ];
}

function wordRow({ word, count, examples, suggestions }) {
  const choices = h(".row.choices", { tabindex: -1, role: "status" });
  const spelling = h("input.spelling", { value: word, maxlength: 200, title: t("console.respell"), "aria-label": t("console.respell") });

  function settled(tone, text, item) {
    const undo = async () => (await api.post("api/review/undo", { items: [item] }), offer().focus());
    fill(choices, notice(tone, text), button(t("console.undo"), undo)).focus();
    recount();
  }

  async function teach(entry) {
    const { item, asked, fixed } = await api.post("api/words/synonyms", { word, term: entry.iri, spelling: spelling.value.trim() });
    settled(fixed ? "good" : "caution", t("console.taught", { term: entry.label, count: asked, fixed }), item);
  }

  async function setAside() {
    settled("plain", t("console.was_set_aside"), (await api.post("api/words/set-aside", { word })).item);
  }

  const offer = () =>
    fill(
      choices,
      suggestions.map((entry) => button(`= ${entry.label}`, () => teach(entry), { look: "suggested", title: entry.definition })),
      button(t("console.choose_term"), () => openPicker(t("console.means", { name: spelling.value }), teach), { symbol: "search" }),
      button(t("console.set_aside"), setAside, { look: "quiet" }),
    );
  return h(
    "li",
    h(
      "div",
      h(".row", spelling, h("span.badge", t("console.questions", { count }))),
      h(
        "ul.faint",
        examples.map((text) => h("li", marked(text, word))),
      ),
    ),
    offer(),
  );
}
