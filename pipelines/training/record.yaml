plugin: medrecord
variant: record
train: {files: [notes], from: marked}
options: {seed: 1, drugs: ../../data/drugs/price-list.csv.gz}
output: ../../plugins/medrecord/models/record.model
