description: Tagged words by the fastest model
steps:
  - plugin: segmenter
    model: fast
tests:
  - text: 太郎は薬を飲んだ。
    expect:
      tokens: [太郎, {text: 飲んだ, pos: 動詞, lemma: 飲む}]
