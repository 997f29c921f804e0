import { api } from "../shell/api.js";
import { field } from "../shell/controls.js";
import { openForm } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { button, checkbox, empty, heading, paged, searchBox, select, split } from "./parts.js";
import { openTokens, showGrant } from "./tokens.js";

const ROLES = ["viewer", "steward", "admin"];
const NOBODY = { name: "", role: "viewer", groups: [], attributes: {}, disabled: false };

export function usersView() {
  let wanted = "";
  const columns = {
    [t("console.name")]: (user) =>
      h(".row", h("strong", user.name), user.disabled && h("span.badge.danger", t("console.disabled"))),
    [t("console.role")]: (user) => t(`shell.role_${user.role}`),
    [t("console.groups")]: (user) => user.groups.join(", "),
    [t("console.attributes")]: (user) => spelled(user.attributes) && h("span.lines", spelled(user.attributes)),
    "": (user) =>
      h(
        ".row",
        button(t("console.edit"), () => openUser(user, list.reload)),
        button(t("console.tokens"), () => openTokens(user.name)),
      ),
  };
  const read = async ({ limit, offset }) =>
    (await api.get("api/users")).filter((user) => user.name.toLowerCase().includes(wanted)).slice(offset, offset + limit);
  const list = paged(read, columns, empty(t("console.nothing_found"), "search"));
  return [
    heading(
      "users",
      button(t("console.add_user"), () => openUser(NOBODY, list.reload), { look: "primary", symbol: "plus" }),
    ),
    h(
      ".toolbar",
      searchBox(t("console.search_users"), (text) => ((wanted = text.toLowerCase()), list.restart())),
    ),
    list,
  ];
}

function openUser(user, onSaved) {
  const isNew = user === NOBODY;
  const name = h("input.input", { required: true, autofocus: true });
  const role = select(
    ROLES.map((each) => [each, t(`shell.role_${each}`)]),
    user.role,
  );
  const groups = h("input.input", { value: user.groups.join(", "), placeholder: t("console.with_commas") });
  const attributes = h("textarea.input", { rows: 3, value: spelled(user.attributes), placeholder: "region: north, east" });
  const disabled = h("input", { type: "checkbox", checked: user.disabled });
  const fields = [
    isNew && field(t("console.name"), name),
    field(t("console.role"), role),
    field(t("console.groups"), groups),
    field(t("console.attributes"), attributes),
    !isNew && checkbox(t("console.disabled"), disabled),
  ];
  openForm(isNew ? t("console.add_user") : user.name, fields, t("console.save"), async () => {
    // A value that holds a comma would be split in two, so what was not touched is not read back.
    const access = {
      role: role.value,
      groups: groups.value === user.groups.join(", ") ? user.groups : split(groups.value),
      attributes: attributes.value === spelled(user.attributes) ? user.attributes : parsed(attributes.value),
    };
    if (isNew) showGrant(await api.post("api/users", { name: name.value.trim(), ...access }));
    else await api.patch(`api/users?${new URLSearchParams({ name: user.name })}`, { ...access, disabled: disabled.checked });
    onSaved();
  });
}

function spelled(attributes) {
  return Object.entries(attributes)
    .map(([name, values]) => `${name}: ${values.join(", ")}`)
    .join("\n");
}

function parsed(text) {
  const attributes = new Map();
  for (const line of split(text, "\n")) {
    const [, name, values] = /^([^:=]+?)\s*[:=](.*)$/.exec(line) ?? [];
    if (!name) throw new Error(t("console.bad_attribute", { line }));
    attributes.set(name, [...(attributes.get(name) ?? []), ...split(values)]);
  }
  return Object.fromEntries(attributes);
}
