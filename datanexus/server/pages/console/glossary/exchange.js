// The glossary into a file, and a file into the glossary.
import { api, download } from "../../shell/api.js";
import { failure, field, notice } from "../../shell/controls.js";
import { openDialog, openForm } from "../../shell/dialog.js";
import { fill, h } from "../../shell/dom.js";
import { toast } from "../../shell/toast.js";
import { t } from "../../shell/words.js";
import { dropzone, formOf } from "../dropzone.js";
import { recount } from "../navigation.js";
import { button, checkbox, firstLines, section, select, waiting } from "../parts.js";

const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["ttl", "SKOS (Turtle)"],
  ["rdf", "SKOS (RDF/XML)"],
  ["jsonld", "SKOS (JSON-LD)"],
];

export function openExport() {
  const format = select(FORMATS, "xlsx");
  openForm(t("console.export"), field(t("console.format"), format), t("console.export"), () =>
    download("api/glossary/export", `glossary.${format.value}`, { query: { format: format.value } }),
  );
}

/** A file is first tried, and imported only once the steward has seen what it would do. */
export function openImport(onImported) {
  const [overwrite, outcome] = [h("input", { type: "checkbox" }), h(".stack", { role: "status" })];
  const send = (file, dry) => api.post("api/glossary/import", formOf({ file, overwrite: overwrite.checked, dry_run: dry }));

  async function confirm(file) {
    const { terms } = await send(file, false).catch((error) => (fill(outcome, failure(error)), {}));
    if (terms === undefined) return;
    dialog.close();
    toast(t("console.imported", { count: terms }));
    recount();
    onImported();
  }

  async function tryOut([file]) {
    fill(outcome, waiting());
    const shown = ({ terms, edits, conflicts, warnings }) => [
      notice("info", t(edits || conflicts.length ? "console.would_import" : "console.imported_before", { name: file.name, count: terms })),
      warnings.length > 0 && h(".plan.short", { tabindex: 0 }, notice("caution", firstLines(warnings))),
      conflicts.length > 0 && section(t("console.view_conflicts"), h(".plan.short", { tabindex: 0 }, notice("plain", firstLines(conflicts)))),
      (edits > 0 || conflicts.length > 0) && [
        conflicts.length > 0 && checkbox(t("console.overwrite"), overwrite),
        h(".row.end", button(t("console.import"), () => confirm(file), { look: "primary" })),
      ],
    ];
    overwrite.checked = false;
    fill(outcome, await send(file, true).then(shown, failure));
  }

  const dialog = openDialog(t("console.import"), [dropzone(t("console.drop_glossary"), t("console.glossary_formats"), tryOut), outcome]);
}
