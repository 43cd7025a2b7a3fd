plugin: drgm-pas
variant: drm
train: {files: [../../data/kwdlc/train.jsonl.gz, ../../data/wac/train.jsonl.gz]}
dev: {files: [../../data/kwdlc/dev.jsonl.gz, ../../data/wac/dev.jsonl.gz]}
options: {seed: 1, standard: juman, epochs: 8, learning_rate: 0.002, anneal: true, word_dropout: 4}
output: ../../plugins/drgmpas/models/drm.model
