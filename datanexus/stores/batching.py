"""Work in slices. Python 3.12 has this as `itertools.batched`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(values: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """By default, lists short enough to bind as one statement's parameters."""
    rest = iter(values)
    while batch := list(islice(rest, size)):
        yield batch
