plugin: segmenter
variant: pointwise
train: {files: [../../data/kwdlc/train.jsonl.gz, ../../data/wac/train.jsonl.gz, words/terse.kytea, words/casual.kytea, words/kana.kytea]}
dev: {files: [../../data/kwdlc/dev.jsonl.gz, ../../data/wac/dev.jsonl.gz]}
options: {seed: 1, standard: juman, dictionary: ../../data/jumandic, respell: true}
output: ../../plugins/segmenter/models/pointwise.model
