plugin: segmenter
variant: fast
train: {files: [../../data/kwdlc/train.jsonl.gz, ../../data/wac/train.jsonl.gz, words/terse.kytea, words/casual.kytea, words/kana.kytea]}
dev: {files: [../../data/kwdlc/dev.jsonl.gz, ../../data/wac/dev.jsonl.gz]}
raw: {files: [../../data/raw/wikipedia-kyoto.txt.gz], prepare: tag}
options: {seed: 1, standard: juman, dictionary: ../../data/jumandic}
output: ../../plugins/segmenter/models/fast.model
