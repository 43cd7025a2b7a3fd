plugin: medex-crf
variant: char-plus
# The settings were chosen by cross-validation over the reports and on data/notes/dev.jsonl, which no model trains on.
train:
  files:
    - ../../data/clinical/cr.train.jsonl
    - ../../data/clinical/cr.dev.jsonl
    - ../../data/clinical/rr.train.jsonl
    - ../../data/clinical/rr.dev.jsonl
    - notes
    - findings
options: {seed: 1}
output: ../../plugins/medexcrf/models/char-plus.model
