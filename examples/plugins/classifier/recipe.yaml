plugin: classifier
train: {files: [../../corpus/soap.train.jsonl]}
dev: {files: [../../corpus/soap.dev.jsonl]}
output: soap.model
