#!/bin/bash
# Records one pre-run or ramp of this dataset, on an idle Linux machine with two cores or more.
# Usage: record.sh SCRIPT FLAGS OF THE PROBE...
# The generator has core 1 to itself; the server and the recorder share core 0.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
script=$1
shift
address=127.0.0.1:${PORT:-18471}
export K6_NO_USAGE_REPORT=true PYTHONDONTWRITEBYTECODE=1

unit=users
case $script in
k6-ping | k6-json) unit=requests ;;
esac
case $script in
k6-*) generator="k6 run --quiet --address 127.0.0.1:0 -e SERVER=http://$address -e LOAD={load} -e SECONDS={duration} '$here/scripts/$script.js'" ;;
*) generator="locust --headless --only-summary -H http://$address -u {load} -r {load} -t {duration}s -f '$here/scripts/$script.py'" ;;
esac

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
if [ -z "${SERVER:-}" ]; then
	SERVER=$scratch/server
	go build -o "$SERVER" "$here/server/main.go"
fi
taskset -c 0 "$SERVER" "$address" &
server=$!
trap 'kill $server; rm -r "$scratch"' EXIT
sleep 0.3
kill -0 $server # it ends at once if the port is taken

taskset -c 0 "${FAULTLINE:-faultline}" capacity probe "taskset -c 1 $generator" --unit $unit "$@"
