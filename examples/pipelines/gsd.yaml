description: Universal Dependencies trees
steps:
  - plugin: segmenter
    model: unidic
  - plugin: parser
    model: gsd
tests:
  - text: 太郎は薬を飲んだ。
    expect:
      tokens: [{text: 薬, upos: NOUN, deprel: obj}]
