plugin: medrecord
variant: record
# medex-crf gives the marked findings their concepts.
train: {files: [notes, drugs], from: marked, prepare: clinical, set: [medex-crf.findings=given]}
options: {seed: 1, drugs: ../../data/drugs/price-list.csv.gz}
output: ../../plugins/medrecord/models/record.model
