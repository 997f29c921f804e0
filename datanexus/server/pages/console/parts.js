// The pieces that most views are made of.
import { spell } from "../answer/numbers.js";
import { ApiError } from "../shell/api.js";
import { failure } from "../shell/controls.js";
import { openForm } from "../shell/dialog.js";
import { fill, h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { language, t, when } from "../shell/words.js";

const PAGE = 50;
const SHOWN_LINES = 20;

export function heading(name, ...tools) {
  return h(
    "header.heading",
    h("div", h("h1", t(`console.view_${name}`)), h("p.faint", t(`console.about_${name}`))),
    h(".row", tools),
  );
}

/** While its `run` is pending, it cannot be pressed again. */
export function button(label, run, { look = "", symbol, ...attributes } = {}) {
  async function onclick() {
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    try {
      await run();
    } finally {
      made.ariaBusy = null;
    }
  }
  const made = h("button.button", { type: "button", class: look, onclick, ...attributes }, symbol && icon(symbol), label);
  return made;
}

export function waiting() {
  return h(".waiting", h("span.spinner"));
}

/** The first of `total` lines, and how many are left. */
export function firstLines(lines, total = lines.length) {
  const left = total - Math.min(lines.length, SHOWN_LINES);
  return [...lines.slice(0, SHOWN_LINES), ...(left > 0 ? [t("console.more", { count: left })] : [])].join("\n");
}

export function empty(text, symbol = "check") {
  return h(".empty.card", icon(symbol), h("p", text));
}

/** An element that shows what `draw` gives, or why it failed. Its `reload()` draws it again; a late reply is dropped. */
export function loaded(draw) {
  const element = h(".stack", waiting());
  let latest = 0;
  element.reload = async () => {
    const turn = ++latest;
    const content = await draw().catch((error) => {
      if (error instanceof ApiError) return [failure(error), h("div", button(t("shell.retry"), element.reload))];
      throw error;
    });
    if (turn === latest) fill(element, content);
  };
  element.reload();
  return element;
}

/** `columns` maps each heading to a function that gives a row's cell. On a phone each row is a card. */
export function listing(rows, columns) {
  const entries = Object.entries(columns);
  const cell = (name, content) =>
    h(
      "td",
      { "data-heading": name, class: typeof content === "number" ? "number" : null },
      typeof content === "number" ? content.toLocaleString(language) : content,
    );
  const numeric = (read) => rows.length > 0 && typeof read(rows[0]) === "number";
  return h(
    ".listing.card",
    h(
      "table.table",
      h(
        "thead",
        h(
          "tr",
          entries.map(([name, read]) => h(name ? "th" : "td", { class: numeric(read) ? "number" : null }, name)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            entries.map(([name, read]) => cell(name, read(row))),
          ),
        ),
      ),
    ),
  );
}

/** A listing of what `read({limit, offset})` gives, a page at a time. `restart()` goes back to the first. */
export function paged(read, columns, nothing) {
  let offset = 0;
  const element = loaded(async () => {
    const rows = await read({ limit: PAGE + 1, offset });
    const turn = (step) => ((offset += step * PAGE), element.reload());
    return [rows.length ? listing(rows.slice(0, PAGE), columns) : nothing, pager(offset > 0, rows.length > PAGE, turn)];
  });
  element.restart = () => ((offset = 0), element.reload());
  return element;
}

export function pager(back, on, turn, between) {
  const step = (label, way, possible) => button(label, () => turn(way), { disabled: !possible });
  return (
    (back || on) &&
    h(".row.pager", step(t("console.previous"), -1, back), h("span.faint", between), step(t("console.next"), 1, on))
  );
}

/** One of a few. `labels` maps each value to its text. */
export function switcher(labels, chosen, onChoose) {
  const choose = (value, pressed) => {
    for (const each of group.children) each.ariaPressed = each === pressed;
    onChoose(value);
  };
  const option = ([value, label]) =>
    h(
      "button",
      { type: "button", "aria-pressed": value === String(chosen), onclick: (event) => choose(value, event.currentTarget) },
      label,
    );
  const group = h(".switcher", { role: "group" }, Object.entries(labels).map(option));
  return group;
}

export function searchBox(label, onSearch) {
  const input = h("input.input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    maxlength: 200,
    oninput: debounced(() => onSearch(input.value.trim()), 200),
  });
  return input;
}

export function select(options, value) {
  return h(
    "select.input",
    { value: value ?? "" },
    options.map(([each, label]) => h("option", { value: each }, label)),
  );
}

export function checkbox(label, input) {
  return h("label.check", input, label);
}

export function section(title, ...content) {
  return h("section.stack.tight", h("h3", title), content);
}

export function confirmed(question, label, act) {
  openForm(label, h("p.lines", question), label, act);
}

export function time(stamp) {
  return stamp ? h("time", when(stamp)) : "—";
}

export function percent(share) {
  return spell(share, "%", language);
}

/** What was typed with commas or line breaks between. */
export function split(text, separator = /[,\n]/) {
  return text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function debounced(run, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, milliseconds);
  };
}
