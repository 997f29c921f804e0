# Prometheus alert rules for the guardrails. Each ratio waits for enough traffic to mean something.
groups:
  - name: datanexus
    rules:
      - alert: DataNexusUnansweredRate
        expr: >-
          sum by (job) (increase(datanexus_questions_total{status="refused"}[1h]))
          / sum by (job) (increase(datanexus_questions_total[1h])) > 0.25
          and sum by (job) (increase(datanexus_questions_total[1h])) >= 20
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of questions go unanswered. The steward console lists the missing words.
      - alert: DataNexusFailedChecks
        expr: >-
          sum by (job) (increase(datanexus_checked_questions_total{outcome="failed"}[1h]))
          / sum by (job) (increase(datanexus_questions_total[1h])) > 0.05
          and sum by (job) (increase(datanexus_questions_total[1h])) >= 20
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Model-written queries fail their checks on over 5% of questions. datanexus_failed_checks_total names the rules.
      - alert: DataNexusPrefixCacheHits
        expr: >-
          sum by (job) (increase(datanexus_model_tokens_total{kind="cached"}[1h]))
          / sum by (job) (increase(datanexus_model_tokens_total{kind="prompt"}[1h])) < 0.70
          and sum by (job) (increase(datanexus_model_calls_total[1h])) >= 20
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Under 70% of prompt tokens hit the provider's prefix cache.
      - alert: DataNexusModelCost
        # In the currency of model.prices. Set it below model.daily_budget, at which calls stop.
        expr: sum by (job) (increase(datanexus_model_cost_total[1d])) > 50
        labels: {severity: warning}
        annotations:
          summary: Model spending over the last day is past its limit.
