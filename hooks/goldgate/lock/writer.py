"""The text of ``golden.lock``: one sorted line per record, so that diffs and merges stay small."""

import json
from typing import Any

from goldgate.lock.lockfile import VERSION, Allowance, Entry, FrozenFile, Lock, Move, Record


def dump_lock(lock: Lock) -> bytes:
    files = [f"{_json(path)}: {_json(_entry_fields(entry))}" for path, entry in sorted(lock.files.items())]
    sets = [f"{_json(folder)}: {_json(_set_fields(retired))}" for folder, retired in sorted(lock.sets.items())]
    moved = [_json(_record_fields(move)) for move in lock.moved]
    retired = [_json(_record_fields(retirement)) for retirement in lock.retired]
    allowed = {_json(_allowance_fields(allowance)) for allowance in lock.allowed}
    sections = [
        f'  "version": {VERSION}',
        _section("files", "{}", files),
        _section("sets", "{}", sets),
        _section("moved", "[]", sorted(moved)),
        _section("retired", "[]", sorted(retired)),
        _section("allowed", "[]", sorted(allowed)),
    ]
    text = "{\n" + ",\n".join(sections) + "\n}\n"
    return text.encode("utf-8", "backslashreplace")


def _entry_fields(entry: Entry) -> dict[str, Any]:
    fields: dict[str, Any] = {"sha256": entry.sha256}
    if entry.is_pool:
        fields["questions"] = True
    fields |= _field_names(entry.fields.questions, one="field", several="fields")
    fields |= _field_names(entry.fields.answers, one="answer_field", several="answer_fields")
    return fields


def _field_names(names: tuple[str, ...], one: str, several: str) -> dict[str, Any]:
    if len(names) > 1:
        return {several: names}
    return {one: names[0]} if names else {}


def _allowance_fields(allowance: Allowance) -> dict[str, Any]:
    return {key: value for key, value in allowance._asdict().items() if value is not None}


def _set_fields(retired: list[str]) -> dict[str, Any]:
    return {"retired": sorted(retired)} if retired else {}


def _record_fields(record: Record) -> dict[str, Any]:
    fields = {"path": record.subject.path}
    if isinstance(record, Move):
        fields["to"] = record.to
    else:
        fields["reason"] = record.reason
    if isinstance(record.subject, FrozenFile):
        fields["sha256"] = record.subject.sha256
    return fields


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _section(name: str, brackets: str, lines: list[str]) -> str:
    if not lines:
        return f'  "{name}": {brackets}'
    opening, closing = brackets[0], brackets[1]
    body = ",\n".join(f"    {line}" for line in lines)
    return f'  "{name}": {opening}\n{body}\n  {closing}'
