description: Findings, drugs and measurements
steps:
  - plugin: medex-crf
  - plugin: medrecord
    model: record
tests:
  - text: BT38.2℃のためカロナールを内服した。
    expect:
      drugs: [{text: カロナール, status: given}]
