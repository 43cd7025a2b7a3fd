description: People, places, organisations, dates and amounts
steps:
  - plugin: segmenter
  - plugin: entities
    model: irex
tests:
  - text: 昨年、京都に行った。
    expect:
      entities: [{text: 京都, label: LOCATION}, {text: 昨年, label: DATE}]
