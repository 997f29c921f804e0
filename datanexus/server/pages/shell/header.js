import { api, session } from "./api.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";
import { language, switchLanguage, t } from "./words.js";

const PAGES = { chat: "./#/", console: "console" };

export function header(page, redraw) {
  const { me } = session;
  const link = ([name, href]) => h("a.button.quiet", { href, "aria-current": name === page ? "page" : null }, t(`shell.page_${name}`));
  return h(
    "header.header",
    h("a.brand", { href: PAGES.chat, "aria-label": "DataNexus" }, h("img", { src: "static/shell/logo.svg", alt: "" }), h("span", "DataNexus")),
    me && me.role !== "viewer" && h("nav", { "aria-label": t("shell.pages") }, Object.entries(PAGES).map(link)),
    h(".switches", languageSwitch(redraw), themeSwitch(), me && account(me)),
  );
}

function languageSwitch(redraw) {
  async function onclick() {
    await switchLanguage();
    await redraw();
    document.getElementById("language").focus();
  }
  return h("button.button.quiet", { id: "language", lang: language === "ko" ? "en" : "ko", onclick }, t("shell.other_language"));
}

function themeSwitch() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  const button = iconButton(other === "dark" ? "moon" : "sun", t(`shell.theme_${other}`), () => {
    // Choosing the system's own theme goes back to following the system.
    for (const store of [dataset, localStorage]) {
      if (other === system) delete store.theme;
      else store.theme = other;
    }
    const next = themeSwitch();
    button.replaceWith(next);
    next.focus();
  });
  return button;
}

function account(me) {
  async function signOut() {
    // A request that is still under way would otherwise say that the session has expired.
    session.onEnd = () => {};
    await api.delete("auth/session");
    location.replace("./");
  }
  return [
    h("button.button.quiet.square", { popovertarget: "account", "aria-label": t("shell.account", me) }, h("span.avatar", [...me.name][0])),
    h(
      ".account.card",
      { id: "account", popover: true },
      h(".stack", h("div", h("strong", me.name), h("p.faint", t(`shell.role_${me.role}`))), h("button.button", { onclick: signOut }, t("shell.sign_out"))),
    ),
  ];
}
