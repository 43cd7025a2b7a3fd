description: Diseases and symptoms, each with its certainty
examples:
  - 患者は昨夜から頭痛を訴え、鎮痛薬を飲んで寝た。発熱はない。肺炎の可能性は否定できない。
  - "既往歴：高血圧、糖尿病。父が胃癌。\n嘔気（－）、腹痛（＋）。転倒リスクあり。"
steps:
  - plugin: medex-crf
