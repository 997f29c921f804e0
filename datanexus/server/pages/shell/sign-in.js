import { api, session } from "./api.js";
import { failure, field, notice } from "./controls.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

const TOKEN_LINK = /^#token=(.+)/;
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

// Pasted into a tab that is already here, such a link changes only the fragment.
addEventListener("hashchange", () => TOKEN_LINK.test(location.hash) && !session.me && location.reload());

/** Whoever is signed in, or null. A `#token=…` link signs in: a fragment is never sent, so no log can hold it. */
export async function whoIsHere() {
  const token = TOKEN_LINK.exec(location.hash)?.[1];
  if (token) history.replaceState(null, "", location.pathname);
  const me = await unlessStranger(api.get("api/me"));
  if (me && sessionStorage.destination) {
    history.replaceState(null, "", sessionStorage.destination);
    delete sessionStorage.destination;
  }
  // On a shared server, such a link could put a colleague into its sender's account unawares.
  return me ?? (token && LOOPBACK.includes(location.hostname) ? unlessStranger(openSession(token)) : null);
}

export async function signInView(signedIn, { expired }) {
  const { oidc } = await api.get("auth/methods");
  const remember = () => (sessionStorage.destination = location.href);
  return h(
    "main.sign-in",
    h(
      ".card.stack",
      h(".stack.tight", h("h1", t("shell.sign_in_title")), h("p.faint", t("shell.tagline"))),
      expired && notice("info", t("shell.expired")),
      oidc && h("a.button.primary", { href: "auth/oidc/login", onclick: remember }, t("shell.sign_in_oidc")),
      tokenForm(signedIn, !oidc),
    ),
  );
}

function tokenForm(signedIn, primary) {
  const token = h("input.input", { type: "password", required: true, autofocus: primary, autocomplete: "current-password" });
  const hint = h("div", h("p.faint", t("shell.token_hint")));
  async function onsubmit(event) {
    event.preventDefault();
    try {
      const me = await unlessStranger(openSession(token.value));
      if (me) return signedIn(me);
      fill(hint, notice("danger", t("shell.token_wrong")));
    } catch (error) {
      fill(hint, failure(error));
    }
  }
  const submit = h("button.button", { class: primary ? "primary" : null }, t("shell.sign_in"));
  return h("form.stack", { onsubmit }, field(t("shell.token"), token), submit, hint);
}

/** Encoded, because a header cannot hold what a keyboard left in Korean would type. */
function openSession(token) {
  return api.post("auth/session", undefined, { headers: { Authorization: `Bearer ${encodeURIComponent(token.trim())}` } });
}

function unlessStranger(asking) {
  return asking.catch((error) => (error.status === 401 ? null : Promise.reject(error)));
}
