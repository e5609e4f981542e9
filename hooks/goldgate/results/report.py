"""The comparison as JSON, Markdown or one HTML page."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from goldgate.core import progress
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.filetypes import FileType
from goldgate.core.output.json import dump_json
from goldgate.core.paths import files_below, relative
from goldgate.results.differences import by_case, differences, extent, percent, stability
from goldgate.results.log import Log
from goldgate.results.markdown import inline, table
from goldgate.results.metrics import STRUCTURE, Group, Run
from goldgate.results.reader import read_named_log
from goldgate.results.terms import highlighted


def read_logs(root: str, arguments: Sequence[str]) -> tuple[list[tuple[str, Log]], list[InputError]]:
    """In a folder, the logs are the files named ``F4_results_*.md``, at any depth."""
    files = []
    for argument in map(os.path.abspath, arguments):
        if os.path.isdir(argument):
            below = files_below(argument, (FileType.MARKDOWN,))
            files += [file for file in below if os.path.basename(file).lower().startswith("f4_results_")]
        elif os.path.lexists(argument):
            files.append(argument)
        else:
            raise GoldgateError(f"{relative(root, argument)} does not exist")
    if not files:
        raise GoldgateError(f"there is no F4_results_*.md in {', '.join(arguments[:3])}")
    logs, faults = [], []
    for done, file in enumerate(dict.fromkeys(files)):
        progress.announce("reading logs", done, len(files))
        try:
            logs.append((path := relative(root, file), read_named_log(file, path)))
        except InputError as fault:
            faults.append(fault)
    return logs, faults


def as_json(groups: list[Group], unread: list[InputError]) -> str:
    records = [
        {
            "case_id": group.case_id,
            "profile": group.profile,
            "runs": [_run_record(run) for run in group.runs],
            "evidence_hit_rate": group.evidence_hit_rate,
            "hallucination_rate": group.hallucination_rate,
            "stable": group.stable,
            "notes": list(group.notes()),
        }
        for group in groups
    ]
    facts = [each._asdict() for each in differences(groups)]
    return dump_json({"version": 1, "groups": records, "differences": facts, "unread": [e.message for e in unread]})


def _run_record(run: Run) -> dict[str, Any]:
    return {
        "path": run.path,
        "hits": len(run.hits),
        "terms": len(run.terms),
        "hit_terms": run.hits,
        "raised": run.raised,
        "inconclusive": run.log.inconclusive,
        "structure": run.structure,
    }


def mark(run: Run, term: str) -> str:
    return "?" if run.log.inconclusive else "n/a" if term not in run.terms else "✓" if term in run.hits else "–"


def as_markdown(groups: list[Group], unread: list[InputError]) -> str:
    headings = ("Case", "Profile", "Runs", "Evidence Hit Rate", "Hallucination Rate", "Answer Stability")
    rows = (
        (
            g.case_id,
            g.profile,
            len(g.runs),
            percent(g.evidence_hit_rate),
            percent(g.hallucination_rate),
            stability(g.stable),
        )
        for g in groups
    )
    lines = ["# F4 comparison", "", "Counted by string match. It records differences and judges nothing.", ""]
    lines += [*table(headings, rows), ""]
    lines += _bullets([f"Left out: {fault.message}" for fault in unread])
    for case_id, members in by_case(groups).items():
        lines += _case_section(case_id, members)
    return "\n".join(lines)


def _case_section(case_id: str, groups: list[Group]) -> Iterator[str]:
    yield from (f"## {inline(case_id)}", "")
    yield from _bullets(list(dict.fromkeys(f"Question: {each}" for group in groups for each in group.questions)))
    for group in groups:
        rows = [[term, *(mark(run, term) for run in group.runs)] for term in group.terms]
        rows.append(["Hits", *("?" if r.log.inconclusive else f"{len(r.hits)} of {len(r.terms)}" for r in group.runs)])
        rows += [
            [each.replace("_", " ").capitalize(), *(str(run.structure[each]) for run in group.runs)]
            for each in STRUCTURE
        ]
        yield from (f"### {inline(case_id)}, {inline(group.profile)}", "")
        yield from (*table(["", *(f"Run {number}" for number in range(1, len(group.runs) + 1))], rows), "")
        raised = [f"Run {n} raised: {', '.join(run.raised)}" for n, run in enumerate(group.runs, 1) if run.raised]
        yield from _bullets([*raised, *group.notes()])
    if len(groups) > 1:
        yield from (f"### {inline(case_id)}, differences between profiles", "")
        yield from _bullets([each.message for each in differences(groups)] or ["None was found."])


def _bullets(sentences: list[str]) -> list[str]:
    return [*(f"- {inline(sentence)}" for sentence in sentences), ""] if sentences else []


def as_html(groups: list[Group], unread: list[InputError]) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (differences, extent, highlighted, mark, percent, stability)
    environment.globals.update({helper.__name__: helper for helper in helpers})
    profiles = sorted({group.profile for group in groups})
    page = environment.get_template("page.html.j2")
    return page.render(groups=groups, cases=by_case(groups), profiles=profiles, unread=unread, measures=STRUCTURE)
