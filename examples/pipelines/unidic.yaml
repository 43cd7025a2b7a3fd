description: Tagged words in UniDic's standard
steps:
  - plugin: segmenter
    model: unidic
tests:
  - text: 太郎は薬を飲んだ。
    expect:
      tokens: [太郎, {text: 飲ん, pos: 動詞, lemma: 飲む}]
