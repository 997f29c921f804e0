import { digits } from "../answer/numbers.js";
import { api } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { language, moment, t } from "../shell/words.js";
import { heading, loaded, percent, switcher } from "./parts.js";
import { href } from "./place.js";
import { QUEUES, waitingIn } from "./queue/kinds.js";
import { heldNotice } from "./unsaved.js";

const SPANS = [7, 30, 90];
const ROUTES = ["GOVERNED_SQL", "CYPHER_TEMPLATE", "DOCUMENT_SEARCH", "LLM_FALLBACK"];
const STANDINGS = ["ACCEPT", "REMAP", "REVIEW", "REJECT"];
const AGES = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export function overviewView() {
  let days = 30;
  const body = loaded(async () => figures(await api.get("api/overview", { days })));
  const spans = Object.fromEntries(SPANS.map((count) => [count, t("console.days", { count })]));
  return [
    heading(
      "overview",
      switcher(spans, days, (chosen) => ((days = chosen), body.reload())),
    ),
    heldNotice(),
    body,
  ];
}

function figures(found) {
  const { backlog, model, statuses } = found;
  const queues = Object.keys(QUEUES).map((name) => [
    h("a", { href: href(name) }, t(`console.view_${name}`)),
    waitingIn(name, backlog.waiting),
  ]);
  const drafts =
    backlog.drafts_decided > 0 &&
    h("p.faint", t("console.drafts_unchanged", { count: backlog.drafts_decided, share: percent(backlog.drafts_unchanged) }));
  return [
    h(
      "dl.tiles",
      tile("questions", found.questions.toLocaleString(language), t("console.answered_count", { count: statuses.answered ?? 0 })),
      tile(
        "unanswered",
        percent(found.unanswered_rate),
        t("console.unanswered_parts", { refused: statuses.refused ?? 0, clarify: statuses.clarify ?? 0 }),
      ),
      tile("latency", duration(found.median_ms), `P95 ${duration(found.p95_ms)}`),
      tile(
        "cost",
        digits(model.usage.cost, 4),
        t("console.model_use", { count: model.calls, tokens: model.usage.prompt_tokens + model.usage.completion_tokens }),
      ),
      tile("compliance", percent(found.compliance), t("console.compliance_note")),
      tile("age", age(backlog.oldest), t("console.items", { count: queues.reduce((sum, [, count]) => sum + count, 0) })),
    ),
    panel(t("console.by_day"), columns(found.days)),
    h(
      ".panels",
      panel(t("console.by_route"), shares(ROUTES.map((route) => [t(`console.route_${route}`), found.routes[route] ?? 0]))),
      panel(t("console.by_queue"), shares(queues), drafts),
      panel(t("console.by_verdict"), shares(STANDINGS.map((name) => [t(`console.verdict_${name}`), found.verdicts[name] ?? 0]))),
    ),
  ];
}

function tile(name, value, note) {
  return h(".card", h("dt.faint", t(`console.tile_${name}`)), h("dd.value", value), h("dd.faint", note));
}

function panel(title, ...content) {
  return h("section.panel.card.stack", h("h2", title), content);
}

function bar(look, side, share) {
  const element = h("span", { class: look });
  element.style[side] = `${share * 100}%`;
  return element;
}

function shares(parts) {
  const total = parts.reduce((sum, [, count]) => sum + count, 0);
  const row = ([label, count]) =>
    h(
      "li",
      h("span", label),
      h("span.faint", count.toLocaleString(language), count > 0 && ` · ${percent(count / total)}`),
      h(".track", bar("answered", "width", count / (total || 1))),
    );
  return h("ul.shares", parts.map(row));
}

function columns(days) {
  const most = Math.max(...days.map((each) => each.answered + each.unanswered));
  const date = ({ day }) => new Date(`${day}T00:00`).toLocaleDateString(language, { month: "short", day: "numeric" });
  const column = (each) => {
    const told = t("console.day_counts", { ...each, day: date(each) });
    return h(
      "li",
      { title: told, "aria-label": told },
      ["unanswered", "answered"].map((part) => bar(part, "height", each[part] / (most || 1))),
    );
  };
  const key = (part) => h("span.key", h("span", { class: part }), t(`console.day_${part}`));
  return h(
    ".stack.tight",
    h(".ends.faint", h("span", most.toLocaleString(language)), h(".row", key("answered"), key("unanswered"))),
    h("ol.days", days.map(column)),
    h(".ends.faint", h("span", date(days[0])), h("span", date(days.at(-1)))),
  );
}

function unit(value, name, unitDisplay = "short") {
  return value.toLocaleString(language, { style: "unit", unit: name, unitDisplay, maximumFractionDigits: 1 });
}

function duration(milliseconds) {
  if (milliseconds === null) return "—";
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : unit(milliseconds / 1000, "second");
}

function age(since) {
  if (!since) return "—";
  const seconds = Math.max(0, (Date.now() - moment(since)) / 1000);
  const [name, size] = AGES.find(([, each]) => seconds >= each) ?? AGES.at(-1);
  return unit(Math.floor(seconds / size), name);
}
