"""What the tests of Gate 1 ask about. A check that serves several rules runs only once."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from goldgate.core.errors import InputError
from goldgate.core.findings import Finding, Rule
from goldgate.core.git import Repo
from goldgate.entry.golden import check_frozen_files, check_questions
from goldgate.entry.inputs import check_conditions, check_inputs
from goldgate.entry.runs import Run, read_runs
from goldgate.entry.shape import check_shapes


class Facts:
    """Neither a file nor ``repo`` is asked anything until a test asks, which is after Gate 0.

    ``root`` is given beside ``repo`` because runs are read outside a git repository too.
    """

    def __init__(
        self,
        repo: Repo,
        root: str,
        inputs: Mapping[str, str],
        arguments: Sequence[str],
        ignored_files: Collection[str],
    ) -> None:
        self.inputs = inputs
        self._repo = repo
        self._root = root
        self._arguments = arguments
        self._ignored_files = ignored_files

    @property
    def runs(self) -> list[Run]:
        return [run for run in self._runs_and_errors if isinstance(run, Run)]

    def input_findings(self) -> list[Finding]:
        return check_inputs(self.inputs)

    def condition_findings(self) -> list[Finding]:
        return check_conditions(self.runs, self.inputs)

    def shape_findings(self, rule: Rule) -> list[Finding]:
        return [finding for finding in self._all_shape_findings if finding.rule == rule]

    def lock_findings(self, rule: Rule) -> list[Finding]:
        return [finding for finding in self._all_lock_findings if finding.rule == rule]

    def question_findings(self) -> list[Finding]:
        return check_questions(self._repo, self.runs)

    @cached_property
    def _runs_and_errors(self) -> list[Run | InputError]:
        return list(read_runs(self._root, self._arguments, self._ignored_files))

    @cached_property
    def _all_shape_findings(self) -> list[Finding]:
        return check_shapes(self._runs_and_errors, self.inputs)

    @cached_property
    def _all_lock_findings(self) -> list[Finding]:
        return check_frozen_files(self._repo)
