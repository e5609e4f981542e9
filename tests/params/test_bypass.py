"""[skip-llm-audit] waives one change and no other."""

import pytest

from goldgate.params.bypass import how_to_bypass

FLAG = "urgent\n\n[skip-llm-audit]"
DRIFT = "llm_params: {temperature: 1}"


@pytest.fixture
def clean(gated):
    gated.policy(gates={"*": {"temperature": 0}})
    for name in "ab":
        gated.gate(name, "llm_params: {temperature: 0}")
    gated.commit()
    return gated


def test_it_covers_its_commit_and_not_the_next(clean):
    clean.gate("a", DRIFT)
    commit = clean.commit(FLAG)
    [finding] = clean.findings("llm-params")
    assert (finding["rule"], finding["severity"]) == ("audit-skipped", "warning")
    assert commit[:10] in finding["message"] and finding["message"].endswith("this month: 1")
    clean.commit("next")
    [finding] = clean.findings("llm-params")
    assert finding["rule"] == "param-drift" and finding["hint"].endswith(how_to_bypass())


def test_it_covers_no_other_file_and_no_uncommitted_edit(clean):
    clean.gate("b", DRIFT)
    clean.commit()
    clean.gate("a", DRIFT)
    clean.commit(FLAG)
    assert clean.rules("llm-params") == ["param-drift", "audit-skipped"]
    clean.gate("a", DRIFT + "\n")
    assert clean.rules("llm-params") == ["param-drift"] * 2


def test_a_change_of_the_policy_covers_every_file_until_it_is_edited(clean):
    clean.policy(gates={"*": {"temperature": 1}})
    clean.commit(FLAG)
    assert clean.rules("llm-params") == ["audit-skipped"]
    clean.policy(gates={"*": {"temperature": 2}})
    assert clean.rules("llm-params") == ["param-drift"] * 2


def test_a_range_and_a_merge_are_one_change_each(clean):
    clean.git("checkout", "-qb", "side")
    clean.gate("a", DRIFT)
    clean.commit(FLAG)
    clean.gate("b", DRIFT)
    clean.commit()
    assert clean.rules("llm-params", env={"PRE_COMMIT_FROM_REF": "main", "PRE_COMMIT_TO_REF": "HEAD"}) == [
        "audit-skipped"
    ]
    assert "audit-skipped" not in clean.rules(
        "llm-params", env={"PRE_COMMIT_FROM_REF": "HEAD~", "PRE_COMMIT_TO_REF": "HEAD"}
    )
    clean.git("checkout", "-q", "main")
    clean.git("merge", "--no-ff", "side", "-m", FLAG)
    assert [(finding["rule"], finding["data"]["count"]) for finding in clean.findings("llm-params")] == [
        ("audit-skipped", 1)
    ]
    clean.git("checkout", "-qb", "later")
    clean.commit()
    clean.git("checkout", "-q", "main")
    clean.git("merge", "--no-ff", "later", "-m", "merge")
    assert clean.rules("llm-params") == ["param-drift"] * 2


def test_the_fourth_in_a_month_asks_for_a_review(clean):
    clean.git("commit", "--allow-empty", "-m", FLAG, env={"GIT_COMMITTER_DATE": "2020-01-15T00:00:00Z"})
    for number in range(1, 5):
        clean.gate("a", f"llm_params: {{temperature: {number}}}")
        clean.commit(FLAG)
        [finding] = clean.findings("llm-params")
        assert (finding["data"]["count"], "review the policy" in finding["message"]) == (number, number > 3)
    assert "  2020-01  1" in clean.ok("goldgate", "status").stdout


def test_a_clone_too_shallow_to_show_the_change_waives_nothing(clean, tmp_path):
    clean.gate("a", DRIFT)
    clean.commit(FLAG)
    assert "too shallow" in clean.clone(tmp_path / "one", "--depth=1").findings("llm-params")[0]["hint"]
    assert clean.clone(tmp_path / "two", "--depth=2").rules("llm-params") == ["audit-skipped"]


def test_during_a_commit_only_its_own_files_start_the_audit_and_head_waives_nothing(clean):
    clean.write(".git/hooks/pre-commit", "#!/bin/sh\nexec llm-params\n").chmod(0o755)
    clean.policy(gates={"*": {"temperature": 0}}, files={"child.prompty": {"temperature": 0}})
    clean.write("child.prompty", "---\nbase: parent.txt\n---\n")
    clean.write("parent.txt", "---\nmodel: {parameters: {temperature: 0}}\n---\n")
    clean.gate("a", DRIFT)
    clean.commit(FLAG)
    for path, status in (("notes.txt", 0), ("parent.txt", 1), ("prompts/production/b/prompt.meta.yaml", 1)):
        with (clean.root / path).open("a") as file:
            file.write("\n")
        clean.git("add", path)
        assert clean.run("git", "commit", "-m", FLAG).returncode == status
        clean.git("reset", "--hard")


def test_the_spelling_for_each_shell():
    assert how_to_bypass(windows=False).endswith('SKIP=llm-params git commit -m "… [skip-llm-audit]"')
    assert "$env:SKIP='llm-params'; git commit" in how_to_bypass(windows=True)
