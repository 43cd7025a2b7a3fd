plugin: entities
train:
  - files: [../../data/kwdlc/train.knp.gz, ../../data/wac/train.knp.gz]
  # The other corpora have classes of their own. One that IREX divides in another way is OPTIONAL: nothing is learnt there.
  - files: [../../data/names/train.jsonl.gz]
    labels: {人名: PERSON, 地名: LOCATION, 法人名: ORGANIZATION, 政治的組織名: ORGANIZATION, その他の組織名: ORGANIZATION,
             製品名: ARTIFACT, 施設名: OPTIONAL, イベント名: OPTIONAL}
    unmarked: [DATE, TIME, MONEY, PERCENT]
  - files: [../../data/gsd/train.conllu.gz]
    labels: {GPE: LOCATION, LOC: LOCATION, ORG: ORGANIZATION, WORK_OF_ART: ARTIFACT, LAW: ARTIFACT,
             PRODUCT: OPTIONAL, FAC: OPTIONAL, EVENT: OPTIONAL, NORP: OPTIONAL, LANGUAGE: OPTIONAL, MOVEMENT: OPTIONAL,
             DATE: OPTIONAL, TIME: OPTIONAL, ORDINAL: OPTIONAL, QUANTITY: OPTIONAL, CARDINAL: OPTIONAL,
             TITLE_AFFIX: OPTIONAL, PET_NAME: OPTIONAL, PHONE: OPTIONAL}
    unmarked: [DATE, TIME]
dev: {files: [../../data/kwdlc/dev.knp.gz, ../../data/wac/dev.knp.gz]}
options: {seed: 1, epochs: 7, rate: 0.045, dropout: 0.5, threshold: 0.25, least_count: 6, weights: 520000, lists: ../../data/wordlists}
output: ../../plugins/entities/models/irex.model
