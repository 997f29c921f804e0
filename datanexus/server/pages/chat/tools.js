// What can be done with an answer: download it, pin it, link to it, and report it.
import { api, download } from "../shell/api.js";
import { copy } from "../shell/clipboard.js";
import { field } from "../shell/controls.js";
import { openForm } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { toast } from "../shell/toast.js";
import { language, t, when } from "../shell/words.js";
import { askingAddress } from "./addresses.js";
import { pin, saved, unpin } from "./saved.js";

const MAX_NAME = 60;

export function tools(turn) {
  const { answer } = turn;
  const answered = answer.status === "answered";
  const tables = (answer.parts.length ? answer.parts : [answer]).filter((part) => part.rows.length);
  const downloads = (part, at) => ["xlsx", "csv"].map((format) => downloadButton(turn, part, format, tables.length > 1 ? ` ${at + 1}` : ""));
  return h(
    ".tools.row",
    tables.map(downloads),
    answered && [pinButton(turn), tool("link", t("chat.link"), () => copyLink(turn))],
    tool("flag", t(answered ? "chat.wrong" : "chat.tell"), () => report(turn), { class: "report" }),
  );
}

/** A pin that was removed in the sidebar is no longer shown as set. */
export function showPins() {
  for (const button of document.querySelectorAll("[data-pin]")) button.ariaPressed = saved.pins.some(({ id }) => id === button.dataset.pin);
}

function tool(name, label, onclick, attributes = {}) {
  return h("button.button.quiet", { type: "button", onclick, ...attributes }, icon(name), h("span", label));
}

function downloadButton({ question }, { columns, rows, reading, notes, truncated, trust }, format, number) {
  const name = `${format === "csv" ? "CSV" : "Excel"}${number}`;
  async function save({ currentTarget: button }) {
    if (button.ariaBusy) return;
    const cut = truncated && t("answer.truncated", { count: rows.length });
    const about = [question, reading, trust && `${t(`answer.trust_${trust}`)}: ${t(`answer.trust_${trust}_means`)}`, cut, ...notes, when(new Date().toISOString())];
    const stem = [...question.replace(/[\\/:*?"<>|\s]+/g, " ").trim()].slice(0, MAX_NAME).join("") + number;
    const file = `${truncated ? t("chat.file_cut", { stem, count: rows.length }) : stem}.${format}`;
    button.ariaBusy = true;
    await download("api/sheets", file, { body: { format, columns, rows, language, about: about.filter(Boolean) } }).finally(() => (button.ariaBusy = null));
  }
  return tool("download", name, save, { "aria-label": t("chat.download", { name }) });
}

function pinButton(turn) {
  const pinned = () => saved.pins.some(({ id }) => id === turn.pin);
  turn.pin ??= saved.pins.find(({ questions, area }) => questions.length === 1 && questions[0] === turn.question && area === turn.area)?.id;
  async function toggle() {
    if (pinned()) return unpin(turn.pin);
    button.dataset.pin = turn.pin = (await pin(turn.id)).id;
    showPins();
  }
  const button = tool("pin", t("chat.pin"), toggle, { "aria-pressed": pinned(), "data-pin": turn.pin });
  return button;
}

async function copyLink(turn) {
  const rerun = await api.get(`api/answers/${turn.id}/questions`);
  await copy(new URL(askingAddress(rerun), location).href, t("chat.link_copied"));
}

function report(turn) {
  const comment = h("textarea.input", { rows: 4, maxlength: 4000, autofocus: true, placeholder: t("chat.report_example") });
  const fields = [h("blockquote.quoted", turn.question), field(t("chat.report_comment"), comment), h("p.faint", t("chat.report_holds"))];
  openForm(t("chat.report_title"), fields, t("chat.report_send"), async () => {
    await api.post(`api/answers/${turn.id}/report`, { comment: comment.value });
    toast(t("chat.report_sent"));
  });
}
