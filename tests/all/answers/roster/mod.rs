//! A whole roster, by job, and the duellists that most of its tests play.

mod fixed_team;
mod leaders;
mod shards;
mod stalemates;
mod verdicts;

use fairfight::{Design, Results, Simulator, Tournament};

use super::known::*;
use crate::support::Sandbox;

/// Heroes who fall to one hit, each with its name and agility.
fn duellists<N: AsRef<str>>(heroes: impl IntoIterator<Item = (N, i32)>) -> String {
    let hero = |(name, agility): (N, i32)| {
        let name = name.as_ref();
        format!(
            "heroes.{name} = {{ strength = 99, endurance = 1, agility = {agility}, speed = 50 }}\n"
        )
    };
    "rules = { start_distance = 0, hit_base = 80, formation = 'shuffled' }\n".to_owned()
        + &String::from_iter(heroes.into_iter().map(hero))
}

fn numbered(count: usize, agility: impl Fn(usize) -> i32) -> Design {
    Design::parse(&duellists((0..count).map(|n| (format!("h{n:03}"), agility(n))))).unwrap()
}

fn five() -> String {
    duellists([("ash", 50), ("birch", 50), ("cedar", 50), ("elm", 75), ("fir", 40)])
}
