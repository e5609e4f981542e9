"""The text of ``golden.lock``: one sorted line per record, so that diffs and merges stay small."""

import json
from typing import Any

from goldgate.lock.lockfile import VERSION, Allowance, Amendment, Entry, FrozenFile, Lock, Move, Retirement, Stamp
from goldgate.pools.question import Fields


def dump_lock(lock: Lock) -> bytes:
    files = [f"{_json(path)}: {_json(_entry_fields(entry))}" for path, entry in sorted(lock.files.items())]
    sets = [f"{_json(folder)}: {_json(_set_fields(retired))}" for folder, retired in sorted(lock.sets.items())]
    amendments = sorted(lock.amended, key=lambda amendment: (amendment.path, amendment.stamp, repr(amendment)))
    amended = [_json(_amendment_fields(amendment)) for amendment in amendments]
    moved = [_json(_record_fields(move)) for move in lock.moved]
    retired = [_json(_record_fields(retirement)) for retirement in lock.retired]
    allowed = {_json(_allowance_fields(allowance)) for allowance in lock.allowed}
    sections = [
        f'  "version": {VERSION}',
        _section("files", "{}", files),
        _section("sets", "{}", sets),
        _section("amended", "[]", amended),
        _section("moved", "[]", sorted(moved)),
        _section("retired", "[]", sorted(retired)),
        _section("allowed", "[]", sorted(allowed)),
    ]
    text = "{\n" + ",\n".join(sections) + "\n}\n"
    return text.encode("utf-8", "backslashreplace")


def _entry_fields(entry: Entry) -> dict[str, Any]:
    return {"sha256": entry.sha256, **_pool_mark(entry.is_pool, entry.fields)}


def _pool_mark(is_pool: bool, names: Fields) -> dict[str, Any]:
    fields: dict[str, Any] = {"questions": True} if is_pool else {}
    fields |= _field_names(names.questions, one="field", several="fields")
    fields |= _field_names(names.answers, one="answer_field", several="answer_fields")
    return fields


def _field_names(names: tuple[str, ...], one: str, several: str) -> dict[str, Any]:
    if len(names) > 1:
        return {several: names}
    return {one: names[0]} if names else {}


def _allowance_fields(allowance: Allowance) -> dict[str, Any]:
    return {key: value for key, value in allowance._asdict().items() if value is not None}


def _set_fields(retired: list[str]) -> dict[str, Any]:
    return {"retired": sorted(retired)} if retired else {}


def _amendment_fields(amendment: Amendment) -> dict[str, Any]:
    fields = {"path": amendment.path, **_stamp_fields(amendment.stamp), "reason": amendment.reason}
    if amendment.counts:
        fields |= amendment.counts._asdict()
    if amendment.old_sha256:
        fields["old_sha256"] = amendment.old_sha256
    if amendment.new_sha256:
        fields["new_sha256"] = amendment.new_sha256
    return fields


def _record_fields(record: Move | Retirement) -> dict[str, Any]:
    fields = {"path": record.path, **_stamp_fields(record.stamp)}
    if isinstance(record, Move):
        fields["to"] = record.to
    else:
        fields["reason"] = record.reason
    if isinstance(record.subject, FrozenFile):
        fields["sha256"] = record.subject.sha256
    if isinstance(record, Retirement) and record.pool_fields is not None:
        fields |= _pool_mark(True, record.pool_fields)
    return fields


def _stamp_fields(stamp: Stamp) -> dict[str, Any]:
    return {"date": stamp.date, "step": stamp.step} if stamp.step else {}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _section(name: str, brackets: str, lines: list[str]) -> str:
    if not lines:
        return f'  "{name}": {brackets}'
    opening, closing = brackets[0], brackets[1]
    body = ",\n".join(f"    {line}" for line in lines)
    return f'  "{name}": {opening}\n{body}\n  {closing}'
