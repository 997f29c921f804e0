import { api } from "../shell/api.js";
import { notice } from "../shell/controls.js";
import { openForm } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { toast } from "../shell/toast.js";
import { t } from "../shell/words.js";
import { recount } from "./navigation.js";
import { button, empty, heading, paged, time } from "./parts.js";
import { href } from "./place.js";
import { changeList } from "./statements.js";

const TONES = { succeeded: "good", running: "info", held: "caution", failed: "danger", interrupted: "danger" };
const COUNTS = ["added", "changed", "removed", "held", "proposed", "personal"];
const SHOWN_NEW = 200;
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
  const tools = [button(t("console.push"), openPush, { symbol: "upload" }), button(t("console.sync_now"), sync, { look: "primary", symbol: "retry" })];
  return [heading("syncs", tools), list];
}

async function openPush() {
  const { version, changes } = await api.get("api/datahub/push");
  if (!changes.length) return toast(t("console.nothing_to_push"));
  const counts = { count: changes.length, fresh: changes.filter((change) => change.is_new).length };
  // What DataHub already has comes first, since only there can a push take something away.
  const shown = changes.toSorted((a, b) => a.is_new - b.is_new).filter((change, at) => !change.is_new || at < SHOWN_NEW);
  openForm(t("console.push"), [notice("info", t("console.push_plan", counts)), h(".plan", { tabindex: 0 }, changeList(shown, changes.length))], t("console.push"), async () => {
    await api.post("api/datahub/push", { version });
    toast(t("console.pushed", counts));
  }).classList.add("wide");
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
