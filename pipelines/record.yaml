description: Findings, drugs with their reactions, and measurements
steps:
  - plugin: medex-crf
  - plugin: medrecord
