"""Gates that lie behind a link or in a submodule."""

import pytest

from support import Repo, posix_only

COOL = "llm_params: {temperature: 0}\n"
HOT = "llm_params: {temperature: 1}\n"
FOLDER = "prompts/production/a"
GATE = f"{FOLDER}/prompt.meta.yaml"
POLICY = "prompts/production/llm_params_policy.json"

LINKS = {
    "file": {GATE: "../../../shared/a/prompt.meta.yaml"},
    "folder": {FOLDER: "../../shared/a"},
    "chain": {GATE: "../../../current/a/prompt.meta.yaml", "current": "shared"},
}


@pytest.fixture
def hooked(gated):
    gated.policy(gates={"a": {"temperature": 0}})
    gated.write(".git/hooks/pre-commit", "#!/bin/sh\nexec llm-params\n").chmod(0o755)
    return gated


def link(repo, links):
    for path, target in links.items():
        file = repo.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.symlink_to(target)


def try_commit(repo):
    repo.git("add", "-A")
    return repo.run("git", "commit", "-m", "try")


def add_submodule(repo, tmp_path, path, gate_file):
    origin = Repo(tmp_path / "origin")
    origin.write(gate_file, COOL)
    origin.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", origin.root.as_uri(), path)
    repo.commit()
    return Repo(repo.root / path)


@posix_only
@pytest.mark.parametrize("links", LINKS.values(), ids=LINKS)
def test_an_edit_behind_a_link_is_audited_and_can_be_bypassed(hooked, links):
    hooked.write("shared/a/prompt.meta.yaml", COOL)
    link(hooked, links)
    hooked.commit()
    hooked.write("shared/a/prompt.meta.yaml", HOT)
    assert "error [param-drift]" in try_commit(hooked).output
    hooked.commit("[skip-llm-audit]")
    assert hooked.rules("llm-params") == ["audit-skipped"]

    hooked.write("shared/a/notes.txt", "unrelated")
    hooked.write("prompts/production/README.md", "unrelated")
    assert try_commit(hooked).returncode == 0


@posix_only
def test_turning_a_link_on_the_way_is_audited(hooked):
    hooked.write("shared/a/prompt.meta.yaml", COOL)
    hooked.write("next/a/prompt.meta.yaml", HOT)
    link(hooked, LINKS["chain"])
    hooked.commit()
    link(hooked, {"current": "next"})
    assert "error [param-drift]" in try_commit(hooked).output


@posix_only
@pytest.mark.parametrize("links", LINKS.values(), ids=LINKS)
def test_deleting_what_a_link_leads_to_is_an_error(hooked, links):
    hooked.write("shared/a/prompt.meta.yaml", COOL)
    link(hooked, links)
    hooked.commit()
    hooked.git("rm", "-r", "shared")
    result = try_commit(hooked)
    assert result.returncode == 1 and "is a link that leads nowhere" in result.output


@posix_only
def test_links_in_a_circle_are_an_error(hooked):
    link(hooked, {GATE: "../../../one", "one": "one/more"})
    assert "is a link that leads nowhere" in try_commit(hooked).output


@posix_only
def test_an_edit_behind_a_linked_policy_or_a_linked_reference_is_audited(hooked):
    hooked.write("policy.json", {"version": 1, "files": {"a.yaml": {"temperature": 0}}})
    hooked.write("a.yaml", "include: base\ntask: a")
    hooked.write("real", "generation_kwargs: {temperature: 0}")
    link(hooked, {POLICY: "../../policy.json", "base": "real"})
    hooked.commit()
    for path in ("policy.json", "real"):
        hooked.write(path, hooked.read(path).replace(": 0", ": 1"))
        assert "error [param-drift]" in try_commit(hooked).output
        hooked.git("reset", "--hard")


def test_moving_a_gate_s_submodule_is_audited(hooked, tmp_path):
    submodule = add_submodule(hooked, tmp_path, FOLDER, "prompt.meta.yaml")
    submodule.write("prompt.meta.yaml", HOT)
    submodule.commit()
    assert "error [param-drift]" in try_commit(hooked).output
    hooked.commit("[skip-llm-audit]")
    assert hooked.rules("llm-params") == ["audit-skipped"]


@posix_only
def test_moving_a_submodule_that_a_link_leads_into_is_audited(hooked, tmp_path):
    link(hooked, LINKS["file"])
    submodule = add_submodule(hooked, tmp_path, "shared", "a/prompt.meta.yaml")
    submodule.write("a/prompt.meta.yaml", HOT)
    submodule.commit()
    assert "error [param-drift]" in try_commit(hooked).output


def test_a_submodule_that_is_not_checked_out_is_an_error_and_an_empty_folder_is_none(hooked, tmp_path):
    hooked.policy(gates={"*": {"temperature": 0}})
    add_submodule(hooked, tmp_path, FOLDER, "prompt.meta.yaml")
    clone = hooked.clone(tmp_path / "clone")
    (clone.root / "prompts/production/empty").mkdir()
    [finding] = clone.findings("llm-params")
    assert (finding["rule"], finding["path"]) == ("parse-error", FOLDER)
    assert "git submodule update --init" in finding["hint"]
    clone.git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
    assert clone.findings("llm-params") == []
