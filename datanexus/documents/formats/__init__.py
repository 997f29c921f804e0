"""Reading a file into lines. A format's library is imported when a file needs it."""

from importlib import import_module
from pathlib import Path

from datanexus.documents.formats.lines import Content
from datanexus.errors import InputError
from datanexus.workspace.sheets import WORKBOOKS

READERS = {
    **dict.fromkeys((".md", ".markdown"), ("markdown", "read_markdown")),
    ".txt": ("markdown", "read_plain"),
    ".pdf": ("pdf", "read_pdf"),
    ".docx": ("word", "read_docx"),
    ".hwpx": ("hwpx", "read_hwpx"),
    **dict.fromkeys((".html", ".htm"), ("web", "read_html")),
    **dict.fromkeys((".csv", ".tsv", *WORKBOOKS), ("tables", "read_table")),
    ".xml": ("moleg", "read_xml"),
    ".json": ("moleg", "read_json"),
}


def read_content(raw: bytes, path: Path) -> Content:
    if path.suffix.lower() not in READERS:
        raise InputError("documents.unknown_format", file=path, formats=list(READERS))
    module, reader = READERS[path.suffix.lower()]
    content: Content = getattr(import_module(f"{__name__}.{module}"), reader)(raw, path)
    return content
