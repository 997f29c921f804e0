import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";

/** The file input covers the whole zone, so the browser itself takes a click, a key or a drop. */
export function dropzone(label, hint, onFiles, attributes = {}) {
  async function onchange() {
    const files = [...input.files];
    Object.assign(input, { value: "", disabled: true });
    await onFiles(files).finally(() => (input.disabled = false));
  }
  const over = (on) => () => zone.classList.toggle("over", on);
  const input = h("input", {
    type: "file",
    title: "",
    onchange,
    ondragenter: over(true),
    ondragleave: over(false),
    ondrop: over(false),
    ...attributes,
  });
  const zone = h("label.dropzone", icon("plus"), h("strong", label), h("span.faint", hint), input);
  return zone;
}

export function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}
