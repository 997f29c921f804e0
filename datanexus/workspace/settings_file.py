"""Reads `datanexus.yaml`."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.messages import Message
from datanexus.settings import Settings
from datanexus.workspace.yaml_file import read_yaml

SETTINGS = "datanexus.yaml"
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def read_settings(root: Path, overrides: Mapping[str, Any] | None = None) -> Settings:
    if not (root / SETTINGS).is_file():
        raise InputError("workspace.no_workspace", folder=root)
    file = read_yaml(root / SETTINGS, SETTINGS)
    unset: list[Problem] = []

    def expand(value: Any, path: tuple[object, ...]) -> Any:
        if isinstance(value, dict):
            return {key: expand(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [expand(item, (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        missing = [name for name in _VARIABLE.findall(value) if name not in os.environ]
        unset.extend(file.problem(path, Message("workspace.unset_variable", {"name": name})) for name in missing)
        return _VARIABLE.sub(lambda match: os.environ.get(match[1], ""), value)

    content = {**file.content, **overrides} if overrides and isinstance(file.content, dict) else file.content
    expanded = replace(file, content=expand(content, ()))
    if unset:
        raise ProblemsError(unset)
    return expanded.parsed(Settings)
