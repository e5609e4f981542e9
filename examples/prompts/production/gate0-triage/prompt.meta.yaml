name: gate0-triage
description: Sort the request into a kind of question.
llm_params:
  temperature: 0
  seed: 7
  sampling_n: 1
