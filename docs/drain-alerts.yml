# Prometheus alert rules for the drain. See watching.md.
groups:
  - name: drain
    rules:
      # For a scrape every 5 s, on the management port. A hung stop is given up moments
      # before the process ends, too late to be scraped. What a scrape does see is the
      # time running out: work is cut when a tenth of the timeout is left.
      - alert: DrainNearItsDeadline
        expr: |
          count_over_time((
            # Work is cut within 7.5 s. The timeout is what this process showed before its signal.
            drain_time_remaining_seconds < 7.5 + 0.1 * last_over_time(
              (drain_time_remaining_seconds and ignoring (stage) drain_stage{stage="running"} == 1)[1h:5s]
            )
            # The delay was already over at the previous scrape,
            and ignoring (stage) drain_stage{stage=~"web|workers|stores"} offset 5s == 1
            # and this is neither that sample again nor the next process at the same address.
            and drain_time_remaining_seconds offset 5s - drain_time_remaining_seconds > 2.5
            unless ignoring (stage) drain_stage{stage="running"} == 1
          )[10m:5s])
        labels:
          severity: warning
        annotations:
          summary: A stop of {{ or $labels.exported_job $labels.job }} hung, or nearly ran out of time

      # For meters that are pushed. A Pushgateway keeps them for ever, so a push counts
      # only for 5 minutes, and the alert stays for 5 more. The time of a push is the
      # application's start time plus its uptime. Unlike push_time_seconds, those have the
      # same labels as drain_outcome, whatever the grouping key and honor_labels are.
      - alert: DrainDidNotFinish
        expr: |
          max_over_time((
            drain_outcome > 0
            unless ignoring (outcome) time() - (process_start_time_seconds + process_uptime_seconds) > 300
          )[5m:5s])
        labels:
          severity: warning
        annotations:
          summary: A stop of {{ or $labels.exported_job $labels.job }} ended as {{ $labels.outcome }}
