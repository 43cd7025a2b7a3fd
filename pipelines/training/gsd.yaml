plugin: parser
train: ../../data/gsd/train.conllu.gz
dev: ../../data/gsd/dev.conllu.gz
options: {seed: 1, epochs: 20, standard: unidic, vectors: ../../data/chive/vectors.txt}
output: ../../plugins/parser/models/gsd.model
