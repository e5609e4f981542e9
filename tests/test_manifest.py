"""Who may import what, and the lists that must agree."""

import ast
import re
import shutil
import sys
import tomllib

import pytest
import yaml

from support import PROJECT, run

MANIFEST = {hook["id"]: hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))}
MAY_IMPORT = {
    "core": set(),
    "pools": {"core"},
    "lock": {"core", "pools"},
    "leak": {"core", "lock", "pools"},
    "runs": {"core", "schemas"},
    "params": {"core"},
    "results": {"core"},
    "entry": {"core", "lock", "leak", "runs"},
    "init": {"core", "lock", "pools", "leak", "runs", "params"},
    "review": {"core", "lock", "pools", "leak", "params"},
}
NEVER = {"goldgate.results", "goldgate.init", "goldgate.review", "git", "jinja2", "jsonschema"}
HEAVY = {"pytest", "yaml", "jsonschema_rs", "rapidfuzz", "ahocorasick_rs", "tree_sitter", "filelock", "multiprocessing"}
POLICY = "examples/prompts/production/llm_params_policy.json"


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_those_below_it_and_never_prints(package):
    for file in (PROJECT / "hooks/goldgate" / package).rglob("*.py"):
        tree = ast.parse(file.read_text("utf-8"))
        modules = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        assert {each.split(".")[1] for each in modules if each.startswith("goldgate.")} <= {
            package,
            *MAY_IMPORT[package],
        }, file
        calls = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
        assert not calls & {"print", "sys.exit", "sys.stdout.write"}, file


@pytest.mark.parametrize(
    ("module", "arguments", "needs"),
    [
        ("golden_lock", [], set()),
        ("golden_leak", ["examples/runs/html.json"], {"ahocorasick_rs", "rapidfuzz"}),
        ("f4_schema", ["examples/runs"], {"jsonschema_rs"}),
        ("llm_params", ["--policy", POLICY], {"yaml", "tree_sitter"}),
        (
            "main",
            ["entry", "--gate0-external", "examples/runs"],
            HEAVY - {"filelock", "tree_sitter", "multiprocessing"},
        ),
    ],
)
def test_a_hook_or_the_gate_imports_only_what_it_needs_and_never_the_results(repo, module, arguments, needs):
    repo.copy_in(PROJECT / "examples", "examples")
    repo.write("golden.lock", (PROJECT / "golden.lock").read_bytes())
    repo.commit()
    code = f"import sys; from goldgate.cli.{module} import main; status = main(); print(status, *sys.modules)"
    inputs = {"RAG_PROFILE": "html", "CASE_SET": "c", "RUN_MODE": "collect-only"}
    status, *loaded = repo.ok(sys.executable, "-c", code, *arguments, env=inputs).stdout.splitlines()[-1].split()
    assert status == "0" and set(loaded) & (NEVER | HEAVY) <= needs


def test_manifest_scripts_and_readme_list_the_same_hooks():
    scripts = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    assert set(MANIFEST) == {hook["entry"] for hook in MANIFEST.values()} == set(scripts) - {"goldgate"}
    for name in ("README.md", ".pre-commit-config.yaml"):
        assert set(re.findall(r"- id: (\S+)", (PROJECT / name).read_text("utf-8"))) == set(MANIFEST)


def test_the_default_files_of_f4_schema():
    chosen = ["runs/a.json", "x/runs/2026/a.jsonl", "runs/A.JSON", "d/samples/raw/a.json", "samples/summary/a.json"]
    others = ["reruns/a.json", "runs/a.md", "samples/a.json", "runs.json", "samples/other/a.json"]
    assert [path for path in chosen + others if re.search(MANIFEST["f4-schema"]["files"], path)] == chosen


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("folder", [".", "examples"])
def test_actionlint_accepts_the_workflows(repo, folder):
    repo.copy_in(PROJECT / folder / ".github", ".github")
    result = run("actionlint", cwd=repo.root)
    assert (result.returncode, result.output) == (0, "")


def test_the_entry_workflow_keeps_inputs_out_of_the_shell():
    jobs = yaml.safe_load((PROJECT / "examples/.github/workflows/rag-entry.yml").read_text("utf-8"))["jobs"]
    steps = jobs["gate1"]["steps"]
    assert (jobs["gate1"]["needs"], steps[0]["with"]["fetch-depth"], steps[-1]["if"]) == ("gate0", 0, "always()")
    assert not any("${{" in step.get("run", "") for step in steps)
