import { failure, iconButton } from "./controls.js";
import { fill, h, newId } from "./dom.js";
import { t } from "./words.js";

/** A modal dialog: a sheet on a phone, and with `side` a panel at the edge. Gives the `<dialog>`. */
export function openDialog(title, content, { side = false } = {}) {
  const id = newId();
  const dialog = h(
    "dialog.dialog.card",
    {
      class: side ? "side" : null,
      "aria-labelledby": id,
      onclose: () => dialog.remove(),
      onmousedown: (event) => event.target === dialog && dialog.close(),
    },
    h("header", h("h2", { id }, title), iconButton("close", t("shell.close"), () => dialog.close())),
    h(".body.stack", content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A dialog that closes once `submit` succeeds. If it fails, the cause is shown and what was typed stays. */
export function openForm(title, fields, label, submit) {
  const [fault, confirm] = [h("div", { hidden: true }), h("button.button.primary", label)];
  const cancel = h("button.button", { type: "button", onclick: () => dialog.close() }, t("shell.cancel"));
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      fill(fault, failure(error)).hidden = confirm.disabled = false;
    }
  }
  const dialog = openDialog(title, h("form.stack", { onsubmit }, fields, fault, h(".row.end", cancel, confirm)));
  return dialog;
}
