// Pinned questions and saved conversations: a column on a wide screen, a drawer on a narrow one.
import { field, iconButton } from "../shell/controls.js";
import { openForm } from "../shell/dialog.js";
import { fill, h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { toast } from "../shell/toast.js";
import { moment, t } from "../shell/words.js";
import { askingAddress, conversationAddress, NEW } from "./addresses.js";
import { dropConversation, hasOlder, keepConversation, refresh, saved, showOlder, unpin } from "./saved.js";

const SEARCH_FROM = 8;
const PAUSE_MS = 200;
const DAY_MS = 86_400_000;

export function sidebar(current, startNew) {
  let timer;
  function oninput() {
    saved.search = search.value.trim();
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  }
  const search = h("input.input", { type: "search", maxlength: 200, value: saved.search, placeholder: t("chat.search"), "aria-label": t("chat.search"), oninput });
  const lists = h(".lists.stack", { tabindex: -1 });
  const onclick = (event) => event.target.closest("a") && panel.hidePopover();
  const fresh = h("a.button", { href: NEW, onclick: () => location.hash.length <= NEW.length && startNew() }, icon("plus"), t("chat.new"));
  const panel = h("nav.sidebar", { id: "sidebar", popover: true, "aria-label": t("chat.saved"), onclick }, fresh, search, lists);

  let drawn;
  function update() {
    // Drawing the same list anew would lose a click that has begun on it.
    const state = JSON.stringify([saved.conversations.map((each) => [each.id, each.title, ageOf(each)]), saved.pins, saved.search, saved.limit, current().id]);
    if (state === drawn) return;
    drawn = state;
    const ages = Map.groupBy(saved.conversations, ageOf);
    search.hidden = !saved.search && saved.conversations.length < SEARCH_FROM && document.activeElement !== search;
    const focused = lists.contains(document.activeElement) && (document.activeElement.getAttribute("href") ?? "");
    fill(
      lists,
      saved.pins.length > 0 && !saved.search && section(t("chat.pinned"), saved.pins.map(pinEntry)),
      [...ages].map(([age, some]) => section(t(`chat.age_${age}`), some.map((each) => conversationEntry(each, current)))),
      !saved.conversations.length && h("p.faint.none", t(saved.search ? "chat.none_found" : "chat.none_yet")),
      hasOlder() && h("button.button.quiet", { type: "button", onclick: showOlder }, t("chat.older")),
    );
    if (focused !== false) ([...lists.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused) ?? lists).focus({ preventScroll: true });
  }

  update();
  return { element: [iconButton("menu", t("chat.saved"), null, { popovertarget: "sidebar", class: "opener" }), panel], update };
}

function section(title, entries) {
  return h("section", h("h2.faint", title), h("ul", entries));
}

function pinEntry({ id, questions, area }) {
  const title = questions.join(" › ");
  return h("li", h("a", { href: askingAddress({ questions, area }), title }, icon("pin"), h("span", title)), iconButton("close", t("chat.unpin", { title }), () => unpin(id)));
}

function conversationEntry({ id, title }, current) {
  async function drop() {
    await dropConversation(id);
    if (current().id === id) location.hash = NEW;
    toast(t("chat.deleted"), { label: t("chat.undo"), run: () => keepConversation(id, title) });
  }
  function rename() {
    const name = h("input.input", { value: title, required: true, maxlength: 200, autofocus: true });
    openForm(t("chat.rename_title"), field(t("chat.title"), name), t("chat.save"), () => keepConversation(id, name.value));
    name.select();
  }
  return h(
    "li",
    h("a", { href: conversationAddress(id), title, "aria-current": current().id === id ? "page" : null }, h("span", title)),
    iconButton("edit", t("chat.rename", { title }), rename),
    iconButton("trash", t("chat.delete", { title }), drop),
  );
}

function ageOf({ last_asked_at }) {
  const days = (new Date().setHours(0, 0, 0, 0) - moment(last_asked_at)) / DAY_MS;
  return days <= 0 ? "today" : days <= 7 ? "week" : "older";
}
