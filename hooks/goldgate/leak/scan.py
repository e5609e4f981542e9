"""Running the matcher over files, on all cores when there is enough to share."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from goldgate.core import progress
from goldgate.core.git import Repo
from goldgate.core.parallel import in_processes, streamed_to_processes
from goldgate.leak.match.matcher import Match, Matcher
from goldgate.leak.match.windows import Stripe
from goldgate.leak.plan import Job, plan_work
from goldgate.leak.search import Folders, ScannedFile, capped, search_file

_ACTIVITY = "looking for Golden questions"


def scan(repo: Repo, names: Sequence[str], questions: tuple[str, ...]) -> list[ScannedFile]:
    folders = Folders(repo.root, repo.git_dir)
    plan = plan_work(repo.root, names)
    if len(plan.batches) > 1:
        _matcher_for(questions)  # Built once here, it is inherited where workers are forked.

    files: dict[str, ScannedFile] = {}
    progress.announce(_ACTIVITY)
    results = in_processes(partial(_scan_batch, folders, questions), plan.batches)
    for done, batch in enumerate(results, 1):
        progress.announce(_ACTIVITY, done, len(plan.batches))
        for file in batch:
            earlier_share = files.get(file.name)
            files[file.name] = _join_shares(earlier_share, file) if earlier_share else file

    for name in plan.streamed:
        progress.announce(f"{_ACTIVITY} in a large file")
        files[name] = search_file(folders, name, partial(_search_on_all_cores, questions))
    return list(files.values())


def _join_shares(one: ScannedFile, other: ScannedFile) -> ScannedFile:
    matches = sorted(one.matches + other.matches, key=lambda match: (match.position, match.question))
    return other._replace(matches=capped(matches), error=one.error or other.error)


@lru_cache(maxsize=1)
def _matcher_for(questions: tuple[str, ...]) -> Matcher:
    return Matcher(questions)


def _scan_batch(folders: Folders, questions: tuple[str, ...], jobs: list[Job]) -> list[ScannedFile]:
    files = []
    for job in jobs:
        search = partial(_matcher_for(questions).search, share=job.share, shares=job.shares)
        files.append(search_file(folders, job.name, search))
    return files


def _search_on_all_cores(questions: tuple[str, ...], texts: Iterable[str]) -> Iterator[Match]:
    stripes = _matcher_for(questions).stripes(texts)
    for matches in streamed_to_processes(partial(_search_stripe, questions), stripes):
        yield from matches


def _search_stripe(questions: tuple[str, ...], stripe: Stripe) -> list[Match]:
    return capped(_matcher_for(questions).search_stripe(stripe))
