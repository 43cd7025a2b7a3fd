plugin: segmenter
variant: pointwise
train: {files: [../../data/gsd/train.conllu.gz]}
dev: {files: [../../data/gsd/dev.conllu.gz]}
options: {seed: 1, standard: unidic, dictionary: ../../data/unidic}
output: ../../plugins/segmenter/models/unidic.model
