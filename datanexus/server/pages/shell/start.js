// Starts a page: its wording, the sign-in, the header, and then the page's own view.
import { ApiError, session } from "./api.js";
import { failure } from "./controls.js";
import { fill, h } from "./dom.js";
import { header } from "./header.js";
import { signInView, whoIsHere } from "./sign-in.js";
import { toast, toasts } from "./toast.js";
import { loadWords, t } from "./words.js";

/** `view(me)` gives what stands under the header. It is called again when the language changes. */
export async function start({ page, topics, view }) {
  let expired = false;

  async function draw() {
    const content = await (session.me ? view(session.me) : signInView(signedIn, { expired }));
    fill(document.body, header(page, draw), content, toasts);
    document.querySelector("[autofocus]")?.focus({ preventScroll: true });
  }

  function signedIn(me) {
    // What the page still holds belongs to whoever was signed in before.
    if (expired) return location.reload();
    session.me = me;
    return draw();
  }

  session.onEnd = () => {
    [session.me, expired] = [null, true];
    draw();
  };
  addEventListener("unhandledrejection", tellOfFailure);
  await loadWords(["shell", "answer", ...topics]);
  try {
    await signedIn(await whoIsHere());
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const retry = h("button.button", { onclick: () => location.reload() }, t("shell.retry"));
    fill(document.body, h("main.sign-in", h(".card.stack", failure(error), retry)));
  }
}

/** So that a click whose request fails needs no handler of its own. */
function tellOfFailure(event) {
  const { reason } = event;
  if (reason instanceof ApiError && reason.status !== 401) toast([reason.message, ...reason.problems].join("\n"));
  if (reason instanceof ApiError || reason?.name === "AbortError") event.preventDefault();
}
