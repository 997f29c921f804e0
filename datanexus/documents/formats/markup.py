"""Parsing XML that anyone may have written."""

from pathlib import Path

from lxml import etree

from datanexus.errors import InputError


def parse_xml(raw: bytes, path: Path) -> etree._Element:
    try:
        return etree.fromstring(raw.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise InputError("files.unreadable", file=path, cause=error.msg) from None
