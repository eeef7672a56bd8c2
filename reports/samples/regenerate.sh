#!/bin/sh
# Makes the sample reports again. Set FAIRFIGHT to use a program that is already built.
set -eu
cd "$(dirname "$0")/../.."

if [ -z "${FAIRFIGHT:-}" ]; then
    cargo build --release
    FAIRFIGHT=${CARGO_TARGET_DIR:-target}/release/fairfight
fi

sample() {
    folder=reports/samples/$1
    shift
    rm -rf "$folder"
    "$FAIRFIGHT" "$@" --format csv --out "$folder" >/dev/null
}

sample duel-sweep sweep configs/duel.toml --vary powers.drain.effect.endurance=-40..0:2 --battles 1M
sample squad-run run configs/squad.toml
sample two-axes sweep configs/two-axes.toml --battles 20k --tables summary
sample tournament tournament configs/roster.toml
