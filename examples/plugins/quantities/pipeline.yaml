description: Amounts, and what each is an amount of
steps:
  - plugin: segmenter
  - plugin: quantities
examples:
  - 卵を2個と、砂糖を約30g混ぜる。
tests:
  - text: 卵を2個と、砂糖を約30g混ぜる。
    expect:
      quantities: [{text: 2個, kind: count, links: {of: 卵}}, {text: 約30g, value: 30, approximate: true}]
