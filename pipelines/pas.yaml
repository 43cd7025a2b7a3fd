description: Tagged words, phrases, and each predicate's arguments, negation and modality
steps:
  - plugin: segmenter
  - plugin: drgm-pas
