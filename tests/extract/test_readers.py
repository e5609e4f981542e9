"""What pools are read through: gzip, workbooks and Parquet."""

import datetime
import decimal
import gzip
import random

import pyarrow
import pytest

from documents import ods, ods_row, parquet, xls, xlsx, xlsx_of
from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.extract import isolation
from goldgate.extract.gzip import unpack
from goldgate.extract.parquet import read_rows
from goldgate.extract.workbook import Row, Sheet, cell_location, read_workbook


def test_joined_and_padded_gzip_files_are_one():
    first = random.Random(0).randbytes(300_000)
    assert unpack(gzip.compress(first) + b"\0" * 70_000 + gzip.compress(b"b") + b"\0\0", "f") == first + b"b"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"plain", "not a gzip file"),
        (gzip.compress(b"abc")[:-3], "cut off"),
        (gzip.compress(b"abc")[:-8] + b"12345678", "incorrect data check"),
        (gzip.compress(b" " * limits.MIB) * 257, "256 MiB"),
    ],
    ids=["plain", "cut", "checksum", "large"],
)
def test_a_packed_pool_is_whole_or_refused(data, cause):
    with pytest.raises(InputError, match=cause) as raised:
        unpack(data, "f")
    assert raised.value.hint


def test_cells_come_from_column_a_and_as_a_user_sees_them():
    cells = {"C4": "a_x000D_\nb", "D4": " ", "B5": " ", "A6": 7.0, "B6": 0.1 + 0.2, "C6": True}
    data = xlsx(Cover={}, Main={**cells, "D6": datetime.date(2026, 1, 2)})
    rows = [Row(4, ["", "", "a\nb"]), Row(6, ["7", "0.3", "TRUE", "2026-01-02"])]
    assert read_workbook(data, "f") == [Sheet("Cover", []), Sheet("Main", rows)]


def test_ruby_formulas_and_merged_cells():
    strings = '<si><r><t>図書</t></r><r><t>館</t></r><rPh sb="0" eb="3"><t>トショカン</t></rPh></si>'
    cells = '<c r="A1" t="s"><v>0</v></c><c r="B1"><v>5</v></c><c r="C1" t="str"><f>A1</f><v>stored</v></c>'
    merged = '<mergeCells><mergeCell ref="A1:B2"/></mergeCells>'
    data = xlsx_of(f'<row r="1">{cells}</row><row r="2"><c r="A2"><v>6</v></c></row>', strings, merged)
    assert read_workbook(data, "f") == [Sheet("Sheet1", [Row(1, ["図書館", "", "stored"])])]


def test_the_old_format():
    assert read_workbook(xls("質問", {(2, 1): "何時ですか", (2, 2): 7}), "f") == [
        Sheet("質問", [Row(3, ["", "何時ですか", "7"])])
    ]


def test_open_document_with_ruby_a_comment_and_blank_repeats():
    ruby = "<text:ruby><text:ruby-base>港</text:ruby-base><text:ruby-text>みなと</text:ruby-text></text:ruby>です"
    comment = "<office:annotation><text:p>remark</text:p></office:annotation><text:p>b"
    blank = '<table:table-row table:number-rows-repeated="{}"><table:table-cell/></table:table-row>'
    rows = blank.format(2) + ods_row(ruby, "b").replace("<text:p>b", comment) + blank.format(1_048_000)
    assert read_workbook(ods(rows), "f") == [Sheet("Sheet1", [Row(3, ["港です", "b"])])]


def test_a_cell_s_address():
    addresses = [cell_location("S", 7, column) for column in (0, 25, 26, 701, 16383)]
    assert addresses == ["S!A7", "S!Z7", "S!AA7", "S!ZZ7", "S!XFD7"]


def test_parquet_gives_plain_values():
    columns = {
        "turns": [[{"role": "user", "at": datetime.datetime(2026, 1, 2)}]],
        "time": pyarrow.array([1], pyarrow.timestamp("ns")),
        "kind": pyarrow.array(["a"]).dictionary_encode(),
        "tags": pyarrow.array([[("k", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "price": [decimal.Decimal("1.5")],
        "score": [float("nan")],
        "old": [b"text"],
        "picture": [b"\x89PNG"],
    }
    assert read_rows(parquet(columns), "f") == [
        {
            "turns": [{"role": "user", "at": "2026-01-02 00:00:00.000000"}],
            "time": "1970-01-01 00:00:00.000000001",
            "kind": "a",
            "tags": {"k": 1},
            "price": "1.5",
            "score": None,
            "old": "text",
            "picture": None,
        }
    ]


@pytest.mark.parametrize("read", [read_workbook, read_rows])
@pytest.mark.parametrize("data", [b"", b"id,question\n", xlsx(A={"A1": 1})[:900], parquet({"a": [1]})[:-9]], ids=len)
def test_a_damaged_pool_is_refused_with_a_hint(read, data):
    with pytest.raises(InputError, match="is damaged") as raised:
        read(data, "f")
    assert raised.value.hint


def test_memory_is_watched_where_a_process_cannot_limit_itself(monkeypatch):
    monkeypatch.setattr(isolation, "_CAN_LIMIT_ITSELF", False)
    small = xlsx(A={"A1": "a"})
    assert read_workbook(small, "f") == [Sheet("A", [Row(1, ["a"])])]
    with monkeypatch.context() as patch, pytest.raises(InputError, match="needed more than 100 MiB"):
        patch.setattr(limits, "READER_MEMORY", 100 * limits.MIB)
        read_workbook(xlsx(A={"A1": "a", "Z1000000": "z"}), "f")
    assert read_workbook(small, "f") == [Sheet("A", [Row(1, ["a"])])]
