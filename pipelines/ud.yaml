description: Universal Dependencies trees over UniDic's short words
steps:
  - plugin: segmenter
    model: unidic
  - plugin: parser
