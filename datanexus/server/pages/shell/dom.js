// Builds elements. A string always becomes a text node, so nothing that a user wrote can become markup.

/** `h("button.button.primary", {onclick, disabled}, "Save")`. The attributes may be left out. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);
}

/** Replaces an element's children. Lists are flattened; null, undefined, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** The text, with each occurrence of `part` in a `<mark>`. */
export function marked(text, part) {
  if (!part) return [text];
  const pattern = new RegExp(`(${part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((piece, at) => (at % 2 ? h("mark", piece) : piece));
}

/** Whether a key belongs to an input method. Safari ends the composition first, and tells only by the key code. */
export function composing(event) {
  return event.isComposing || event.keyCode === 229;
}

let ids = 0;

export function newId() {
  return `id-${++ids}`;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  const { value, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, given] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), given);
    else if (given === null || given === undefined) continue;
    else if (typeof given === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, given);
    else element.setAttribute(name, given);
  }
  if (classes.length) element.classList.add(...classes);
  fill(element, rest);
  if (value !== undefined) element.value = value;
  return element;
}
