name: gate3-verify
description: Check each claim against its passage.
llm_params:
  temperature: 0
  seed: 7
  sampling_n: 1
