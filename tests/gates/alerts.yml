# For `promtool test rules`. Each alert fires for the ailing job alone.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'datanexus_questions_total{job="well",status="answered"}', values: 0+9x90}
      - {series: 'datanexus_questions_total{job="well",status="refused"}', values: 0+1x90}
      - {series: 'datanexus_checked_questions_total{job="well",outcome="failed"}', values: 0+0.2x90}
      - {series: 'datanexus_model_calls_total{job="well"}', values: 0+1x90}
      - {series: 'datanexus_model_tokens_total{job="well",kind="prompt"}', values: 0+100x90}
      - {series: 'datanexus_model_tokens_total{job="well",kind="cached"}', values: 0+80x90}
      - {series: 'datanexus_model_cost_total{job="well"}', values: 0+0.1x90}
      - {series: 'datanexus_questions_total{job="quiet",status="refused"}', values: 0+0.1x90}
      - {series: 'datanexus_questions_total{job="ailing",status="answered"}', values: 0+6x90}
      - {series: 'datanexus_questions_total{job="ailing",status="refused"}', values: 0+4x90}
      - {series: 'datanexus_checked_questions_total{job="ailing",outcome="failed"}', values: 0+1x90}
      - {series: 'datanexus_model_calls_total{job="ailing"}', values: 0+1x90}
      - {series: 'datanexus_model_tokens_total{job="ailing",kind="prompt"}', values: 0+100x90}
      - {series: 'datanexus_model_tokens_total{job="ailing",kind="cached"}', values: 0+60x90}
      - {series: 'datanexus_model_cost_total{job="ailing"}', values: 0+1x90}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="DataNexusUnansweredRate",job="ailing"}', value: 1}
          - {labels: '{alertname="DataNexusFailedChecks",job="ailing"}', value: 1}
          - {labels: '{alertname="DataNexusPrefixCacheHits",job="ailing"}', value: 1}
          - {labels: '{alertname="DataNexusModelCost",job="ailing"}', value: 1}
