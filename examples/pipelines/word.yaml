description: Findings by MedEx/J's baseline, a CRF over tagged words
steps:
  - plugin: segmenter
  - plugin: medex-crf
    model: word
tests:
  - text: 入院時に発熱を認めた。リンパ節腫大は認めなかった。
    expect:
      findings: [{text: 発熱, certainty: positive}, {text: リンパ節腫大, certainty: negative}]
