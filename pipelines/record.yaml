description: Findings, drugs with their reactions, and measurements
examples:
  - "ロキソニン60mgを内服後、胃痛が出たため中止した。\nBT 38.2℃、BP 132/80、SpO2 96%。頭痛に対しカロナールを内服。"
  - "既往歴：高血圧、糖尿病。父が胃癌。\n嘔気（－）、腹痛（＋）。転倒リスクあり。"
steps:
  - plugin: medex-crf
  - plugin: medrecord
