#!/usr/bin/env bash
# For tests/support/nats_servers.py.
exec "$(dirname "$0")/unpack-tool.sh" /usr/sbin/nats-server nats-server
