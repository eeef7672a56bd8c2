//! What a reader should know beside any answer: how the study went, and what limits it.

use std::fmt;

use super::{DrawCause, NAMED};
use crate::error::option;
use crate::words::{all_of, counted, grouped, listing, percent};

/// A larger field is only counted.
const MOST_ENTERED_NAMED: usize = 12;

pub enum Caveat<'a> {
    /// The sweep has more points than this.
    OnlySummary(u64),
    Precise {
        precision: f64,
        battles: u64,
    },
    /// `points` says how many of how many, in a sweep.
    Capped {
        precision: f64,
        battles: u64,
        points: Option<[u64; 2]>,
    },
    /// The highest draw rate and its place, and how many `more` points are `over` a rate.
    Draws {
        rate: f64,
        place: &'a str,
        cause: DrawCause,
        over: f64,
        more: u64,
    },
    UnusedPowers {
        names: Vec<&'a str>,
        battles: u64,
    },
    UnusedTriggers {
        names: Vec<&'a str>,
        battles: u64,
    },
    /// These heroes meet the fixed team. Monsters may be among them.
    Entered(&'a [String]),
    /// These heroes are left out.
    OnlyOpponents(&'a [String]),
    /// These heroes don't enter, as they are summoned and in neither team.
    OnlySummoned(&'a [String]),
    /// What a member overrides stays with its place, and so hides part of each hero.
    SlotOverrides {
        slot: &'a str,
        keys: Vec<&'a str>,
    },
}

impl fmt::Display for Caveat<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OnlySummary(points) => write!(
                out,
                "Above {} variants only the summary is written; {} asks for more.",
                grouped(points),
                option("tables")
            ),
            Self::Precise { precision, battles } => write!(
                out,
                "The win rate of team a is known to ±{precision}, after {} battles in all.",
                grouped(battles)
            ),
            Self::Capped { precision, battles, points } => write!(
                out,
                "{} reached the cap of {} battles before team a's win rate was known to ±{precision}; raise {}",
                points.map_or("the run".into(), |[some, all]| format!(
                    "{} of {} variants",
                    grouped(some),
                    grouped(all)
                )),
                grouped(battles),
                option("battles")
            ),
            Self::Draws { rate, place, cause, over, more } => {
                write!(out, "{} of battles are draws{place}", percent(rate))?;
                if more > 0 {
                    write!(
                        out,
                        ", and over {} at {}",
                        percent(over),
                        counted(more, "more variant")
                    )?;
                }
                write!(out, "; {}", cause.told())
            }
            Self::UnusedPowers { ref names, battles } => {
                let (verb, their) =
                    if names.len() == 1 { ("was", "its") } else { ("were", "their") };
                write!(
                    out,
                    "{} {verb} never used in {}; check {their} `when`, `cost`, `priority` and `range`, or \
                     see in a `replay` whether {their} owner falls first",
                    all_of(names.clone()),
                    counted(battles, "battle")
                )
            }
            Self::UnusedTriggers { ref names, battles } => {
                let (verb, their) =
                    if names.len() == 1 { ("was", "its") } else { ("were", "their") };
                write!(
                    out,
                    "{} {verb} never set off in {}; check {their} `on`, `when` and `cost`",
                    all_of(names.clone()),
                    counted(battles, "battle")
                )
            }
            Self::Entered(heroes) => {
                let who = match heroes.len() {
                    ..=MOST_ENTERED_NAMED => listing(heroes, MOST_ENTERED_NAMED),
                    count => format!("{} heroes", grouped(count as u64)),
                };
                write!(
                    out,
                    "Picked from: {who}. To leave out any, such as monsters, \
                     name them with {}.",
                    option("except")
                )
            }
            Self::OnlyOpponents(heroes) => write!(
                out,
                "Left out, for appearing only in the fixed team: {}. To let one in, name it with {}.",
                listing(heroes, NAMED),
                option("also")
            ),
            Self::OnlySummoned(heroes) => write!(
                out,
                "Left out, for being summoned and in neither team: {}. If players can pick one, name \
                 it with {}.",
                listing(heroes, NAMED),
                option("also")
            ),
            Self::SlotOverrides { slot, ref keys } => write!(
                out,
                "{slot} overrides {}, for every hero that is tried there; remove that to try the \
                 heroes as they are",
                listing(keys.iter().copied(), NAMED)
            ),
        }
    }
}
