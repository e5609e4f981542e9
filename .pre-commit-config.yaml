# This repository guards examples/ with the hooks of its own working tree, which scripts/dev.py installs.
# Your repository needs only the few lines in the README.
repos:
  - repo: local
    hooks:
      - id: f4-schema
        name: f4-schema (run records)
        entry: python scripts/dev.py run f4-schema
        language: python
        files: ^examples/runs/
        require_serial: true
        verbose: true
      - id: llm-params
        name: llm-params (sampling parameters)
        entry: python scripts/dev.py run llm-params
        args: [--policy, examples/prompts/production/llm_params_policy.json]
        language: python
        always_run: true
        pass_filenames: false
        verbose: true
      - id: golden-leak
        name: golden-leak (Golden questions)
        entry: python scripts/dev.py run golden-leak
        language: python
        require_serial: true
        verbose: true
      - id: golden-lock
        name: golden-lock (frozen files)
        entry: python scripts/dev.py run golden-lock
        language: python
        always_run: true
        pass_filenames: false
        verbose: true
