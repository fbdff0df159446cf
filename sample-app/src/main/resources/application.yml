# Every drain property is optional.
drain:
  # What the platform allows between SIGTERM and SIGKILL. The watchdog's deadline follows
  # from it: 12s here. Set drain.timeout to choose that yourself.
  grace-period: 15s
  # Go on serving with readiness down, while load balancers catch up.
  delay: 500ms
  groups:
    web:
      # Requests may not use up the time that shipping needs.
      timeout: 5s

server:
  address: 127.0.0.1

management:
  # A port of its own answers until the stores have closed, so a drain can be watched.
  server:
    address: 127.0.0.1
    port: 8081
  endpoints.web.exposure.include: health, metrics, drain

spring:
  application.name: orders
  # H2's own shutdown hook is off, because the pool closes the database.
  datasource.url: jdbc:h2:./target/orders;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
  sql.init.mode: always
  # Few threads, so that there is a queue to drain.
  task.execution.pool.core-size: 2
