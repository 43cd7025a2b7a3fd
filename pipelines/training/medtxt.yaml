plugin: entities
train: ../../data/medtxt/train.jsonl
dev: ../../data/medtxt/dev.jsonl
options: {seed: 1, epochs: 15, least_count: 2, weights: 150000, lists: ../../data/wordlists/clusters.tsv}
output: ../../plugins/entities/models/medtxt.model
