description: Predicates and their arguments by the paper's grid model
steps:
  - plugin: segmenter
  - plugin: drgm-pas
    model: drgm
tests:
  - text: 医師が患者に薬を渡した。
    expect:
      predicates: [{text: 渡した, links: {ga: 医師, wo: 薬, ni: 患者}}]
