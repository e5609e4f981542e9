"""Writing a log. The writer guesses, resolves and judges nothing."""

import json
import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from goldgate.core.errors import InputError
from goldgate.core.lines import unix_lines
from goldgate.results.log import ANSWER_HEADING, EXACT_ANSWER, VERSION, VERSION_KEY, Log
from goldgate.results.markdown import fenced, inline, table
from goldgate.results.reader import parse_log

_INVISIBLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]"


def write_log(
    folder: str | os.PathLike[str],
    *,
    case_id: str,
    profile: str,
    timestamp: datetime,
    raw_answer: str,
    evidence_terms: list[str],
    observed_hits: list[str],
    hallucination_flags: dict[Any, Any],
    stability_notes: dict[Any, Any],
    execution_context: dict[Any, Any] | None = None,
    profile_source: str | None = None,
    question: str | None = None,
    ordinance_id: str | None = None,
    run: int | None = None,
) -> Path:
    """Write one answer to a new file in ``folder``, and return its path.

    Raises ValueError, and leaves no file, if a required field is None, the case id or the profile is blank, or a
    value could not be read back.
    """
    fields = {name: value for name, value in locals().items() if name != "folder"}
    for name in ("case_id", "profile"):
        if not isinstance(fields[name], str) or not fields[name].strip():
            raise ValueError(f"{name} must be a string that is not blank")
    for name, kind in (("timestamp", datetime), ("raw_answer", str)):
        if not isinstance(fields[name], kind):
            raise ValueError(f"{name} must be a {kind.__name__}, not {type(fields[name]).__name__}")
    try:
        text = _render(Log(**fields))
        parse_log(text, "the log")
    except InputError as fault:
        raise ValueError(f"the log could not be read back: {fault.cause}") from None
    except (yaml.YAMLError, TypeError, RecursionError) as fault:
        raise ValueError(f"a field is missing, or holds more than plain data: {fault}") from None
    stem = f"F4_results_{_name_part(case_id)}_{_name_part(profile)}_{timestamp:%Y%m%d_%H%M%S}"
    return _create(Path(folder), stem, text.encode())


def _name_part(text: str) -> str:
    return re.sub(r"[^\w.-]|\.(?=\.)", "_", text).encode()[:80].decode(errors="ignore")


def _create(folder: Path, stem: str, data: bytes) -> Path:
    """Creating the file is the claim to its name, so writers in the same second cannot overwrite each other."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = folder / (f"{stem}.md" if number == 1 else f"{stem}_{number}.md")
        try:
            stream = path.open("xb")
        except FileExistsError:
            continue
        try:
            with stream:
                stream.write(data)
        except BaseException:
            path.unlink()
            raise
        break
    return path


class _Dumper(yaml.SafeDumper):
    """Every string on one line, so that none can look like the end of the front matter."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def string(self, text: str) -> yaml.ScalarNode:
        simple = text.isprintable() and re.fullmatch(r"[^\W\d][\w.-]*", text)
        return self.represent_scalar("tag:yaml.org,2002:str", str(text), None if simple else '"')


_Dumper.add_representer(str, _Dumper.string)
_Dumper.add_multi_representer(str, _Dumper.string)
_Dumper.add_multi_representer(dict, _Dumper.represent_dict)


def _render(log: Log) -> str:
    facts = {name: value for name, value in vars(log).items() if value is not None and name != "raw_answer"}
    facts = {VERSION_KEY: VERSION, **facts, "timestamp": log.timestamp.isoformat()}
    head = yaml.dump(facts, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    lines = [f"---\n{head}---", "", f"# F4 log: {inline(log.case_id)} ({inline(log.profile)})", ""]
    if log.question is not None:
        lines += ["## Question", "", f"Q: {inline(log.question)}".rstrip(), ""]
    lines += [ANSWER_HEADING, "", *_answer(log.raw_answer), "", "## Evidence Hit", ""]
    rows = ((term, "yes" if term in log.observed_hits else "no") for term in log.evidence_terms)
    return "\n".join([*lines, *table(("Term", "Observed"), rows), ""])


def _answer(answer: str) -> list[str]:
    """The block shows the answer in a form that git and fixer hooks leave alone. If that differs, a comment has it."""
    visible = re.sub(_INVISIBLE, "\ufffd", unix_lines(answer))
    shown = "\n".join(line.rstrip() for line in visible.split("\n"))
    if shown == answer:
        return fenced(shown)
    exact = re.sub(f"{_INVISIBLE}|[<>]|-(?=-)", _escape, json.dumps(answer, ensure_ascii=False))
    return [*fenced(shown), f"{EXACT_ANSWER}{exact} -->"]


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
