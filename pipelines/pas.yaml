description: Tagged words, phrases, and each predicate's arguments, negation and modality
examples:
  - 太郎は図書館で本を借りて、花子に貸した。
  - 友人と京都を訪れたが、金閣寺は見なかった。
steps:
  - plugin: segmenter
  - plugin: drgm-pas
