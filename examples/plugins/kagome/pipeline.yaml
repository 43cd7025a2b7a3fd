description: Words in the IPA dictionary's standard, split for a search index
steps:
  - plugin: kagome
    options: {mode: search}
