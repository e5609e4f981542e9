"""The prompt files that are found without a policy."""

import json

import pytest

PROMPTS = {
    "a.prompty": "---\nmodel:\n  parameters:\n    temperature: 0.1\n---\n",
    "a.prompt": "---\nconfig:\n  temperature: 0.1\n---\nHello",
    "a.prompt.yml": "modelParameters:\n  temperature: 0.1\nmessages: []\n",
    "a_prompt.yaml": "llm_params:\n  temperature: 0.1\n",
    "promptfooconfig.yaml": "providers:\n  - id: openai:gpt-4o\n    config:\n      temperature: 0.1\n",
    "generation_config.json": '{"do_sample": true, "temperature": 0.1}',
}
FORMATS = ["prompty", "dotprompt", "github-models", "yaml", "promptfoo", "hf-generation-config"]


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_suffix_counts_in_any_case(repo, case):
    paths = []
    for name, text in PROMPTS.items():
        stem, _, suffixes = name.partition(".")
        paths.append(f"{stem}.{case(suffixes)}")
        repo.write(paths[-1], text)
    broken = f"broken.{case('yaml')}"
    repo.write(broken, "llm_params: [\ntemperature: 0.1")
    repo.commit("Add prompts")

    listed = repo.ok("llm-params", "--list", "--all", "--format", "json")

    formats = {found["file"]: found["format"] for found in json.loads(listed.stdout)["sets"]}
    assert [formats[path] for path in paths] == FORMATS
    assert [finding["path"] for finding in json.loads(listed.stdout)["findings"]] == [broken]
