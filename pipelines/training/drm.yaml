plugin: drgm-pas
variant: drm
train: {files: [../../data/kwdlc/train.jsonl.gz, ../../data/wac/train.jsonl.gz]}
dev: {files: [../../data/kwdlc/dev.jsonl.gz, ../../data/wac/dev.jsonl.gz]}
options: {seed: 1, standard: juman, epochs: 18, learning_rate: 0.003, anneal: true, word_dropout: 10, dropout: 0.3}
output: ../../plugins/drgmpas/models/drm.model
