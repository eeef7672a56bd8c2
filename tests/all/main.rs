//! Every integration test, in one binary because each binary links polars again.

mod answers;
mod balance;
mod balance_in_time;
mod balance_to_ship;
mod cases;
mod cookbook;
mod credit;
mod determinism;
mod dungeons;
mod exact_play;
mod floors;
mod folders;
mod games;
mod goals;
mod input;
mod library;
mod own_turns;
mod ownership;
mod plain_words;
mod reports;
#[cfg(unix)]
mod resuming;
mod shards;
mod stopping_rules;
mod stored_versions;
mod story;
mod styles;
mod summaries;
mod support;
mod tables;
mod upkeep;
mod verdicts;
mod verify;
mod watch;
