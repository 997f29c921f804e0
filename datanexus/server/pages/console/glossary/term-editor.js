// Editing a term's labels, definitions and links, and its binding if that is a metric or a segment.
import { field } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { language, t } from "../../shell/words.js";
import { split } from "../parts.js";
import { termsField } from "../picker.js";
import { bindingFields } from "./binding-fields.js";
import { changed, openEditor } from "./editor.js";

const LANGUAGES = ["ko", "en"];
const BLANK = { entry: { kind: null }, labels: [], definitions: {}, broader: [], related: [], binding: null };

/** With no article it makes a new term, which may be given its first `label`. `onSaved` gets the term's id. */
export async function openTermEditor(given, onSaved, label = "") {
  const article = given ?? BLANK;
  const [words, binding] = [wordFields(article), await bindingFields(article)];
  const before = words.read();
  if (label) words.preferred.get(/[가-힣]/.test(label) ? "ko" : "en").value = label;
  const id = h("input.input", { pattern: "[\\p{L}_][\\p{L}\\p{N}_]*" });
  const termId = () => (given ? article.entry.id : id.value || (id.placeholder = idFrom(words.preferred)));

  function wanted() {
    const parts = changed(before, words.read());
    const term = given ? { term: article.entry.iri } : { term: termId(), new: true };
    const named = given || parts.labels;
    return {
      terms: named && Object.keys(parts).length ? [{ ...term, ...parts }] : [],
      bindings: named ? binding.read(termId()) : [],
    };
  }

  const title = given ? t("console.edit_named", { name: article.entry.label }) : t("console.do_create");
  openEditor(title, [words.names, !given && field(t("console.term_id"), id), binding.element, words.rest], wanted, () =>
    onSaved(termId()),
  );
}

function wordFields({ labels, definitions, broader, related }) {
  const ofKind = (kind) => labels.filter((label) => label.kind === kind);
  const byLanguage = (held, make) =>
    new Map([...new Set([...LANGUAGES, ...Object.keys(held)])].map((tag) => [tag, make(held[tag] ?? "")]));
  const preferred = byLanguage(Object.fromEntries(ofKind("pref").map((label) => [label.language, label.text])), (value) =>
    h("input.input", { value }),
  );
  const defined = byLanguage(definitions, (value) => h("textarea.input", { rows: 3, value }));
  const synonyms = h("textarea.input", { rows: 3, value: [...new Set(ofKind("alt").map((label) => label.text))].join("\n") });
  const links = {
    broader: termsField(t("console.part_broader"), broader),
    related: termsField(t("console.part_related"), related),
  };
  const fields = (inputs, name) =>
    h(
      ".pair",
      [...inputs].map(([tag, input]) => field(tag ? `${name} (${languageName(tag)})` : name, input)),
    );
  // A synonym that the term already has keeps its language; the server tells that of a new one.
  const synonym = (text) =>
    ((held) => (held.length ? held : [{ text, kind: "alt" }]))(ofKind("alt").filter((label) => label.text === text));
  preferred.get(language).autofocus = true;
  return {
    preferred,
    names: [fields(preferred, t("console.part_prefLabel")), field(t("console.synonym_lines"), synonyms)],
    rest: [fields(defined, t("console.part_definition")), h(".pair", Object.values(links))],
    read: () => ({
      labels: [
        ...[...preferred]
          .filter(([, input]) => input.value.trim())
          .map(([tag, input]) => ({ text: input.value.trim(), language: tag, kind: "pref" })),
        ...split(synonyms.value, "\n").flatMap(synonym),
        ...ofKind("hidden"),
      ],
      definitions: Object.fromEntries([...defined].map(([tag, input]) => [tag, input.value.trim()])),
      ...Object.fromEntries(Object.entries(links).map(([name, { entries }]) => [name, entries.map((entry) => entry.iri)])),
    }),
  };
}

function languageName(tag) {
  return LANGUAGES.includes(tag) ? new Intl.DisplayNames(language, { type: "language" }).of(tag) : tag;
}

/** "Net sales" gives NetSales, which a formula can name. */
function idFrom(preferred) {
  const label = preferred.get("en").value.trim() || preferred.get("ko").value;
  const words = label.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words
    .map((word) => word[0].toUpperCase() + word.slice(1))
    .join("")
    .replace(/^\p{N}/u, "_$&");
}
