description: Universal Dependencies trees over UniDic's short words
examples:
  - 太郎は図書館で借りた本を花子に貸した。
steps:
  - plugin: segmenter
    model: unidic
  - plugin: parser
