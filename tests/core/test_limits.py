"""Each limit is refused by name, within a 2 GiB address space."""

import os
import sys

import pytest

CAPPED = (
    "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)); "
    if sys.platform == "linux"
    else "import sys; "
)
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


def capped(repo, module, *arguments):
    return repo.run(
        sys.executable, "-c", f"{CAPPED}from goldgate.cli.{module} import main; sys.exit(main())", *arguments
    )


@pytest.mark.parametrize(
    ("name", "content", "size", "limit"),
    [
        ("a.json", "[", (256 << 20) + 1, "256 MiB"),
        ("a.yaml", "a: 1", (8 << 20) + 1, "8 MiB"),
        ("a.prompty", "---\n", (8 << 20) + 1, "8 MiB"),
        ("a.json", "[" * 10**6, None, "200 levels"),
        ("a.yaml", "- " * 10**6, None, "200 levels"),
        ("a.yaml", BOMB, None, "1,000,000 nodes"),
    ],
    ids=lambda each: str(each)[:10],
)
def test_a_limit_is_named_by_every_command_that_meets_it(repo, name, content, size, limit):
    file = repo.write(name, content + " " * 8000)
    if size:
        os.truncate(file, size)
    repo.write("policy.json", {"version": 1, "files": {name: {}}})
    repo.write("schema.json", {})
    results = [(capped(repo, "llm_params", "--policy", "policy.json"), 1)]
    if name != "a.prompty":
        results += [
            (capped(repo, "f4_schema", "--schema", "schema.json", name), 1),
            (capped(repo, "f4_schema", "--schema", name, "schema.json"), 2),
            (capped(repo, "llm_params", "--policy", name), 2),
            (capped(repo, "main", "freeze", "--questions", name), 2),
        ]
    for result, status in results:
        assert result.returncode == status and limit in result.output, result.output


def test_one_line_of_json_lines_has_the_limit_of_a_document(repo):
    os.truncate(repo.write("a.jsonl", '["text'), (256 << 20) + 9)
    assert "256 MiB" in capped(repo, "f4_schema", "a.jsonl").stdout
