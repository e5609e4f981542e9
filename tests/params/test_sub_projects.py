"""prek runs the hooks of a sub-project in that project's folder."""

import pytest
import yaml

from support import Repo

POLICY = "prompts/production/llm_params_policy.json"
GATE = "prompts/production/a/prompt.meta.yaml"
HOOK = {"id": "llm-params", "name": "llm-params", "entry": "llm-params", "language": "system"}
CONFIG = {"repos": [{"repo": "local", "hooks": [{**HOOK, "always_run": True, "pass_filenames": False}]}]}


def prompt(temperature):
    return f"---\nconfig: {{temperature: {temperature}}}\n---\n"


@pytest.fixture
def workspace(repo):
    """Two projects, each with a temperature of its own."""
    repo.write(".pre-commit-config.yaml", "repos: []\n")
    for folder, temperature in (("app", 0), ("services/chat", 1)):
        rules = {"temperature": temperature}
        repo.write(f"{folder}/.pre-commit-config.yaml", yaml.safe_dump(CONFIG))
        repo.write(f"{folder}/{POLICY}", {"version": 1, "gates": {"a": rules}, "files": {"**/*.prompt": rules}})
        repo.write(f"{folder}/{GATE}", f"llm_params: {{temperature: {temperature}}}\n")
        repo.write(f"{folder}/evals/a.prompt", prompt(temperature))
    repo.commit()
    return repo


@pytest.mark.parametrize("in_linked_worktree", [False, True])
def test_prek_holds_each_project_to_its_own_policy(workspace, tmp_path, in_linked_worktree):
    workspace.ok("prek", "install")
    repo = workspace
    if in_linked_worktree:
        workspace.git("worktree", "add", tmp_path / "linked")
        repo = Repo(tmp_path / "linked")
    assert repo.ok("prek", "run", "--all-files").stdout.count("Passed") == 2
    for path, content in ((f"app/{GATE}", "llm_params: {temperature: 1}"), ("services/chat/evals/a.prompt", prompt(0))):
        repo.write(path, content)
        result = repo.run("git", "commit", "-am", "try")
        assert result.returncode == 1 and result.output.count("error [param-drift]") == 1, result.output
        assert path in result.output
        repo.git("reset", "--hard")


@pytest.mark.parametrize("glob", ["evals/*.prompt", "evals/a.prompt", "app/evals/*.prompt"])
@pytest.mark.parametrize("arguments", [[], ["--policy", POLICY]])
def test_a_glob_may_start_at_the_project_or_at_the_root(workspace, glob, arguments):
    workspace.write(f"app/{POLICY}", {"version": 1, "gates": {"a": {}}, "files": {glob: {"temperature": 1}}})
    [finding] = workspace.findings("llm-params", *arguments, cwd=workspace.root / "app")
    assert (finding["rule"], finding["path"]) == ("param-drift", "app/evals/a.prompt")


def test_the_nearest_policy_above_the_current_folder_is_taken(workspace):
    workspace.write(POLICY, {"version": 1, "files": {"app/evals/*": {"temperature": 2}}})
    assert workspace.rules("llm-params", cwd=workspace.root / "app/evals") == []
    assert workspace.rules("llm-params", cwd=workspace.root / "services") == ["param-drift"]
