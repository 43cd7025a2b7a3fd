description: Tagged words, phrases, arguments, names, clinical findings, drugs and measurements
examples:
  - 太郎は薬を飲んで寝た。発熱はないが、肺炎の可能性は否定できない。
  - ロキソニン60mgを内服後、胃痛が出たため中止した。体温37.8℃。父は糖尿病。
  - 友人と京都を訪れたが、金閣寺は見なかった。
steps:
  - plugin: segmenter
  - plugin: drgm-pas
  - plugin: entities
  - plugin: medex-crf
  - plugin: medrecord
