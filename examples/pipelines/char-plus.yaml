description: Findings by the default model
steps:
  - plugin: medex-crf
    model: char-plus
tests:
  - text: 入院時に発熱を認めた。リンパ節腫大は認めなかった。
    expect:
      findings: [{text: 発熱, certainty: positive}, {text: リンパ節腫大, certainty: negative}]
