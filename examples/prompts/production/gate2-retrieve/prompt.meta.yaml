name: gate2-retrieve
description: Pick the passages that bear on the question.
llm_params:
  temperature: 0.1
  seed: 7
  sampling_n: 1
