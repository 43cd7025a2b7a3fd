plugin: entities
train: ../../data/medtxt/train.jsonl
dev: ../../data/medtxt/dev.jsonl
options: {seed: 1, epochs: 10, rate: 0.05, least_count: 3, weights: 100000, lists: ../../data/wordlists/clusters.tsv}
output: ../../plugins/entities/models/medtxt.model
