description: The SOAP section of each sentence of a progress note
steps:
  - plugin: classifier
    model: soap.model
