# GitHub can call only a workflow that has `workflow_call` among its triggers. If your e2e.yml lacks it and must not
# change, let rag-entry.yml call this file instead: it runs the e2e.yml run of this commit again, and waits for it.
name: e2e-rerun

on:
  workflow_call:

jobs:
  rerun:
    runs-on: ubuntu-latest
    permissions:
      actions: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - run: |
          id=$(gh run list --workflow e2e.yml --commit "$GITHUB_SHA" --limit 1 --json databaseId --jq '.[].databaseId')
          if [ -z "$id" ]; then echo "e2e.yml has no run for this commit" >&2; exit 1; fi
          gh run watch "$id" > /dev/null
          attempt=$(gh run view "$id" --json attempt --jq .attempt)
          gh run rerun "$id"
          while [ "$(gh run view "$id" --json attempt --jq .attempt)" = "$attempt" ]; do sleep 5; done
          gh run watch "$id" --exit-status
        timeout-minutes: 60
