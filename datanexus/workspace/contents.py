"""What a workspace's files say, before it is checked."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ConfigDict, RootModel

from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.term import Term, from_plain
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.workspace.parse_cache import cached, collector_paused
from datanexus.workspace.text import read_text
from datanexus.workspace.yaml_file import YamlFile, read_yaml

BINDINGS = "ontology/bindings.yaml"
VERIFIED = "ontology/verified.yaml"
SAVES = "ontology/saves.txt"

Source = Mapping[str, Term]
Stamps = Mapping[str, tuple[int, ...]]


@dataclass(frozen=True)
class Contents:
    sources: Mapping[str, Source]
    """What each Turtle file, by its stem, says about each IRI."""
    bindings: YamlFile
    verified: YamlFile
    saves: frozenset[str] = frozenset()
    """The marks that `save` left, which tell how many of a ledger's edits the files already hold."""
    stamps: Stamps = field(default_factory=dict)
    root: Path = Path()


class VerifiedQuestions(RootModel[tuple[VerifiedQuestion, ...]]):
    model_config = ConfigDict(defer_build=True)


def turtle_file(source: str) -> str:
    return f"ontology/{source}.ttl"


def file_stamps(root: Path) -> Stamps:
    """Differs once a file has changed, come or gone."""
    turtle = sorted(path.name for path in (root / "ontology").glob("*.ttl") if not path.name.startswith("."))
    stamps = {}
    for name in (*(f"ontology/{each}" for each in turtle), BINDINGS, VERIFIED, SAVES):
        with suppress(FileNotFoundError, NotADirectoryError):
            status = (root / name).stat()
            stamps[name] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    return stamps


def read_contents(root: Path, earlier: Contents | None = None) -> Contents:
    """Files that have not changed since `earlier` are not read again."""
    stamps = file_stamps(root)
    earlier = earlier or Contents({}, YamlFile(BINDINGS), YamlFile(VERIFIED))
    kept = {name for name, stamp in stamps.items() if earlier.stamps.get(name) == stamp}
    sources: dict[str, Source] = {}
    files = {name: YamlFile(name) for name in (BINDINGS, VERIFIED)}
    problems: list[Problem] = []
    with collector_paused():
        for name in stamps:
            with noting(problems):
                if name.endswith(".ttl"):
                    source = Path(name).stem
                    sources[source] = earlier.sources[source] if name in kept else _read_source(root, name)
                elif name in files:
                    before = earlier.bindings if name == BINDINGS else earlier.verified
                    files[name] = before if name in kept else _read_yaml(root, name)
    if problems:
        checks: tuple[tuple[str, Callable[[YamlFile], object]], ...] = (
            (BINDINGS, bindings_in),
            (VERIFIED, verified_in),
        )
        for name, check in checks:
            with noting(problems):
                check(files[name])
        raise ProblemsError(problems)
    saves = read_text(root / SAVES).split() if SAVES in stamps else ()
    return Contents(sources, files[BINDINGS], files[VERIFIED], frozenset(saves), stamps, root)


def contents_of(files: Mapping[str, bytes]) -> Contents:
    """Of an `ontology` folder that held these files."""
    with TemporaryDirectory() as root:
        (folder := Path(root, "ontology")).mkdir()
        for name, raw in files.items():
            (folder / name).write_bytes(raw)
        return read_contents(Path(root))


def bindings_in(file: YamlFile) -> Bindings:
    return file.parsed(Bindings)


def verified_in(file: YamlFile) -> tuple[VerifiedQuestion, ...]:
    return file.parsed(VerifiedQuestions).root if file.content else ()


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    """Adds what is wrong with the input to `problems`, in place of raising it."""
    try:
        yield
    except ProblemsError as error:
        problems.extend(error.problems)
    except InputError as error:
        problems.append(Problem(error.message))


def _read_source(root: Path, name: str) -> Source:
    def parse() -> Source:
        from datanexus.skos.reading import read_turtle

        return read_turtle(read_text(root / name), name)

    return cached(
        root,
        name,
        parse,
        pack=lambda terms: [term.plain() for term in terms.values()],
        unpack=lambda terms: {plain[0]: from_plain(plain) for plain in terms},
    )


def _read_yaml(root: Path, name: str) -> YamlFile:
    file: YamlFile = cached(root, name, lambda: read_yaml(root / name, name), vars, lambda kept: YamlFile(**kept))
    return file
