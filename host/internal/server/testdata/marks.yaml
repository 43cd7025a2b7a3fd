description: Marks each character
steps:
  - plugin: fake
