description: Marks each character
examples: [熱]
steps:
  - plugin: fake
