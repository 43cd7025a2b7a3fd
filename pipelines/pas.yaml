description: Tagged words, phrases, and each predicate's ga, wo and ni
steps:
  - plugin: segmenter
  - plugin: drgm-pas
