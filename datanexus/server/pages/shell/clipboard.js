import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

/** Browsers keep the clipboard from a page served over plain HTTP; the text is then shown, ready to copy. */
export async function copy(text, done = t("shell.copied")) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    const box = h("textarea.input", { readonly: true, autofocus: true, rows: 4, value: text, "aria-label": t("shell.copy") });
    openDialog(t("shell.copy"), box);
    box.select();
  }
}
