plugin: drgm-pas
variant: drgm-plus
train:
  - files: [../../data/kwdlc/train.knp.gz, ../../data/wac/train.knp.gz]
  - {files: [predicates.marked], prepare: tag}
dev: {files: [../../data/kwdlc/dev.knp.gz, ../../data/wac/dev.knp.gz]}
raw: {files: [../../data/raw/wikipedia-kyoto.txt.gz], prepare: tag}
options:
  seed: 1
  epochs: 40
  standard: juman
  drop_particles: 0.05
  dictionary: ../../data/jumandic
  vectors: ../../data/chive/vectors.txt
output: ../../plugins/drgmpas/models/drgm-plus.model
