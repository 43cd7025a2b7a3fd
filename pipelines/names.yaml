description: Tagged words, and the names of people, places, organisations and things, with dates and amounts
examples:
  - 山田太郎は2020年4月に京都大学を卒業し、大阪のパナソニックで働いている。
  - 夏目漱石の『坊っちゃん』は、松山を舞台にした小説である。
steps:
  - plugin: segmenter
  - plugin: entities
