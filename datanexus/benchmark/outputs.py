"""A report as JSON, JUnit, Markdown or HTML."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from datanexus.benchmark.report import Figure, Report, Table
from datanexus.messages import say

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def tables(report: Report) -> list[Table]:
    """All that people are shown, the figures last."""
    misses = [(each.id, each.question, each.kind, "\n".join(each.failures)) for each in report.results if each.failures]
    figures = [(each.name, _value(each), each.count, _gate(each), _state(each)) for each in report.figures]
    found = (
        Table(said("misses"), ("id", "question", "kind", "why"), misses),
        *report.tables,
        Table(said("figures"), ("figure", "value", "of", "gate", "result"), figures),
    )
    return [table for table in found if table.rows]


def verdict(report: Report) -> list[str]:
    gated = [each for each in report.figures if each.gate]
    failed = [each.name for each in gated if each.state == "fail"]
    unmeasured = [each.name for each in gated if each.state == "unmeasured"]
    lines = [*report.notes, *([said("unmeasured_gates", names=unmeasured)] if unmeasured else [])]
    if failed:
        return [*lines, said("failed", names=failed)]
    return [*lines, said("passed", count=len(gated) - len(unmeasured))] if gated else lines


def as_json(report: Report) -> str:
    figures = [asdict(each) | {"state": each.state} for each in report.figures]
    return json.dumps(asdict(report) | {"passed": report.passed, "figures": figures}, ensure_ascii=False, indent=1)


def as_junit(report: Report) -> str:
    suite = Element("testsuite", name=report.title)
    for figure in filter(lambda each: each.gate, report.figures):
        case = SubElement(suite, "testcase", classname="gates", name=figure.name)
        if figure.state != "pass":
            kind = "failure" if figure.state == "fail" else "skipped"
            SubElement(case, kind, message=f"{_value(figure)} ({_gate(figure)})")
    for each in report.results:
        name = f"{each.id}: {each.question}"
        case = SubElement(suite, "testcase", classname="questions", name=name, time=f"{each.seconds:.4f}")
        if each.failures:
            SubElement(case, "failure", message=each.failures[0]).text = "\n".join(each.failures)
    for key, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
        suite.set(key, str(len(suite.findall(f".//{tag}"))))
    return _NOT_XML.sub("", tostring(suite, "unicode"))


def as_markdown(report: Report) -> str:
    lines = [f"## {_inert(report.title)}", "", *(f"{_inert(line)}\n" for line in verdict(report))]
    for table in reversed(tables(report)):
        rows = [[_inert(shown(cell)) for cell in row] for row in (table.header, *table.rows)]
        rows.insert(1, ["---"] * len(table.header))
        lines += [f"### {table.title}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join(lines)


def as_html(report: Report) -> str:
    from jinja2 import Environment

    page = Environment(autoescape=True).from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    return page.render(report=report, verdict=verdict(report), tables=tables(report)[::-1], shown=shown)


WRITERS = {".json": as_json, ".xml": as_junit, ".md": as_markdown, ".html": as_html}


def said(key: str, /, **params: object) -> str:
    return say(f"gates.{key}", "en", **params)


def shown(cell: object) -> str:
    if isinstance(cell, bool):
        return "✓" if cell else ""
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:.3g}"
    return "—" if cell is None else str(cell)


def _value(figure: Figure) -> str:
    return said("unmeasured") if figure.value is None else shown(float(figure.value))


def _gate(figure: Figure) -> str:
    return f"{'<' if figure.gate.ceiling else '≥'} {figure.gate.limit:g}" if figure.gate else ""


def _state(figure: Figure) -> str:
    return figure.state if figure.state in ("pass", "fail") else ""


def _inert(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~!@#$]", r"\\\g<0>", " ".join(text.split()))
