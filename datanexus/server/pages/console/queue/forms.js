// The decisions that need more than a key. Each takes the item, and a function that sends what was chosen.
import { answerView } from "../../answer/answer.js";
import { api } from "../../shell/api.js";
import { field } from "../../shell/controls.js";
import { openForm } from "../../shell/dialog.js";
import { fill, h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { button, loaded } from "../parts.js";
import { openPicker, searchPredicates, termsField } from "../picker.js";

export const FORMS = {
  remap(item, send) {
    openPicker(
      t("console.means", { name: item.title }),
      (entry) => send({ term: entry.iri }),
      item.predicate ? searchPredicates : undefined,
    );
  },

  create(item, send) {
    const label = h("input.input", { value: item.title, required: true, autofocus: true });
    const [broader, definition] = [termsField(t("console.part_broader"), [], 1), h("textarea.input", { rows: 3 })];
    const fields = [
      field(t("console.part_prefLabel"), label),
      !item.predicate && broader,
      field(t("console.part_definition"), definition),
    ];
    openForm(t("console.do_create"), fields, t("console.create"), () =>
      send({ text: label.value.trim(), term: broader.entries[0]?.iri, definition: definition.value.trim() || null }),
    );
  },

  correct(item, send) {
    const text = h("textarea.input", {
      class: item.question && "code",
      rows: item.question ? 8 : 3,
      value: item.text ?? item.sql ?? "",
      required: true,
      autofocus: true,
      spellcheck: "false",
    });
    const result = h("div");
    const trial = item.question && [
      h(
        "div",
        button(t("console.run"), () => fill(result, resultOf(text.value))),
      ),
      result,
    ];
    const label = t(item.question ? "console.approve_answer" : "console.save");
    const dialog = openForm(item.title, [field(item.question ? "SQL" : t("console.wording"), text), trial], label, () =>
      send({ text: text.value.trim() }),
    );
    dialog.classList.toggle("wide", Boolean(item.question));
  },
};

/** What the SQL gives under the steward's own access. */
export function resultOf(sql) {
  const result = loaded(async () => {
    const answer = await api.post("api/sql", { sql });
    requestAnimationFrame(() => result.scrollIntoView({ block: "nearest" }));
    return answerView(answer);
  });
  return result;
}
