import json

import pytest

from documents import ENGLISH, FRENCH, JAPANESE, SHORT


@pytest.fixture
def pooled(repo):
    questions = [ENGLISH, JAPANESE, SHORT, FRENCH]
    repo.write("pool.jsonl", "".join(json.dumps({"question": question}) + "\n" for question in questions))
    repo.ok("goldgate", "freeze", "--questions", "pool.jsonl")
    repo.commit()
    return repo
