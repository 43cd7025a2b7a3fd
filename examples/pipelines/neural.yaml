description: Tagged words by the word-by-word neural segmenter
steps:
  - plugin: segmenter
    model: neural
tests:
  - text: 太郎は薬を飲んだ。
    expect:
      tokens: [太郎, {text: 飲んだ, pos: 動詞, lemma: 飲む}]
    reject:
      tokens: [飲ん]
