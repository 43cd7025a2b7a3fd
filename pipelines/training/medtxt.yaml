plugin: entities
train: ../../data/medtxt/train.jsonl
dev: ../../data/medtxt/dev.jsonl
options: {seed: 1, epochs: 10, dropout: 0.65, threshold: 0.2, least_count: 3, weights: 100000, lists: ../../data/wordlists/clusters.tsv}
output: ../../plugins/entities/models/medtxt.model
