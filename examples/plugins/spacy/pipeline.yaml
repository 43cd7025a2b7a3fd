description: The entities that a spaCy model finds
steps:
  - plugin: spacy
    options: {name: ja_core_news_sm}
