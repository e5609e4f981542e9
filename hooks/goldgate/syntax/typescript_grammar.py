"""Loading tree-sitter's two grammars of TypeScript."""

import importlib
import importlib.machinery
import importlib.util
from functools import cache
from types import ModuleType

from tree_sitter import Language, Parser

_PACKAGE = "tree_sitter_typescript"


@cache
def parser(*, has_elements: bool) -> Parser:
    """``<T>x`` is a cast in TypeScript and an element everywhere else."""
    grammars = _compiled_part() or importlib.import_module(_PACKAGE)
    if has_elements:
        return Parser(Language(grammars.language_tsx()))
    return Parser(Language(grammars.language_typescript()))


def _compiled_part() -> ModuleType | None:
    """The package itself imports `importlib.resources` for its queries, which costs more than a small file's audit."""
    package = importlib.util.find_spec(_PACKAGE)
    folders = package.submodule_search_locations if package else None
    spec = importlib.machinery.PathFinder.find_spec(f"{_PACKAGE}._binding", folders or [])
    if spec is None or spec.loader is None:
        return None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
