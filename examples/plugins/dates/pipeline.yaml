description: Dates in ISO 8601
steps:
  - plugin: dates
