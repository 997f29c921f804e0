// The stewards' console: the list of views, and which of them the address shows.
import { notice } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { start } from "../shell/start.js";
import { t } from "../shell/words.js";
import { auditView } from "./audit.js";
import { documentsView } from "./documents.js";
import { glossaryView } from "./glossary/view.js";
import { missingWordsView } from "./missing-words.js";
import { navigation, recount } from "./navigation.js";
import { overviewView } from "./overview.js";
import { place } from "./place.js";
import { QUEUES } from "./queue/kinds.js";
import { queueView } from "./queue/view.js";
import { syncsView } from "./syncs.js";
import { triplesView } from "./triples.js";
import { unsavedView } from "./unsaved.js";
import { usersView } from "./users.js";
import { verifiedView } from "./verified.js";

const VIEWS = {
  overview: overviewView,
  ...Object.fromEntries(Object.keys(QUEUES).map((name) => [name, queueView])),
  words: missingWordsView,
  glossary: glossaryView,
  verified: verifiedView,
  unsaved: unsavedView,
  syncs: syncsView,
  documents: documentsView,
  triples: triplesView,
  users: usersView,
  audit: auditView,
};

let frame = null;
/** A view may set `onKey(event)`, and `onQuery(query)` if it follows its own address without being drawn anew. */
let shown = {};

function show() {
  const { name: asked, query } = place();
  const name = Object.hasOwn(VIEWS, asked) ? asked : "overview";
  if (shown.name === name && shown.onQuery) return shown.onQuery(query);
  shown = { name, query, me: frame.me };
  document.title = `${t(`console.view_${name}`)} · DataNexus`;
  const main = h("main.view.stack", { tabindex: -1, "data-view": name }, VIEWS[name](shown));
  fill(frame.element, navigation(name, frame.me), main);
  recount();
  return main;
}

addEventListener("hashchange", () => {
  const main = frame?.element.isConnected && show();
  if (main instanceof Element) (main.focus({ preventScroll: true }), scrollTo(0, 0));
});
addEventListener("keydown", (event) => frame?.element.isConnected && shown.onKey?.(event));

start({
  page: "console",
  topics: ["console"],
  view(me) {
    if (me.role === "viewer") return h("main.sign-in", notice("caution", t("console.stewards_only")));
    [frame, shown] = [{ me, element: h(".console") }, {}];
    show();
    return frame.element;
  },
});
