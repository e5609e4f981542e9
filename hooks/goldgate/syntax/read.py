"""Reading a source file: its language's reader turns it into terms, and the evaluator turns those into values."""

from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type
from goldgate.syntax.evaluate import Evaluator
from goldgate.syntax.program import Program
from goldgate.syntax.source import Source
from goldgate.syntax.values import Expression

LANGUAGES = (FileType.PYTHON, FileType.TYPESCRIPT, FileType.TSX, FileType.JAVASCRIPT)


def read_source(text: str, path: str) -> list[Expression]:
    """Every outermost expression of the file, in source order. Raises InputError if it does not parse."""
    program = read_program(text, path)
    evaluator = Evaluator(program)
    expressions = []
    for statement in sorted(program.statements, key=lambda statement: statement.term.start):
        value = evaluator.value(statement.term)
        expressions.append(Expression(statement.scope, statement.name, value))
    return expressions


def read_program(text: str, path: str) -> Program:
    """The file's terms and scopes, not evaluated. Raises InputError if it, or a cell of it, does not parse."""
    kind = file_type(path)
    if kind is FileType.NOTEBOOK:
        from goldgate.syntax.notebook import read_notebook

        notebook = read_notebook(text, path)
        if notebook.broken_cells:
            raise notebook.broken_cells[0].error
        return notebook.program
    if kind not in LANGUAGES:
        raise InputError(path, "is not Python, TypeScript or JavaScript")

    source = Source(text, path)
    if kind is FileType.PYTHON:
        from goldgate.syntax.python import read_python

        return read_python(source)

    from goldgate.syntax.typescript import read_typescript

    return read_typescript(source)
