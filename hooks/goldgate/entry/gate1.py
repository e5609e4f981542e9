"""Gate 1: one test per id of the design, and no other. `goldgate entry` runs it and supplies ``facts``."""

from collections.abc import Iterable

from goldgate.entry.facts import Facts, Failure


def require_none(failures: Iterable[Failure]) -> None:
    # Raised and not asserted: `python -O` would remove an assert, and open the gate.
    if found := list(failures):
        raise AssertionError(found)


def test_must_1_inputs_are_given(facts: Facts) -> None:
    require_none(facts.input_faults())


def test_must_2_conditions_are_explicit(facts: Facts) -> None:
    require_none(facts.unstated_conditions())


def test_s_01_each_run_is_one_json_object(facts: Facts) -> None:
    require_none(facts.shape_faults("S-01"))


def test_s_02_raw_evidence_exists(facts: Facts) -> None:
    require_none(facts.shape_faults("S-02"))


def test_s_03_execution_context_exists(facts: Facts) -> None:
    require_none(facts.shape_faults("S-03"))


def test_s_04_derived_summary_exists(facts: Facts) -> None:
    require_none(facts.shape_faults("S-04"))


def test_r_01_raw_evidence_is_an_object_or_an_array(facts: Facts) -> None:
    require_none(facts.shape_faults("R-01"))


def test_c_01_rag_profile_exists(facts: Facts) -> None:
    require_none(facts.shape_faults("C-01"))


def test_c_02_case_set_exists(facts: Facts) -> None:
    require_none(facts.shape_faults("C-02"))


def test_c_03_run_mode_exists(facts: Facts) -> None:
    require_none(facts.shape_faults("C-03"))


def test_c_04_run_mode_is_collect_only(facts: Facts) -> None:
    require_none(facts.shape_faults("C-04"))


def test_c_05_context_values_are_explicit(facts: Facts) -> None:
    require_none(facts.shape_faults("C-05"))


def test_d_01_derived_summary_is_an_object(facts: Facts) -> None:
    require_none(facts.shape_faults("D-01"))


def test_g_01_question_pools_are_untouched(facts: Facts) -> None:
    require_none(facts.lock_faults("G-01"))


def test_g_02_other_frozen_files_are_untouched(facts: Facts) -> None:
    require_none(facts.lock_faults("G-02"))


def test_g_03_no_golden_question_was_consumed(facts: Facts) -> None:
    require_none(facts.consumed_questions())
