import { api } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { empty, heading, paged, searchBox, time } from "./parts.js";

export function auditView() {
  let actor = "";
  const columns = {
    [t("console.time")]: (event) => time(event.at),
    [t("console.user")]: (event) => event.actor,
    [t("console.action")]: (event) => h("span.badge", event.action),
    [t("console.details")]: details,
  };
  const list = paged((page) => api.get("api/audit", { actor, ...page }), columns, empty(t("console.nothing_found"), "search"));
  return [
    heading("audit"),
    h(
      ".toolbar",
      searchBox(t("console.exact_user"), (text) => ((actor = text), list.restart())),
    ),
    list,
  ];
}

function details({ subject, detail }) {
  const told = Object.entries({ subject, ...detail }).filter(([, value]) => value !== null);
  const lines = told.map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  return h("details.event", h("summary", detail.question ?? detail.title ?? detail.sql ?? subject), h("pre", lines.join("\n")));
}
