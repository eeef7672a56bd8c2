#!/usr/bin/env bash
# Writes the stored folders of a new format version, for tests/all/stored_versions.rs:
#
#   scripts/store-format.sh target/debug/fairfight tests/data/formats/2 tests/data/formats/3
#
# The new folder starts with the earlier one's scenarios, sheets and lists of commands. To store
# other ones, put them in the new folder first. Never run this on a version that is released.
set -euo pipefail

[[ $# == 3 ]] || { sed -n '2,7s/^# \{0,1\}//p' "$0" >&2; exit 2; }
program=$(realpath "$1")
mkdir -p "$3"
for file in "$2"/*.{toml,csv,txt}; do
  [[ -e $3/${file##*/} ]] || cp "$file" "$3"
done
cd "$3"
# The lists hold `*`, which is for fairfight.
set -o noglob

while read -ra line; do
  name=${line[0]%:}
  rm -rf "$name"
  "$program" "${line[@]:1}" >"$name.json"
done <commands.txt

while read -ra line; do
  name=${line[0]%:}
  rm -rf "$name"
  for shard in 1 2; do
    "$program" "${line[@]:1}" --shard "$shard/2" --out "$name/$shard" >/dev/null
  done
done <shards.txt

# Each is stopped as soon as its checkpoint has enough bytes to hold some battles.
while read -ra line; do
  name=${line[0]%:}
  rm -rf "$name"
  least=$([[ ${line[1]} == tournament ]] && echo 100 || echo 2000)
  "$program" "${line[@]:1}" --engine scalar --threads 1 --out "$name" >/dev/null &
  until [[ $(find "$name" -name 'checkpoint-*' -size +"$least"c 2>/dev/null) ]]; do
    kill -0 $! || { echo "$name ended too soon; give it more battles" >&2; exit 1; }
    sleep 0.01
  done
  kill -TERM $!
  wait $! 2>/dev/null || true
done <interrupted.txt
