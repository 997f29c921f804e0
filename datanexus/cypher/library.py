"""The built-in templates and the workspace's own, which are read again when their files change."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache
from pathlib import Path
from time import monotonic

from datanexus.cypher import words
from datanexus.cypher.relations import relation_of
from datanexus.cypher.template import Gives, Phrasing, Template, read_template
from datanexus.errors import InputError, NotFoundError, Problem, ProblemsError
from datanexus.language.phrases import Phrases
from datanexus.language.text import key
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.workspace.live import LOOK_EVERY_SECONDS

FOLDER = "templates"
_LISTS = ("fillers", "articles", "particles", "endings", "as_of_before", "as_of_after", "follow_up", "open_question")
log = logging.getLogger(__name__)


class Templates:
    def __init__(self, templates: Iterable[Template], problems: Iterable[Problem]) -> None:
        self.by_id: Mapping[str, Template] = {template.id: template for template in templates}
        self.problems = tuple(problems)
        """Why some files are left out."""
        self.modifiers = {
            template.id: {key(word): group for group in template.written.modifiers for word in (*group.ko, *group.en)}
            for template in self.by_id.values()
        }
        keys = set[str]().union(*(each.keys for each in self.by_id.values()), *map(words.keys, _LISTS))
        self.phrases = Phrases({each: each for each in keys.union(*self.modifiers.values())})
        self._all = [(template, phrasing) for template in self.by_id.values() for phrasing in template.phrasings]
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for index, (_, phrasing) in enumerate(self._all):
            for needed in phrasing.needs[0]:
                self._by_key[needed].append(index)

    def get(self, template_id: str) -> Template:
        if template_id not in self.by_id:
            raise NotFoundError("templates.unknown_template", found=template_id, known=sorted(self.by_id))
        return self.by_id[template_id]

    def possible(self, held: Set[str]) -> list[tuple[Template, Phrasing]]:
        """The phrasings whose needed words are all among those held, in the order of their files."""
        listed = (self._all[at] for at in sorted({at for each in held for at in self._by_key.get(each, ())}))
        return [pair for pair in listed if not any(map(held.isdisjoint, pair[1].needs))]


class Library:
    """One for each workspace: `stores.shared(Library)`."""

    def __init__(self, stores: Stores) -> None:
        self._folder = stores.root / FOLDER
        self._stamps = self._look()
        self._templates = _logged(_load(self._stamps))
        self._next_look = monotonic() + LOOK_EVERY_SECONDS

    def current(self, *, fresh: bool = False) -> Templates:
        if fresh or monotonic() >= self._next_look:
            self._next_look = monotonic() + LOOK_EVERY_SECONDS
            if (stamps := self._look()) != self._stamps:
                self._templates, self._stamps = _logged(_load(stamps)), stamps
        return self._templates

    def _look(self) -> dict[Path, tuple[int, int]]:
        stats = ((path, path.stat()) for path in _files(self._folder))
        return {path: (stat.st_mtime_ns, stat.st_size) for path, stat in stats}


def gives(template_id: str | None, stores: Stores) -> Gives:
    template = stores.shared(Library).current().by_id.get(template_id or "")
    return template.written.gives if template else "findings"


def template_problems(root: Path, ontology: Ontology) -> list[Problem]:
    """All that is wrong with the workspace's own templates, short of running them."""
    templates = _load(_files(root / FOLDER))
    problems = list(templates.problems)
    for template in templates.by_id.values():
        for link in (link for statement in template.statements for link in statement.links):
            try:
                relation_of([name for name in link.types if not name.startswith("$")], ontology)
            except InputError as error:
                problems.append(Problem(error.message, template.file))
    return list(dict.fromkeys(problems))


def _files(folder: Path) -> Iterator[Path]:
    listed = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))
    return filter(Path.is_file, listed)


def _logged(templates: Templates) -> Templates:
    for problem in templates.problems:
        log.warning("%s", problem.text())
    return templates


@cache
def _built_in() -> tuple[Template, ...]:
    return tuple(read_template(path, path.name) for path in _files(Path(__file__).with_name(FOLDER)))


def _load(paths: Iterable[Path]) -> Templates:
    """A workspace's template comes before the built-in ones, and replaces one with its id."""
    own: dict[str, Template] = {}
    problems: list[Problem] = []
    for path in paths:
        name = f"{FOLDER}/{path.name}"
        try:
            template = read_template(path, name)
            if (first := own.setdefault(template.id, template)) is not template:
                problems.append(Problem(Message("templates.repeated_id", {"id": first.id, "file": first.file}), name))
        except ProblemsError as error:
            problems += error.problems
        except InputError as error:
            problems.append(Problem(error.message, name))
    return Templates([*own.values(), *(each for each in _built_in() if each.id not in own)], problems)
