//! The questions that fairfight answers. Each is a builder that ends in `play`.

pub mod answers;
pub mod balance;
pub mod coach;
pub mod field;
pub mod goals;
pub mod replay;
pub mod sweep;

use crate::error::option;
use crate::model::limits;
use crate::{Error, Result};

pub const DEFAULT_BATTLES: u64 = 100_000;

pub fn check_battles(battles: u64) -> Result<u64> {
    if (1..=limits::BATTLES).contains(&battles) {
        return Ok(battles);
    }
    Err(Error::input(format!(
        "cannot play {battles} battles: {battles_option} takes from 1 to 10^12",
        battles_option = option("battles")
    )))
}

/// The tables that `names` picks, as for `--tables`. The name `all` stands for the `usual` ones.
pub fn choose_tables<'a>(
    names: &[String],
    usual: &[&'a str],
    others: &[&'a str],
) -> Result<Vec<&'a str>> {
    let known = [usual, others].concat();
    let refuse = |what: String| {
        Error::input(format!(
            "{tables} {what}; choose from {} or all",
            known.join(", "),
            tables = option("tables")
        ))
    };
    let mut chosen = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        match known.iter().find(|&&table| table == name) {
            Some(table) => chosen.push(*table),
            None if name == "all" => chosen.extend(usual),
            None => {
                return Err(refuse(format!("names `{name}`, which this command does not write")));
            }
        }
    }
    if chosen.is_empty() { Err(refuse("names no table".into())) } else { Ok(chosen) }
}

#[cfg(test)]
mod checkpoint_tests;
