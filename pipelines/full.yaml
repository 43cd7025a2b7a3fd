description: Tagged words, phrases, arguments and clinical findings
steps:
  - plugin: segmenter
  - plugin: drgm-pas
  - plugin: medex-crf
