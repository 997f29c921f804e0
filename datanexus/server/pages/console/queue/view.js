// The queue: the list beside the item at hand.
import { api } from "../../shell/api.js";
import { failure } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { toast } from "../../shell/toast.js";
import { language, t } from "../../shell/words.js";
import { recount } from "../navigation.js";
import { button, confirmed, empty, heading, pager, searchBox, switcher, waiting } from "../parts.js";
import { bulkCard, itemCard } from "./card.js";
import { keyed, keyHints, onKey } from "./keys.js";
import { QUEUES } from "./kinds.js";
import { PAGE, Worklist } from "./worklist.js";

export function queueView(view) {
  const [rows, pane, last, body] = [
    h(".rows.card"),
    h(".pane"),
    h(".last.row", { role: "status" }),
    h("div", waiting()),
  ];
  const desk = h(".desk", rows, pane);
  const list = new Worklist(QUEUES[view.name], draw);
  const drawn = {};

  /** Only a part whose content changed is drawn again, so focus, scrolling and a query's result stay. */
  function part(name, content, redraw) {
    const state = JSON.stringify(content);
    if (drawn[name] !== state) ((drawn[name] = state), redraw());
  }

  function draw() {
    const { current, items, selected, filter } = list;
    const nothing = t(filter.q ? "console.nothing_found" : filter.decided ? "console.nothing_decided" : "console.nothing_waits");
    part("body", current ? true : [nothing, list.total], () =>
      fill(body, current ? [desk, keyHints()] : list.total ? waiting() : empty(nothing)),
    );
    part("last", list.done.at(-1) ?? null, () => fill(last, lastDecision(list)));
    if (!current) return;
    part("rows", [items.map((item) => [item.id, item.weight]), list.total], () => drawRows(rows, list));
    part("pane", selected.size ? [...selected] : current, () =>
      fill(pane, selected.size ? bulkCard(list) : itemCard(current, list)),
    );
    markRows(rows, list);
  }

  const search = searchBox(t("console.search_items"), (q) => list.narrow({ q }));
  const states = switcher({ open: t("console.waiting"), decided: t("console.decided") }, "open", (state) =>
    list.narrow({ decided: state === "decided" }),
  );
  view.onKey = (event) => list.items && onKey(event, list, search);
  list.load().catch((error) => fill(body, failure(error)));
  return [heading(view.name, TOOLS[view.name]?.(list)), h(".toolbar", states, search, last), body];
}

const TOOLS = {
  bindings: (list) =>
    button(
      t("console.accept_all"),
      () => confirmed(t("console.accept_all_question"), t("console.accept_all"), () => list.acceptAll()),
      { symbol: "check" },
    ),
  drafts: (list) =>
    button(
      t("console.draft_more"),
      async () => {
        toast(t("console.drafted", await api.post("api/review/drafts")));
        recount();
        await list.load();
      },
      { symbol: "spark" },
    ),
};

function drawRows(rows, list) {
  const { items, total, filter } = list;
  const scrolled = rows.querySelector("ul")?.scrollTop;
  const tick = (some, label) =>
    h("input", { type: "checkbox", "aria-label": label, onchange: (event) => list.select(some, event.target.checked) });
  // A later load may have replaced the item with an equal one.
  const open = (id) => (
    list.open(list.items.find((item) => item.id === id)),
    rows.nextSibling.scrollIntoView({ block: "nearest" })
  );
  const row = (item) =>
    h(
      "li",
      tick([item], t("console.select_named", { name: item.title })),
      h("button", { type: "button", onclick: () => open(item.id) }, h("span.title", item.title), h("span.faint", summary(item))),
      item.state === "open" && item.weight > 1 && item.kind !== "held" && h("span.count", item.weight.toLocaleString(language)),
    );
  const turn = (step) => list.narrow({ offset: filter.offset + step * PAGE });
  const range = `${(filter.offset + 1).toLocaleString(language)}–${(filter.offset + items.length).toLocaleString(language)}`;
  fill(
    rows,
    h("label.check", tick(items, t("console.select_all")), t("console.items", { count: total })),
    h("ul", items.map(row)),
    pager(filter.offset > 0, filter.offset + items.length < total, turn, range),
  );
  rows.querySelector("ul").scrollTop = scrolled;
}

function markRows(rows, { items, current, selected }) {
  const scroller = rows.querySelector("ul");
  items.forEach((item, at) => {
    const row = scroller.children[at];
    row.ariaCurrent = item === current ? "true" : null;
    row.firstChild.checked = selected.has(item.id);
  });
  Object.assign(rows.querySelector("input"), {
    checked: selected.size === items.length,
    indeterminate: selected.size % items.length > 0,
  });
  const { offsetTop, offsetHeight } = scroller.children[items.indexOf(current)];
  scroller.scrollTop = Math.min(offsetTop, Math.max(scroller.scrollTop, offsetTop + offsetHeight - scroller.clientHeight));
}

function summary(item) {
  if (item.state !== "open") return `${t(`console.state_${item.state}`)} · ${item.decided_by}`;
  return item.candidates.length ? `→ ${item.candidates.map((each) => each.label).join(", ")}` : t(`console.kind_${item.kind}`);
}

function lastDecision(list) {
  if (!list.done.length) return null;
  const { items, action, released } = list.done.at(-1);
  const name = (items.length === 1 && items[0].title) || t("console.items", { count: items.length });
  const told = [t(`console.did_${action}`, { name }), released > 0 && t("console.released", { count: released })];
  return [h("span.faint", told.filter(Boolean).join(" · ")), keyed("U", t("console.undo"), () => list.undo())];
}
