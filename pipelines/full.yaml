description: Tagged words, phrases, arguments, clinical findings, drugs and measurements
steps:
  - plugin: segmenter
  - plugin: drgm-pas
  - plugin: medex-crf
  - plugin: medrecord
