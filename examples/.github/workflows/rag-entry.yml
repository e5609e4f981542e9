# May RAG QA start? Set the repository variable GOLDGATE_SOURCE to goldgate's git URL and revision: https://...@REV
name: rag-entry

on:
  workflow_dispatch:
    inputs:
      rag_profile:
        description: The kind of knowledge, such as html or markdown
        required: true
      case_set:
        description: The cases, such as case01-03
        required: true
      run_mode:
        description: The mode
        type: choice
        options: [collect-only]
        required: true
      run:
        description: The run file, or the folder of layer files
        required: true
      knowledge_source_id:
        description: Needed unless the run records it
      test_run_id:
        description: Needed unless the run records it

permissions:
  contents: read

jobs:
  gate0:
    # If your e2e.yml has no `workflow_call` trigger, use e2e-rerun.yml here, with `permissions: {actions: write}`.
    uses: ./.github/workflows/e2e.yml
    secrets: inherit

  gate1:
    needs: gate0
    # Also after a failed Gate 0: no check runs then, but the result NG is written.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    env:
      GATE0: ${{ needs.gate0.result }}
      RAG_PROFILE: ${{ inputs.rag_profile }}
      CASE_SET: ${{ inputs.case_set }}
      RUN_MODE: ${{ inputs.run_mode }}
      KNOWLEDGE_SOURCE_ID: ${{ inputs.knowledge_source_id }}
      TEST_RUN_ID: ${{ inputs.test_run_id }}
      RUN: ${{ inputs.run }}
      GOLDGATE_SOURCE: ${{ vars.GOLDGATE_SOURCE }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          lfs: true
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install "goldgate[pytest] @ git+$GOLDGATE_SOURCE"
      - run: goldgate entry --gate0-result "$GATE0" --out "$RUNNER_TEMP/entry" "./$RUN"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: rag-entry
          path: ${{ runner.temp }}/entry
