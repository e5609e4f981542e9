name: gate4-scoring
description: Score the answer five times, for a vote.
llm_params:
  temperature: 0.8
  seed: null
  sampling_n: 5
