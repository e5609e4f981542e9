import pytest


@pytest.fixture
def frozen(repo):
    """A committed lock with one file and one closed set."""
    repo.write("one.md", "first line\nsecond line\n")
    repo.write("set/a.txt", "alpha\n")
    repo.write("set/deep/b.txt", "beta\n")
    repo.ok("goldgate", "freeze", "one.md", "set")
    repo.commit("freeze")
    return repo
