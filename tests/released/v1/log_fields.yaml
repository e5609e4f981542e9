plugin/F4_results_case1_html_20261225_170946.md:
  case_id: case1
  profile: html
  timestamp: '2026-12-25T17:09:46.497273+00:00'
  raw_answer: 予約と大人の同伴が必要です。
  evidence_terms: [予約, ○○の同伴]
  observed_hits: [予約, ○○の同伴]
  hallucination_flags: {無料: false}
  stability_notes: {retries: 1}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: verified, value: clerk, note: given by the test}
  profile_source: env.yaml
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 1
  inconclusive: false
plugin/F4_results_case1_html_20261225_170946_2.md:
  case_id: case1
  profile: html
  timestamp: '2026-12-25T17:09:46.505593+00:00'
  raw_answer: 予約と大人の同伴が必要です。
  evidence_terms: [予約, ○○の同伴]
  observed_hits: [予約, ○○の同伴]
  hallucination_flags: {無料: false}
  stability_notes: {}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: unverified, value: null, note: the test did not observe it}
  profile_source: env.yaml
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 2
  inconclusive: false
plugin/F4_results_case1_html_20261225_170946_3.md:
  case_id: case1
  profile: html
  timestamp: '2026-12-25T17:09:46.510884+00:00'
  raw_answer: 予約と大人の同伴が必要です。
  evidence_terms: [予約, ○○の同伴]
  observed_hits: [予約, ○○の同伴]
  hallucination_flags: {無料: false}
  stability_notes: {}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: unverified, value: null, note: the test did not observe it}
  profile_source: env.yaml
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 3
  inconclusive: false
plugin/F4_results_case1_markdown_20261225_170947.md:
  case_id: case1
  profile: markdown
  timestamp: '2026-12-25T17:09:47.192271+00:00'
  raw_answer: '# 見学


    - 予約

    - 保護者の同伴'
  evidence_terms: [予約, ○○の同伴]
  observed_hits: [予約, ○○の同伴]
  hallucination_flags: {無料: false}
  stability_notes: {retries: 1}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: verified, value: clerk, note: given by the test}
  profile_source: cli
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 1
  inconclusive: false
plugin/F4_results_case1_markdown_20261225_170947_2.md:
  case_id: case1
  profile: markdown
  timestamp: '2026-12-25T17:09:47.199733+00:00'
  raw_answer: 見学は無料です。
  evidence_terms: [予約, ○○の同伴]
  observed_hits: []
  hallucination_flags: {無料: true}
  stability_notes: {}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: unverified, value: null, note: the test did not observe it}
  profile_source: cli
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 2
  inconclusive: false
plugin/F4_results_case1_markdown_20261225_170947_3.md:
  case_id: case1
  profile: markdown
  timestamp: '2026-12-25T17:09:47.205398+00:00'
  raw_answer: 予約が必要です。
  evidence_terms: [予約, ○○の同伴]
  observed_hits: [予約]
  hallucination_flags: {無料: false}
  stability_notes: {}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: unverified, value: null, note: the test did not observe it}
  profile_source: cli
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 3
  inconclusive: false
plugin/F4_results_case1_markdown_20261225_170947_4.md:
  case_id: case1
  profile: markdown
  timestamp: '2026-12-25T17:09:47.212088+00:00'
  raw_answer: ''
  evidence_terms: [予約, ○○の同伴]
  observed_hits: []
  hallucination_flags: {無料: false}
  stability_notes: {inconclusive: the test ended without recording an answer}
  execution_context:
    login_identity:
      configured: {source: env.yaml, value: clerk}
      observed: {status: unverified, value: null, note: the test did not observe it}
  profile_source: cli
  question: 灯台の見学には何が必要ですか。
  ordinance_id: lighthouse
  run: 4
  inconclusive: true
write_log/F4_results_case2_html_20250106_090000.md:
  case_id: case2
  profile: html
  timestamp: '2025-01-06T09:00:00'
  raw_answer: The slipway opens at dawn.
  evidence_terms: [dawn, fee]
  observed_hits: [fee]
  hallucination_flags: {}
  stability_notes: {}
  execution_context: null
  profile_source: null
  question: null
  ordinance_id: null
  run: null
  inconclusive: false
write_log/F4_results_case2_markdown_20250106_090001.md:
  case_id: case2
  profile: markdown
  timestamp: '2025-01-06T09:00:01.000500+09:00'
  raw_answer: "At dawn,  \r\nfor a fee.\e\n```\n## Evidence Hit\n--> 以上\n"
  evidence_terms: [dawn, fee]
  observed_hits: [dawn, fee]
  hallucination_flags: {invented article: true}
  stability_notes: {1: 'no', checked: 2025-01-07}
  execution_context:
    browser: {headless: true}
    tags: ['010', null, 0.5]
  profile_source: cli
  question: 'When does the slipway open?

    And is it free?'
  ordinance_id: slipway
  run: 2
  inconclusive: false
