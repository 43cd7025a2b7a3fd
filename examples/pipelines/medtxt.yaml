description: The twelve kinds of entity in case reports
steps:
  - plugin: segmenter
  - plugin: entities
    model: medtxt
tests:
  - text: 入院時に発熱を認めた。
    expect:
      entities: [{text: 発熱, label: disease}]
