"""What the SHACL shapes find wrong with a glossary, placed in its files."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from datanexus.errors import InputError, Problem
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import differing
from datanexus.skos.integrity import errors_around, message, violations
from datanexus.skos.rewriting import subject_lines
from datanexus.skos.shacl import Violation
from datanexus.workspace.contents import Contents, turtle_file
from datanexus.workspace.parse_cache import collector_paused
from datanexus.workspace.text import read_text


def glossary_problems(ontology: Ontology, contents: Contents) -> list[Problem]:
    lines = cache(partial(_lines, contents.root))
    problems = []
    with collector_paused():
        for found in violations(ontology.glossary):
            files = [turtle_file(name) for name, terms in contents.sources.items() if found.focus in terms]
            file, line = next(((each, at) for each in files if (at := lines(each).get(found.focus))), ("", None))
            said = message(found, ontology.glossary, ontology.settings.language)
            problems.append(Problem(said, file, line, severity="error" if found.is_error else "warning"))
    return problems


def new_violations(before: Ontology, after: Ontology) -> list[Violation]:
    """The errors that a change brings. One that the glossary already had does not stand in its way."""
    changed = after.glossary.changed_since(before.glossary)
    changed |= differing(before.glossary.resources, after.glossary.resources)
    with collector_paused():
        errors = errors_around(after.glossary, changed) if changed else []
        old = set(errors_around(before.glossary, changed)) if errors else ()
    return [each for each in errors if each not in old]


def _lines(root: Path, file: str) -> dict[str, int]:
    with suppress(InputError):
        return subject_lines(read_text(root / file))
    return {}
