version: 1
cases:
  - id: case1
    question: 図書館で図書や雑誌は何冊まで、何日間貸出しを受けられますか。
    ordinance_id: library
    evidence_terms: [利用カード, 10冊, 14日, 5冊]
    must_not_contain: [無制限]
  - id: case2
    question: 自転車駐車場を学生が定期利用するときの申請と使用料を教えてください。
    ordinance_id: parking
    evidence_terms: [申請書, 許可, 1200円]
    must_not_contain: [無料]
  - id: case3
    question: 駐車場の利用者がしてはならない行為は何ですか。
    ordinance_id: parking
    evidence_terms: [火気, ○○してはならない, 譲渡]
    must_not_contain: [罰金]
