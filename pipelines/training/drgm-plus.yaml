plugin: drgm-pas
variant: drgm-plus
train: {files: [../../data/kwdlc/train.jsonl.gz, ../../data/wac/train.jsonl.gz]}
dev: {files: [../../data/kwdlc/dev.jsonl.gz, ../../data/wac/dev.jsonl.gz]}
raw: {files: [../../data/raw/wikipedia-kyoto.txt.gz], prepare: tag}
options: {seed: 1, epochs: 30, standard: juman, dictionary: ../../data/jumandic}
output: ../../plugins/drgmpas/models/drgm-plus.model
