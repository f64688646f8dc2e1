#!/usr/bin/env bash
# promtool checks the metrics in tests. Debian 12 ships it only with the Prometheus server.
exec "$(dirname "$0")/unpack-tool.sh" /usr/bin/promtool promtool prometheus
