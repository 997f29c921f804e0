import { fill, h } from "../shell/dom.js";
import { language as pageLanguage, t } from "../shell/words.js";
import { cellText, isNumeric } from "./cells.js";

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const SHORT_TEXT = 24;

/** A sortable table that draws its rows as they are asked for. */
export function table({ columns, rows, language = pageLanguage }) {
  const numeric = columns.map((column, at) => isNumeric(rows, at, column));
  const fractional = numeric.map((is, at) => is && rows.some((row) => row[at] % 1));
  const [body, more] = [h("tbody"), h("button.more", { type: "button", onclick: showMore })];
  const align = (at) => ({ class: numeric[at] && (columns[at].kind !== "group" || columns[at].unit || fractional[at]) ? "number" : null });
  const heads = columns.map((column, at) =>
    h("th", { scope: "col", ...align(at) }, h("button", { type: "button", onclick: () => sortBy(at) }, column.name)),
  );
  let [ordered, shown] = [rows, FIRST_ROWS];

  function draw() {
    const cell = (value, at) => {
      const text = cellText(value, columns[at], language, fractional[at]);
      return h(text.length > SHORT_TEXT ? "td.long" : "td", align(at), text);
    };
    fill(body, ordered.slice(0, shown).map((row) => h("tr", row.map(cell))));
    more.hidden = shown >= rows.length;
    more.textContent = t("answer.more_rows", { shown, count: rows.length });
  }

  function showMore() {
    shown += MORE_ROWS;
    draw();
    if (more.hidden) frame.focus({ preventScroll: true });
  }

  /** Each click goes on: the natural direction, the other, and back to the answer's own order. */
  function sortBy(at) {
    const cycle = numeric[at] ? ["descending", "ascending"] : ["ascending", "descending"];
    const direction = cycle[cycle.indexOf(heads[at].ariaSort) + 1] ?? null;
    heads.forEach((head, each) => (head.ariaSort = each === at ? direction : null));
    ordered = direction ? sorted(rows, at, columns[at], direction === "ascending" ? 1 : -1, language) : rows;
    draw();
  }

  const frame = h(".scroll", { tabindex: 0, role: "group", "aria-label": t("answer.table") }, h("table.table", h("thead", h("tr", heads)), body));
  draw();
  return h(".result", frame, more);
}

function sorted(rows, at, column, sign, language) {
  const { compare } = new Intl.Collator(language, { numeric: true });
  // Weekdays have labels too, but an order of their own.
  const key = (value) => (column.labels && !column.grain && value !== null ? cellText(value, column, language) : value);
  return rows.toSorted((first, second) => {
    const [a, b] = [key(first[at]), key(second[at])];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : compare(a, b));
  });
}
