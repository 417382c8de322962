#!/usr/bin/env bash
# Bakes world.json, and plays one game on it: a server and two clients, each a process of its own.
# Usage: run.sh VEGBAKE FOLDER, where FOLDER holds multiplayer_server and multiplayer_client.
set -euo pipefail

if (($# != 2)); then
  echo "usage: $0 VEGBAKE FOLDER_OF_THE_EXAMPLE_PROGRAMS" >&2
  exit 2
fi
vegbake=$1 programs=$2
rules=$(dirname "$0")/world.json
work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT

"$vegbake" "$rules" -o "$work/foliage.bin" --quiet

mkfifo "$work/news"
"$programs/multiplayer_server" "$work/foliage.bin" >"$work/news" &
started+=($!)

start_client() {
  "$programs/multiplayer_client" "$@" >"$work/$1.log" &
  started+=($!)
}

while read -r line; do
  echo "$line" | tee -a "$work/server.log"
  case $line in
    *"listening on port"*)
      port=${line##* }
      start_client loader "$port" "$work/foliage.bin" 100 # Drops out at that turn, and returns.
      ;;
    *"waiting for player 2"*)
      if ((${#started[@]} == 2)); then start_client generator "$port" "$rules"; fi
      ;;
  esac
done <"$work/news"

while ((${#started[@]} > 0)); do
  process=${started[0]}
  started=("${started[@]:1}")
  wait "$process"
done
cat "$work/loader.log" "$work/generator.log"

states=$(sed -n 's/.*state hash //p' "$work"/*.log)
if [[ $(wc -l <<<"$states") -ne 3 || $(sort -u <<<"$states" | wc -l) -ne 1 ]]; then
  echo "the three do not agree" >&2
  exit 1
fi
echo "all three agree"
