# For `promtool test rules`. Each alert fires in one case, and none does in the first.
rule_files: [../../../charts/usher/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: all is well
    interval: 1m
    input_series:
      - {series: 'usher_build_info{version="1"}', values: 1x40}
      - {series: 'usher_last_reload_successful{source="policy"}', values: 1x25 0 0 1x13}
      - {series: usher_certificate_expiry_timestamp_seconds, values: 2592000x40}
      - {series: 'usher_cache_synced{resource="nodes"}', values: 0 0 1x38}
      - {series: 'usher_cache_synced{resource="queues"}', values: 0x40}
      - {series: 'usher_cache_absent{resource="queues"}', values: 1x40}
      - {series: 'usher_errors_total{reason="rule"}', values: 0x25 1x14}
      - {series: 'usher_admission_duration_seconds_bucket{le="0.001"}', values: 0+1000x40}
      - {series: 'usher_admission_duration_seconds_bucket{le="1"}', values: 0+1001x40}
      - {series: 'usher_admission_duration_seconds_bucket{le="+Inf"}', values: 0+1001x40}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="validate.usher.internal"}', values: 3x40}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="other.example.com"}', values: 0+1x40}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 27m, exp_samples: []}
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 40m, exp_samples: []}

  - name: no replica is left
    interval: 1m
    input_series:
      - {series: 'usher_build_info{version="1"}', values: 1x5 stale}
      - {series: 'apiserver_admission_webhook_fail_open_count{name="validate.usher.internal"}', values: _x7 1x10 1+1x20}
    alert_rule_test:
      - {alertname: UsherDown, eval_time: 8m, exp_alerts: []}
      - alertname: UsherDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No replica of usher is being scraped.}
      - alertname: UsherFailingOpen
        eval_time: 9m
        exp_alerts: &failing-open
          - exp_labels: {severity: warning, name: validate.usher.internal}
            exp_annotations: {summary: The API server admitted workloads without an answer from validate.usher.internal.}
      - {alertname: UsherFailingOpen, eval_time: 30m, exp_alerts: *failing-open}

  - name: one replica of two is unwell
    interval: 1m
    input_series:
      - {series: 'usher_last_reload_successful{pod="a", source="policy"}', values: 1x30}
      - {series: 'usher_last_reload_successful{pod="b", source="policy"}', values: 0x30}
      - {series: 'usher_certificate_expiry_timestamp_seconds{pod="a"}', values: 2592000x30}
      - {series: 'usher_certificate_expiry_timestamp_seconds{pod="b"}', values: 864000x30}
      - {series: 'usher_cache_synced{pod="a", resource="nodes"}', values: 1x30}
      - {series: 'usher_cache_synced{pod="b", resource="nodes"}', values: 0x30}
      - {series: 'usher_errors_total{pod="b", reason="rule"}', values: 0+1x30}
      - {series: 'usher_admission_duration_seconds_bucket{le="0.001"}', values: 0+90x30}
      - {series: 'usher_admission_duration_seconds_bucket{le="1"}', values: 0+100x30}
      - {series: 'usher_admission_duration_seconds_bucket{le="+Inf"}', values: 0+100x30}
    alert_rule_test:
      - alertname: UsherReloadFailed
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, source: policy}
            exp_annotations: {summary: "The new policy does not load. The old one is serving, but a new pod cannot start."}
      - alertname: UsherCertificateExpiring
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The certificate of usher has less than 14 days left.}
      - alertname: UsherCacheNotSynced
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, resource: nodes}
            exp_annotations: {summary: "usher cannot watch nodes, so the rules that need them are silent."}
      - alertname: UsherErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, reason: rule}
            exp_annotations: {summary: usher keeps counting errors with the reason rule.}
      - alertname: UsherSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: One answer in a hundred takes usher more than half a second.}

  - name: denials jump, and then become the habit
    interval: 1m
    input_series:
      - {series: 'usher_admission_requests_total{verdict="deny"}', values: 0+1x400 400+30x400}
    alert_rule_test:
      - {alertname: UsherDenialsJumped, eval_time: 390m, exp_alerts: []}
      - alertname: UsherDenialsJumped
        eval_time: 420m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: usher denies five times as much as in the last six hours. A queue or the policy may have changed.
      - {alertname: UsherDenialsJumped, eval_time: 600m, exp_alerts: []}

  - name: work is stuck, and then the audits stop
    interval: 10m
    input_series:
      - {series: 'usher_audit_longest_stuck_seconds{workload_namespace="ml", cause="image"}', values: 0+600x10}
      - {series: usher_audit_timestamp_seconds, values: 0+600x10 6000x170}
    alert_rule_test:
      - {alertname: UsherWorkloadsStuck, eval_time: 60m, exp_alerts: []}
      - alertname: UsherWorkloadsStuck
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning, workload_namespace: ml, cause: image}
            exp_annotations: {summary: Work in ml has been stuck for over an hour (image).}
      - {alertname: UsherAuditStale, eval_time: 27h, exp_alerts: []}
      - alertname: UsherAuditStale
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The last audit is more than a day old, so its count of stuck workloads is too.
