"""An allowance of the lock's version 1 stays with the question to which that release gave its number."""

import json

import pytest

from support import sha256

A = "When does the first ferry to the island leave on a public holiday?"
B = "Who may moor a sailing boat at the north pier during the winter?"
C = "Which papers does the harbour office need to renew a mooring licence?"

POOLS = {
    # That release took one field for the whole file, so B was its first question.
    "p.json": (json.dumps([{"query": A}, {"question": B}, {"question": C}]), "1"),
    # It kept the link's target and the note.
    "p.md": (f"- **Q1.** {A}\n- **Q2.** {B.replace('pier', '[pier](a/b.md)')} (hard)\n- **Q3.** {C}\n", "Q2"),
}


def write_version_1(repo, pool, content, question):
    repo.write(pool, content)
    repo.write("old.txt", f"{A}\n{B}\n{C}\n")
    allowance = {"path": "old.txt", "reason": "old", "pool": pool, "question": question}
    files = {pool: {"sha256": sha256(content), "questions": True}}
    repo.write("golden.lock", {"version": 1, "files": files, "allowed": [allowance]})
    repo.commit()


def blocked_lines(repo):
    return [finding["line"] for finding in repo.findings("golden-leak")]


@pytest.mark.parametrize("pool", POOLS)
def test_reading_means_the_old_question_and_rewrites_nothing(repo, pool):
    write_version_1(repo, pool, *POOLS[pool])
    assert blocked_lines(repo) == [1, 3]
    assert "(stale)" not in repo.ok("goldgate", "status").stdout
    assert repo.rules("golden-lock") == [] and repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("pool", POOLS)
@pytest.mark.parametrize(
    "command",
    [
        ["allow", "logs", "--reason", "logs"],
        ["freeze", "--restore"],
        ["freeze", "--questions", "{pool}"],
        ["move", "{pool}", "sub/{pool}"],
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_a_write_ties_the_allowance_and_says_to_update_the_hooks_once(repo, pool, command):
    write_version_1(repo, pool, *POOLS[pool])
    assert "`rev`" in repo.ok("goldgate", *(word.format(pool=pool) for word in command)).stdout
    lock = json.loads(repo.read("golden.lock"))
    assert (lock["version"], lock["allowed"][-1]["question_sha256"]) == (2, sha256(B))
    assert blocked_lines(repo) == [1, 3]

    repo.commit()
    assert repo.rules("golden-lock", "--require-history") == []
    assert "`rev`" not in repo.ok("goldgate", "allow", "more", "--reason", "more").stdout


def test_the_frozen_content_counts_when_the_pool_is_already_edited(repo):
    write_version_1(repo, "p.txt", f"{B}\n", "1")
    repo.write("p.txt", f"{A}\n{B}\n")
    repo.commit()
    repo.ok("goldgate", "retire", "p.txt", "--reason", "one more")
    repo.ok("goldgate", "freeze", "--questions", "p.txt")
    assert blocked_lines(repo) == [1]


def test_an_id_that_two_questions_had_covers_both(repo):
    write_version_1(repo, "p.csv", f"No,question\n1,{A}\n2,{B}\n1,{C}\n", "1")
    repo.ok("goldgate", "allow", "logs", "--reason", "logs")
    assert blocked_lines(repo) == [2]


def test_an_allowance_without_a_question_is_kept_and_never_finds_one(repo):
    write_version_1(repo, "p.txt", f"{A}\n", "2")
    repo.ok("goldgate", "retire", "p.txt", "--reason", "one more")
    repo.write("p.txt", f"{A}\n{B}\n")
    repo.ok("goldgate", "freeze", "--questions", "p.txt")
    assert blocked_lines(repo) == [1, 2]
    assert "(stale) old.txt" in repo.ok("goldgate", "status").stdout
