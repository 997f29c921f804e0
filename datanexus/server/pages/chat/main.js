// The chat page: which conversation is open, and the keys that work everywhere on it.
import { session } from "../shell/api.js";
import { composing, h } from "../shell/dom.js";
import { start } from "../shell/start.js";
import { toast } from "../shell/toast.js";
import { conversationAddress, NEW, readAddress } from "./addresses.js";
import { chooseArea, loadAreas } from "./areas.js";
import { Conversation } from "./conversation.js";
import { refresh, saved } from "./saved.js";
import { sidebar } from "./sidebar.js";
import { thread } from "./thread.js";
import { showPins } from "./tools.js";

const MAX_LINKED_QUESTIONS = 21;

let [conversation, page] = [];

function show(next) {
  if (conversation) conversation.onChange = () => {};
  conversation?.stop();
  conversation = next;
  let addressed = next.kept;
  next.onChange = () => {
    // Only once, and only over the blank address, or it could undo a click on a link that is not yet followed.
    if (next.kept && !addressed && location.hash === NEW) history.replaceState(null, "", conversationAddress(next.id));
    addressed = next.kept;
    page?.thread.update();
  };
  page?.thread.update();
  page?.sidebar.update();
  page?.thread.focus();
}

async function follow() {
  const { hash } = location;
  const { id, questions, area } = readAddress(hash);
  if (id && id === conversation?.id) return;
  const reopened = id && (await Conversation.reopen(id).catch((error) => toast(error.message)));
  if (location.hash !== hash) return reopened && reopened.stop();
  // So that going back, or reloading, does not ask a link's questions once more.
  if (!reopened) history.replaceState(null, "", NEW);
  show(reopened || new Conversation());
  if (reopened || questions.length) chooseArea(reopened ? reopened.turns.at(-1).area : area);
  for (const question of questions.slice(-MAX_LINKED_QUESTIONS)) conversation.ask(question, area ?? undefined);
}

async function view() {
  await loadAreas();
  if (!conversation) {
    refresh();
    await follow();
    if (!conversation) show(new Conversation());
  }
  const current = () => conversation;
  page = { thread: thread(current), sidebar: sidebar(current, follow) };
  return h(".chat", page.sidebar.element, page.thread.element);
}

saved.onChange = () => {
  page?.sidebar.update();
  showPins();
};
addEventListener("hashchange", () => session.me && follow());
addEventListener("keydown", (event) => {
  if (!page || composing(event) || document.querySelector("dialog[open], :popover-open")) return;
  if (event.key === "Escape") conversation.stop();
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, textarea")) {
    event.preventDefault();
    page.thread.focus(true);
  }
});
start({ page: "chat", topics: ["chat"], view });
