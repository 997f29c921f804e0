import { api } from "../shell/api.js";
import { field, iconButton, notice } from "../shell/controls.js";
import { openDialog } from "../shell/dialog.js";
import { fill, h, newId } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { dropzone, formOf } from "./dropzone.js";
import { recount } from "./navigation.js";
import { button, confirmed, empty, heading, paged, searchBox, time } from "./parts.js";
import { judgedView } from "./verdicts.js";

const TONES = { added: "good", replaced: "good", unchanged: "plain", skipped: "danger" };

export function documentsView() {
  let [all, wanted] = [null, ""];
  const [outcomes, collections] = [h(".stack.tight", { role: "status" }), h("datalist", { id: newId() })];
  const collection = h("input.input", { list: collections.id, maxlength: 200 });
  const refresh = () => ((all = null), recount(), list.reload());

  async function read({ limit, offset }) {
    all ??= (await api.get("api/documents")).sort((a, b) => b.added_at.localeCompare(a.added_at));
    fill(
      collections,
      [...new Set(all.map((each) => each.collection))].map((value) => h("option", { value })),
    );
    return all.filter((each) => `${each.name} ${each.collection}`.toLowerCase().includes(wanted)).slice(offset, offset + limit);
  }

  async function upload(files) {
    fill(outcomes);
    for (const file of files) {
      const waiting = outcomes.appendChild(h(".row.faint", h("span.spinner"), file.name));
      const outcome = await api
        .post("api/documents", formOf({ file, collection: collection.value }))
        .catch((error) => ({ status: "skipped", reason: error.message }));
      waiting.replaceWith(outcomeNotice(file.name, outcome));
    }
    await refresh();
  }

  const remove = ({ name }) =>
    confirmed(
      t("console.remove_document", { name }),
      t("console.remove"),
      async () => (await api.delete("api/documents", { name }), refresh()),
    );
  const columns = {
    [t("console.document")]: (each) => h("div", h("strong", each.name), h("p.faint", each.file)),
    [t("console.collection")]: (each) => each.collection,
    [t("console.passages")]: (each) => each.passages,
    [t("console.added")]: (each) => time(each.added_at),
    "": (each) =>
      h(
        ".row",
        button(t("console.extract"), () => extract(each.name)),
        iconButton("trash", t("console.remove_named", each), () => remove(each)),
      ),
  };
  const list = paged(read, columns, empty(t("console.no_documents"), "document"));
  return [
    heading("documents"),
    h(
      ".intake",
      dropzone(t("console.drop_documents"), t("console.document_formats"), upload, { multiple: true }),
      h(".stack.tight", field(t("console.collection"), collection), h("p.faint", t("console.collection_hint")), collections),
    ),
    outcomes,
    h(
      ".toolbar",
      searchBox(t("console.search_documents"), (text) => ((wanted = text.toLowerCase()), list.restart())),
    ),
    list,
  ];
}

function outcomeNotice(name, { status, passages, reason, warnings = [] }) {
  const told = t(`console.upload_${status}`, { name, count: passages });
  return notice(warnings.length ? "caution" : TONES[status], [told, reason, ...warnings].filter(Boolean).join("\n"));
}

async function extract(name) {
  const judged = await api.post("api/triples/extraction", { document: name });
  recount();
  openDialog(name, judgedView(judged)).classList.add("wide");
}
