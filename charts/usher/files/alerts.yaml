groups:
  - name: usher
    rules:
      - alert: UsherDown
        expr: absent(usher_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of usher is being scraped.
      - alert: UsherFailingOpen
        # Only the API server sees a call that never arrives. Its series starts at the first failure, so
        # rate() alone would miss that one.
        expr: |
          sum by (name) (
            rate(apiserver_admission_webhook_fail_open_count{name=~"(mutate|validate).usher.internal"}[10m]) > 0
            or (apiserver_admission_webhook_fail_open_count{name=~"(mutate|validate).usher.internal"}
                unless apiserver_admission_webhook_fail_open_count offset 10m)
          )
        labels: {severity: warning}
        annotations:
          summary: The API server admitted workloads without an answer from {{ $labels.name }}.
      - alert: UsherReloadFailed
        expr: min by (source) (usher_last_reload_successful) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The new {{ $labels.source }} does not load. The old one is serving, but a new pod cannot start.
      - alert: UsherCertificateExpiring
        expr: min(usher_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate of usher has less than 14 days left.
      - alert: UsherCacheNotSynced
        # A kind whose CRD is not installed is no fault.
        expr: min by (resource) (usher_cache_synced) == 0 unless on (resource) usher_cache_absent == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: usher cannot watch {{ $labels.resource }}, so the rules that need them are silent.
      - alert: UsherErrors
        expr: sum by (reason) (rate(usher_errors_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: usher keeps counting errors with the reason {{ $labels.reason }}.
      - alert: UsherDenialsJumped
        expr: |
          sum(increase(usher_admission_requests_total{verdict="deny"}[15m]))
            > 20 + 5 * (sum(increase(usher_admission_requests_total{verdict="deny"}[6h] offset 15m)) or vector(0)) / 24
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: usher denies five times as much as in the last six hours. A queue or the policy may have changed.
      - alert: UsherSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(usher_admission_duration_seconds_bucket[5m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One answer in a hundred takes usher more than half a second.
      - alert: UsherWorkloadsStuck
        expr: max by (workload_namespace, cause) (usher_audit_longest_stuck_seconds) > 3600
        labels: {severity: warning}
        annotations:
          summary: Work in {{ $labels.workload_namespace }} has been stuck for over an hour ({{ $labels.cause }}).
      - alert: UsherAuditStale
        # A Pushgateway keeps the last numbers for ever.
        expr: time() - max(usher_audit_timestamp_seconds) > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: The last audit is more than a day old, so its count of stuck workloads is too.
