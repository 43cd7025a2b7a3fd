plugin: medex-crf
variant: char-plus
# The settings were chosen by cross-validation over these four files, so all of them are trained on.
train:
  files:
    - ../../data/clinical/cr.train.jsonl
    - ../../data/clinical/cr.dev.jsonl
    - ../../data/clinical/rr.train.jsonl
    - ../../data/clinical/rr.dev.jsonl
options: {seed: 1}
output: ../../plugins/medexcrf/models/char-plus.model
