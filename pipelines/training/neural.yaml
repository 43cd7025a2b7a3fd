plugin: segmenter
variant: neural
train: {files: [../../data/kwdlc/train.jsonl.gz, ../../data/wac/train.jsonl.gz]}
dev: {files: [../../data/kwdlc/dev.jsonl.gz, ../../data/wac/dev.jsonl.gz]}
raw: {files: [../../data/raw/wikipedia-kyoto.txt.gz], prepare: segment}
options: {seed: 1, standard: juman, tags: false, scorer: no-history, pretrain_epochs: 2, epochs: 6, learning_rate: 0.003, anneal: true, imitate: 250000}
output: ../../plugins/segmenter/models/neural.model
