name: gate1-explore
description: Suggest search queries.
llm_params:
  temperature: 0.9
  seed: null
  sampling_n: 1
