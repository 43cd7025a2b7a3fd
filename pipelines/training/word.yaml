plugin: medex-crf
variant: word
# The paper leaves nothing to choose on dev, so dev is trained on too.
train:
  files:
    - ../../data/clinical/cr.train.jsonl
    - ../../data/clinical/cr.dev.jsonl
    - ../../data/clinical/rr.train.jsonl
    - ../../data/clinical/rr.dev.jsonl
  prepare: tag
options: {seed: 1}
output: ../../plugins/medexcrf/models/word.model
