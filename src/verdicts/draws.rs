//! Why battles are drawn, and what would end that.

use crate::engine::tally::{Tally, Winner};
use crate::stats::{MOSTLY_DRAWS, Outcomes};
use crate::words::percent;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawCause {
    DoubleKnockout,
    /// In a dungeon: a double knockout, or a party that `fight ends` leaves beaten.
    FallenParty,
    NoHits,
    Runaway,
    #[default]
    RoundLimit,
}

impl DrawCause {
    /// That of most of the draws in some tallies, each with its round limit if that makes draws.
    pub fn of<'a>(tallies: impl IntoIterator<Item = (&'a Tally, Option<u32>)>) -> Self {
        let (mut draws, mut at_the_limit, mut runaways, mut may_have_hit) = (0, 0, 0, false);
        let mut knockout = Self::DoubleKnockout;
        for (tally, max_rounds) in tallies {
            knockout = if tally.fights.len() > 1 { Self::FallenParty } else { knockout };
            draws += tally.outcomes().draws;
            at_the_limit += max_rounds.map_or(0, |most| tally.at_the_limit(most, Winner::Draw));
            runaways += tally.runaways.count;
            may_have_hit |= tally
                .actions
                .as_ref()
                .is_none_or(|it| it.powers.iter().any(|power| power.hits() > 0));
        }
        match may_have_hit {
            _ if runaways > 0 && 2 * runaways >= draws => Self::Runaway,
            _ if 2 * at_the_limit < draws - runaways => knockout,
            true => Self::RoundLimit,
            false => Self::NoHits,
        }
    }

    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::DoubleKnockout => {
                "both sides go down together in a double knockout, so look at `rules.deaths`, and at what hurts both at once"
            }
            Self::FallenParty => {
                "the party is beaten together with its enemies or as a fight ends, so look at `rules.deaths`, and at the triggers of falls and of `fight ends`"
            }
            Self::NoHits => {
                "no attack ever hit, so look at the chance to hit, and at whether anyone gets in range"
            }
            Self::Runaway => "powers set each other off without end, so the battles run away",
            Self::RoundLimit => "let hits do more damage, or raise `rules.max_rounds`",
        }
    }

    /// To follow "N% of battles are draws;".
    pub(super) fn told(self) -> &'static str {
        match self {
            Self::DoubleKnockout => {
                "most of them are double knockouts, in which both teams go down together"
            }
            Self::FallenParty => {
                "in most of them the party is beaten together with its enemies, or as a fight ends"
            }
            Self::NoHits => self.advice(),
            Self::Runaway => {
                "most of them are runaways, in which powers set each other off without end"
            }
            Self::RoundLimit => {
                "most of them reach the round limit, so let hits do more damage, or raise rules.max_rounds"
            }
        }
    }
}

pub fn is_stalemate(outcomes: Outcomes) -> bool {
    outcomes.draw_rate() >= MOSTLY_DRAWS
}

/// A score, with the draw rate beside it once draws are a notable part of it.
pub fn score_with_draws(outcomes: Outcomes) -> String {
    let score = percent(outcomes.score().estimate);
    match outcomes.draw_rate() {
        ..0.1 => score,
        draws => format!("{score} with {} draws", percent(draws)),
    }
}
