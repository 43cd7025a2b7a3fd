description: Sentences and words, without tags
steps:
  - plugin: segmenter
    options: {tags: false}
