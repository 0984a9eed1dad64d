#!/bin/sh
# Runs the Worker in workerd in front of a host server, both on loopback, until interrupted.
set -eu
cd "$(dirname "$0")/.."

edge_port=${EDGE_PORT:-8787}
host_port=${HOST_PORT:-8080}
secret=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')

EXACTLANE_PUBLIC_ACCESS_ENABLED=true \
  EXACTLANE_ANONYMOUS_CHECKS=true \
  EXACTLANE_TRUSTED_PROXIES=127.0.0.1/32 \
  EXACTLANE_CLIENT_IP_HEADER=Preflight-Client-IP \
  EXACTLANE_PROXY_SECRET=$secret \
  EXACTLANE_PUBLIC_URL=http://127.0.0.1:$edge_port \
  bin/preflight serve --listen "127.0.0.1:$host_port" --data-dir "${DATA_DIR:-.cache/edge-dev}" &
host=$!

echo "The playground will be at http://127.0.0.1:$edge_port/playground"
edge/wrangler.sh dev --ip 127.0.0.1 --port "$edge_port" --inspector-port 0 \
  --var "ORIGIN_URL:http://127.0.0.1:$host_port" --var "PROXY_SECRET:$secret" &
edge=$!

trap 'kill "$host" "$edge" 2>/dev/null || true; wait' EXIT
trap exit INT TERM
while kill -0 "$host" 2>/dev/null && kill -0 "$edge" 2>/dev/null; do sleep 1; done
exit 1
