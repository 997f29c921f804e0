// A form beside what saving it would do. Only what has been previewed, and breaks nothing, can be saved.
import { api } from "../../shell/api.js";
import { failure } from "../../shell/controls.js";
import { openDialog } from "../../shell/dialog.js";
import { fill, h } from "../../shell/dom.js";
import { toast } from "../../shell/toast.js";
import { t } from "../../shell/words.js";
import { recount } from "../navigation.js";
import { debounced } from "../parts.js";
import { impactView } from "./impact.js";

const TYPING_MS = 450;

/** `wanted()` gives `{terms, bindings, deletions}` as the form now stands. */
export function openEditor(title, fields, wanted, onSaved, label = t("console.save")) {
  const [shown, save] = [h(".stack"), h("button.button.primary", { disabled: true }, label)];
  const panel = h(
    "aside.impact.stack.tight",
    { "aria-live": "polite" },
    h("h3.row", t("console.before_saving"), h("span.spinner")),
    shown,
  );
  let [previewed, running] = [null, false];

  /** One at a time: each may run the saved questions against the database. */
  async function preview() {
    if (running) return;
    const drafts = wanted();
    const ready = form.checkValidity() && !isEmpty(drafts);
    running = true;
    const found = ready && (await api.post("api/glossary/preview", drafts).catch((error) => error));
    running = false;
    if (JSON.stringify(drafts) !== JSON.stringify(wanted())) return preview();
    if (!found) fill(shown, h("p.faint", t(isEmpty(drafts) ? "console.nothing_changed" : "console.fill_in")));
    else fill(shown, found instanceof Error ? failure(found) : impactView(found));
    previewed = found.breaks?.length === 0 ? { ...drafts, revision: found.revision } : null;
    [save.disabled, panel.ariaBusy] = [!previewed, null];
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (save.disabled) return;
    save.disabled = true;
    try {
      await api.post("api/glossary/edits", previewed);
    } catch (error) {
      await preview();
      return shown.prepend(failure(error));
    }
    dialog.close();
    toast(t("console.saved"));
    recount();
    onSaved();
  }

  const soon = debounced(preview, TYPING_MS);
  const oninput = () => (([save.disabled, panel.ariaBusy] = [true, "true"]), soon());
  const cancel = h("button.button", { type: "button", onclick: () => dialog.close() }, t("shell.cancel"));
  const toImpact = h(
    "button.link.to-impact",
    { type: "button", onclick: () => panel.scrollIntoView() },
    t("console.before_saving"),
  );
  const form = h("form.editor", { oninput, onsubmit }, h(".stack", fields), panel, h("footer.row.end", toImpact, cancel, save));
  const dialog = openDialog(title, form);
  dialog.classList.add("wide");
  // A stray click beside the dialog must not throw away what was typed.
  dialog.addEventListener("mousedown", (event) => event.target === dialog && event.stopImmediatePropagation(), true);
  oninput();
}

/** The parts of `now` that differ from `before`. */
export function changed(before, now) {
  return Object.fromEntries(
    Object.entries(now).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])),
  );
}

function isEmpty(drafts) {
  return Object.values(drafts).every((some) => !some.length);
}
