"""The prompt files that `goldgate init` drafts a policy for."""

import pytest

from goldgate.core.git import Repo
from goldgate.init.prompts import find_prompts

# None of these sets a parameter, so only its name tells that it is a prompt file.
KNOWN_BY_NAME = {
    "a.prompty": "---\nname: a\n---\n",
    "a.prompt": "Hello",
    "a.prompt.yml": "messages: []",
    "a_prompt.yaml": "messages: []",
    "promptfooconfig.yaml": "description: a",
    "generation_config.json": "{}",
}


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_suffix_counts_in_any_case(repo, case):
    paths = []
    for name, text in KNOWN_BY_NAME.items():
        stem, _, suffixes = name.partition(".")
        paths.append(f"{stem}.{case(suffixes)}")
        repo.write(paths[-1], text)
    broken = f"broken.{case('yaml')}"
    repo.write(broken, "llm_params: [")

    prompts = find_prompts(Repo(str(repo.root)), [*paths, broken])

    assert list(prompts.found) == paths
    assert list(prompts.unreadable) == [broken]
