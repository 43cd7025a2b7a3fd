description: Diseases and symptoms, each with its certainty
steps:
  - plugin: medex-crf
