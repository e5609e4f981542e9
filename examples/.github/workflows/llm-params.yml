# The audit of sampling parameters alone, without pre-commit's environments.
# Set the repository variable GOLDGATE_SOURCE to goldgate's git URL and commit: https://...@COMMIT
name: llm-params

on:
  pull_request:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    env:
      GOLDGATE_SOURCE: ${{ vars.GOLDGATE_SOURCE }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: true
          prune-cache: false
          cache-dependency-glob: .github/workflows/llm-params.yml
      - run: uvx --from "git+$GOLDGATE_SOURCE" llm-params
