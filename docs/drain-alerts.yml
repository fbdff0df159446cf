# Prometheus alert rules for the drain. See watching.md.
groups:
  - name: drain
    rules:
      # For a scrape every 5 s, on the management port. A hung stop is given up moments
      # before the process ends, too late to be scraped. What a scrape does see is the
      # time running out: work is cut when a tenth is left.
      - alert: DrainNearItsDeadline
        expr: |
          (
            min_over_time(drain_time_remaining_seconds[10m]) < 0.1 * max_over_time(drain_time_remaining_seconds[10m]) + 7.5
            and min_over_time(drain_time_remaining_seconds[10m]) < 0.5 * max_over_time(drain_time_remaining_seconds[10m])
          )
          unless on (job, instance) (time() - push_time_seconds > 600)
        labels:
          severity: warning
        annotations:
          summary: A stop of {{ $labels.job }} hung, or nearly ran out of time

      # For meters that are pushed. A Pushgateway keeps them for ever, so old ones are left out.
      - alert: DrainDidNotFinish
        expr: |
          max_over_time(drain_outcome[10m]) > 0
          unless on (job, instance) (time() - push_time_seconds > 600)
        labels:
          severity: warning
        annotations:
          summary: A stop of {{ $labels.job }} ended as {{ $labels.outcome }}
