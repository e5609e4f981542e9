"""What was extracted is remembered by content, and never changes a verdict."""

import os
import shutil
import sys

import pytest

import documents as d
from documents import ENGLISH


@pytest.fixture
def library(pooled):
    pooled.write("a.pdf", d.pdf(["Handbook"], [ENGLISH], None))
    pooled.write("secret.pdf", d.pdf(["a"], encrypt="secret"))
    pooled.write("train.parquet", d.parquet({"prompt": [ENGLISH]}))
    pooled.commit()
    return pooled


def remembered(repo):
    return sorted((repo.root / ".git/goldgate/extract").glob("*"))


def leak_after(repo, statement, *arguments):
    program = f"import sys; {statement}; from goldgate.cli.golden_leak import main; main()"
    return repo.ok(sys.executable, "-c", program, *arguments).stdout


def test_a_second_run_reads_no_document_also_under_another_name(library):
    first = library.run("golden-leak").stdout
    library.git("mv", "a.pdf", "b.pdf")
    assert leak_after(library, "sys.modules['goldgate.extract.isolation'] = None") == first.replace("a.pdf", "b.pdf")


def test_changed_content_is_read_again(library):
    assert "golden-consumed" in library.rules("golden-leak", "a.pdf")
    library.write("a.pdf", d.pdf(["Handbook"]))
    assert library.rules("golden-leak", "a.pdf") == []


def test_losing_or_damaging_it_changes_nothing(library):
    first = library.findings("golden-leak")
    cut, swapped, flipped = remembered(library)
    swapped.write_bytes(cut.read_bytes())
    cut.write_bytes(cut.read_bytes()[:-5])
    flipped.write_bytes(flipped.read_bytes()[:-1] + b"?")
    assert library.findings("golden-leak") == first

    shutil.rmtree(library.root / ".git/goldgate")
    library.write(".git/goldgate", "a file in the folder's place")
    assert library.findings("golden-leak") == first


def test_a_missing_extra_is_reported_whatever_is_remembered(library, tmp_path):
    assert library.rules("golden-leak", "train.parquet") == ["golden-consumed"]
    (tmp_path / "pyarrow.py").write_text("raise ImportError")
    for statement in ("sys.modules['pyarrow'] = None", f"sys.path.insert(0, {str(tmp_path)!r})"):
        output = leak_after(library, statement, "train.parquet")
        assert "leak-unchecked" in output and "pip install" in output and "additional_dependencies" in output
    assert library.rules("golden-leak", "train.parquet") == ["golden-consumed"]


def test_a_time_out_is_not_remembered(library):
    hurry = "from goldgate.core import limits; limits.reader_seconds = lambda size: 0.001"
    assert "could not be read within" in leak_after(library, hurry, "a.pdf")
    assert remembered(library) == []
    assert "golden-consumed" in library.rules("golden-leak", "a.pdf")


def test_what_is_old_is_deleted(library):
    library.findings("golden-leak", "a.pdf")
    [old] = remembered(library)
    os.utime(old, (0, 0))
    library.findings("golden-leak", "secret.pdf")
    assert not old.exists()
