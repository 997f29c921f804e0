import { api } from "../shell/api.js";
import { copy } from "../shell/clipboard.js";
import { field, notice } from "../shell/controls.js";
import { openDialog, openForm } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { button, confirmed, listing, loaded, time } from "./parts.js";

export function openTokens(name) {
  const revoke = ({ id }) =>
    confirmed(
      t("console.revoke_question", { id }),
      t("console.revoke"),
      async () => (await api.delete(`api/tokens/${id}`, { name }), list.reload()),
    );
  const columns = {
    ID: (token) => h(".row", h("code", token.id), token.session && h("span.badge", t("console.session"))),
    [t("console.added")]: (token) => time(token.created_at),
    [t("console.expires")]: (token) => time(token.expires_at),
    "": (token) => button(t("console.revoke"), () => revoke(token), { look: "danger" }),
  };
  const list = loaded(async () => {
    const tokens = await api.get("api/tokens", { name });
    return tokens.length ? listing(tokens, columns) : h("p.faint", t("console.no_tokens"));
  });
  function issue() {
    const days = h("input.input", { type: "number", min: 1, autofocus: true });
    openForm(t("console.new_token"), field(t("console.token_days"), days), t("console.create"), async () => {
      showGrant(await api.post("api/tokens", { name, days: days.valueAsNumber || null }));
      list.reload();
    });
  }
  openDialog(`${t("console.tokens")}: ${name}`, [
    list,
    h("div", button(t("console.new_token"), issue, { symbol: "plus" })),
  ]).classList.add("wide");
}

export function showGrant({ name, token }) {
  openDialog(`${t("console.new_token")}: ${name}`, [
    notice("caution", t("console.shown_once")),
    h("pre.secret", token),
    h(
      ".row.end",
      button(t("shell.copy"), () => copy(token), { look: "primary", symbol: "copy" }),
    ),
  ]);
}
