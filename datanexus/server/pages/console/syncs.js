import { api } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { recount } from "./navigation.js";
import { button, empty, heading, paged, time } from "./parts.js";
import { href } from "./place.js";

const TONES = { succeeded: "good", running: "info", held: "caution", failed: "danger", interrupted: "danger" };
const COUNTS = ["added", "changed", "removed", "held", "proposed", "personal"];
const QUEUE_OF = { held: "conflicts", proposed: "bindings" };

export function syncsView() {
  const columns = {
    [t("console.started")]: (job) => time(job.started_at),
    [t("console.status")]: (job) => h("span.badge", { class: TONES[job.status] }, t(`console.sync_${job.status}`)),
    [t("console.origin")]: (job) => `${job.source} · ${t(`console.trigger_${job.trigger}`)}`,
    [t("console.outcome")]: outcome,
  };
  const list = paged((page) => api.get("api/syncs", page), columns, empty(t("console.no_syncs"), "retry"));
  const sync = () => api.post("api/syncs").finally(() => (recount(), list.restart()));
  return [heading("syncs", button(t("console.sync_now"), sync, { look: "primary", symbol: "retry" })), list];
}

function outcome(job) {
  const part = (name) =>
    h(
      QUEUE_OF[name] ? "a" : "span",
      { href: QUEUE_OF[name] && href(QUEUE_OF[name]) },
      t(`console.synced_${name}`, { count: job[name] }),
    );
  const parts = COUNTS.filter((name) => job[name]).map(part);
  return job.error ?? (parts.length ? h(".row", parts) : job.finished_at && t("console.no_change"));
}
