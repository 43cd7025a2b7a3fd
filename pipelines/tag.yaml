description: Sentences, and words with part of speech, inflection, lemma and reading
steps:
  - plugin: segmenter
