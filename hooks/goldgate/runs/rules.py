"""The rules of f4-schema."""

from goldgate.core.findings import Rule

_RUNS = "f4-schema.md#runs"
_OWN_SCHEMA = "f4-schema.md#your-own-schema"

_GIVE_THREE_LAYERS = (
    "A run is one JSON object with raw_evidence, execution_context and derived_summary; a layer may be empty."
)
_COMPLETE_THE_CONTEXT = 'Give execution_context a rag_profile, a case_set and "run_mode": "collect-only".'

NOT_A_RUN = Rule(
    id="S-01",
    severity="error",
    summary="A run is not one JSON object.",
    remedy=_GIVE_THREE_LAYERS,
    manual=_RUNS,
)
EVIDENCE_MISSING = Rule(
    id="S-02",
    severity="error",
    summary="A run has no raw_evidence.",
    remedy=_GIVE_THREE_LAYERS,
    manual=_RUNS,
)
CONTEXT_MISSING = Rule(
    id="S-03",
    severity="error",
    summary="A run has no execution_context.",
    remedy=_GIVE_THREE_LAYERS,
    manual=_RUNS,
)
SUMMARY_MISSING = Rule(
    id="S-04",
    severity="error",
    summary="A run has no derived_summary.",
    remedy=_GIVE_THREE_LAYERS,
    manual=_RUNS,
)
EVIDENCE_WRONG_TYPE = Rule(
    id="R-01",
    severity="error",
    summary="A run's raw_evidence is neither an object nor an array.",
    remedy="Make raw_evidence an object or an array; it may be empty.",
    manual=_RUNS,
)
RAG_PROFILE_MISSING = Rule(
    id="C-01",
    severity="error",
    summary="A run's execution_context has no rag_profile.",
    remedy=_COMPLETE_THE_CONTEXT,
    manual=_RUNS,
)
CASE_SET_MISSING = Rule(
    id="C-02",
    severity="error",
    summary="A run's execution_context has no case_set.",
    remedy=_COMPLETE_THE_CONTEXT,
    manual=_RUNS,
)
RUN_MODE_MISSING = Rule(
    id="C-03",
    severity="error",
    summary="A run's execution_context has no run_mode.",
    remedy=_COMPLETE_THE_CONTEXT,
    manual=_RUNS,
)
RUN_MODE_WRONG = Rule(
    id="C-04",
    severity="error",
    summary="A run's run_mode is not collect-only.",
    remedy=_COMPLETE_THE_CONTEXT,
    manual=_RUNS,
)
CONTEXT_NOT_EXPLICIT = Rule(
    id="C-05",
    severity="error",
    summary="A run's execution_context is not an object, or one of its three required values is null or blank.",
    remedy=_COMPLETE_THE_CONTEXT,
    manual=_RUNS,
)
SUMMARY_WRONG_TYPE = Rule(
    id="D-01",
    severity="error",
    summary="A run's derived_summary is not an object.",
    remedy="Make derived_summary an object; it may be empty.",
    manual=_RUNS,
)

RUN_RULES = (
    NOT_A_RUN,
    EVIDENCE_MISSING,
    CONTEXT_MISSING,
    SUMMARY_MISSING,
    EVIDENCE_WRONG_TYPE,
    RAG_PROFILE_MISSING,
    CASE_SET_MISSING,
    RUN_MODE_MISSING,
    RUN_MODE_WRONG,
    CONTEXT_NOT_EXPLICIT,
    SUMMARY_WRONG_TYPE,
)
"""The rules that ``schemas/run.schema.json`` holds. The title of each of its subschemas is one of their ids."""

LAYER_MISSING = {
    "raw_evidence": EVIDENCE_MISSING,
    "execution_context": CONTEXT_MISSING,
    "derived_summary": SUMMARY_MISSING,
}

SCHEMA = Rule(
    id="schema",
    severity="error",
    summary="A file breaks the schema of its layer, or the one given with --schema.",
    remedy="Correct the value, as the schema requires.",
    manual=_OWN_SCHEMA,
)
PARSE_ERROR = Rule(
    id="parse-error",
    severity="error",
    summary="A file cannot be read as JSON or YAML, so it was not checked against the schema.",
    remedy="Correct the file at the place given.",
    manual=_OWN_SCHEMA,
)
SCHEMA_TYPO = Rule(
    id="schema-typo",
    severity="warning",
    summary="A keyword or a format in the schema is misspelt, and so checks nothing.",
    remedy="Correct it. Start the name of a keyword of your own with `x-`.",
    manual=_OWN_SCHEMA,
)
