// What an edit would do: the numbers before and after, and all that it touches.
import { digits, spell } from "../../answer/numbers.js";
import { notice } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { language, t } from "../../shell/words.js";
import { section } from "../parts.js";
import { changeList } from "../statements.js";

const TOUCHED = ["terms", "metrics", "facts", "verified_questions", "competency_questions"];
const SHOWN_ROWS = 3;

export function impactView(impact) {
  const number = ({ question, before, after, unit }) =>
    h("li", h("span.faint", question), h("p", h("span.before", rows(before, unit)), " → ", h("strong", rows(after, unit))));
  const touched = TOUCHED.filter((name) => impact[name].length).map((name) => touchedList(name, impact[name]));
  return [
    impact.breaks.length
      ? notice("danger", h("strong", t("console.cannot_save")), ["", ...impact.breaks].join("\n"))
      : notice("good", t("console.breaks_nothing")),
    impact.numbers.length > 0 && section(t("console.numbers"), h("ul.numbers.stack.tight", impact.numbers.map(number))),
    impact.changes.length > 0 && section(t("console.changes"), changeList(impact.changes)),
    touched.length > 0 && section(t("console.touches"), touched),
  ];
}

function touchedList(name, all) {
  const title = t(`console.touched_${name}`, { count: all.length });
  if (name === "facts") return h("p.faint", title);
  return h(
    "details.faint",
    h("summary", title),
    h(
      "ul",
      all.map((each) => h("li", name === "terms" ? each.split(/[:/#]/).at(-1) : each)),
    ),
  );
}

function rows(found, unit) {
  if (!found) return t("console.no_answer");
  // Without a unit it may be a ratio, whose change two decimals would hide.
  const figure = (value) => (unit ? spell(value, unit, language) : digits(value, 4));
  const cell = (value) => (typeof value === "number" ? figure(value) : String(value ?? "—"));
  const lines = found.slice(0, SHOWN_ROWS).map((row) => row.map(cell).join(" "));
  return [...lines, ...(found.length > SHOWN_ROWS ? ["…"] : [])].join("; ") || "—";
}
