import { api } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { language, t } from "../shell/words.js";
import { debounced } from "./parts.js";
import { href } from "./place.js";
import { waitingIn } from "./queue/kinds.js";

const GROUPS = {
  decide: ["review", "words", "answers", "drafts", "conflicts", "bindings"],
  knowledge: ["glossary", "verified", "unsaved"],
  sources: ["documents", "triples", "syncs"],
  admin: ["users", "audit"],
};
const RECOUNT_MS = 400;

let waiting = {};

export function navigation(current, me) {
  const link = (name) =>
    h(
      "a",
      { href: href(name), "aria-current": name === current ? "page" : null },
      t(`console.view_${name}`),
      counted(h("span.count", { "data-count": name })),
    );
  const groups = Object.entries(GROUPS).filter(([group]) => group !== "admin" || me.role === "admin");
  const nav = h(
    "nav.views",
    { "aria-label": t("console.views") },
    link("overview"),
    groups.map(([group, names]) => [h("h2", t(`console.group_${group}`)), names.map(link)]),
  );
  requestAnimationFrame(() => nav.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" }));
  return nav;
}

/** Brings the numbers beside the queues up to date. */
export const recount = debounced(async () => {
  ({ waiting } = await api.get("api/review/backlog"));
  document.querySelectorAll("[data-count]").forEach(counted);
}, RECOUNT_MS);

function counted(badge) {
  const count = waitingIn(badge.dataset.count, waiting);
  return fill(badge, count > 0 && count.toLocaleString(language));
}
