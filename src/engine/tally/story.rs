//! How the fights go: the totals of a run of watched battles.

use serde::Serialize;

use super::battle_trace::is_charted;
use super::{BattleTrace, Sums, Traces};
use crate::model::{Scenario, Team};
use crate::stats::{Interval, wilson};

/// A finish is close if the winner has no more than one part in this many of its health.
const CLOSE: u64 = 5;
/// The unit in which shares of health are summed.
const WHOLE: u64 = 1_000_000_000;
const PERCENTILES: [usize; 5] = [10, 25, 50, 75, 90];

/// Something that is measured over the battles that have a winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    FirstMover,
    FirstKnockout,
    Comeback,
    Close,
    Flawless,
    MembersLeft,
    HealthLeft,
}

impl Figure {
    pub const ALL: [Self; 7] = [
        Self::FirstMover,
        Self::FirstKnockout,
        Self::Comeback,
        Self::Close,
        Self::Flawless,
        Self::MembersLeft,
        Self::HealthLeft,
    ];

    pub const fn key(self) -> &'static str {
        match self {
            Self::FirstMover => "first_mover_wins",
            Self::FirstKnockout => "first_knockout_wins",
            Self::Comeback => "comeback_rate",
            Self::Close => "close_rate",
            Self::Flawless => "flawless_rate",
            Self::MembersLeft => "winner_members_left",
            Self::HealthLeft => "winner_health_left",
        }
    }

    /// In words.
    pub fn label(self) -> &'static str {
        match self {
            Self::FirstMover => "Won by the first to act",
            Self::FirstKnockout => "Won with the first knockout",
            Self::Comeback => "Comebacks",
            Self::Close => "Close finishes",
            Self::Flawless => "Flawless wins",
            Self::MembersLeft => "Winner’s members left",
            Self::HealthLeft => "Winner’s health left",
        }
    }

    /// Whether it counts battles, and is not a mean.
    pub fn is_rate(self) -> bool {
        !matches!(self, Self::MembersLeft | Self::HealthLeft)
    }

    /// Its value in one battle, unless that is a draw.
    pub fn of(self, trace: &BattleTrace) -> Option<f64> {
        self.in_units(trace).map(|units| units as f64 / self.unit())
    }

    fn unit(self) -> f64 {
        if self == Self::HealthLeft { WHOLE as f64 } else { 1.0 }
    }

    fn in_units(self, trace: &BattleTrace) -> Option<u64> {
        let winner = trace.winner?;
        let (start, end) = (trace.at_start[winner as usize], trace.at_end[winner as usize]);
        Some(match self {
            Self::FirstMover => (trace.first_mover == Some(winner)).into(),
            Self::FirstKnockout => (trace.first_to_lose_someone == Some(winner.other())).into(),
            // A win on time, or over a vital member, can come while still far behind.
            Self::Comeback => {
                (trace.trailed[winner as usize] && !trace.trails[winner as usize]).into()
            }
            Self::Close => (CLOSE * end.health <= start.health).into(),
            Self::Flawless => (!trace.lost_someone[winner as usize]).into(),
            Self::MembersLeft => end.members,
            Self::HealthLeft => {
                let [left, full] = [end.health, start.health].map(u128::from);
                ((u128::from(WHOLE) * left + full / 2) / full) as u64
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Story {
    /// The battles `0..battles` were watched.
    pub battles: u64,
    /// Those with a winner.
    pub decided: u64,
    /// By [`Figure`], with the first battle that counts towards it and that battle's rounds.
    pub figures: [(Sums, Option<(u64, u32)>); 7],
    /// The most members that each team can have standing.
    pub sizes: [usize; 2],
    /// The health of all members at the start.
    pub full_health: u64,
    /// For each member of the cast: turns spent walking, turns with nothing to do, damage without overkill,
    /// overkill, and all damage.
    pub members: Vec<[Sums; 5]>,
    /// For each member, the battles in which it was the first to fall.
    pub first_down: Vec<u64>,
    pub health: Vec<Band>,
}

/// The teams' health at the close of a round. A battle that is over counts as it ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Band {
    pub round: u32,
    /// The battles that go on after it.
    pub undecided: u64,
    /// In thousandths of each team's start.
    pub percentiles: [[u16; 5]; 2],
}

impl Story {
    pub fn new(scenario: &Scenario, Traces { battles, members, .. }: Traces) -> Self {
        let mut first_down = vec![0; members.len()];
        battles
            .iter()
            .filter_map(|trace| trace.first_down)
            .for_each(|member| first_down[member] += 1);
        let total = |figure: Figure| {
            let (mut sums, mut example) = (Sums::default(), None);
            for (battle, trace) in (0..).zip(&battles) {
                let value = figure.in_units(trace).unwrap_or(0);
                sums.add(value);
                example =
                    example.or((value > 0 && figure.is_rate()).then_some((battle, trace.rounds)));
            }
            (sums, example)
        };
        let size = |team: Team| {
            let seats = scenario.compiled().seats();
            let room = if seats.spare(team).is_empty() { 0 } else { seats.room[team as usize] };
            let later = scenario.members(team).len() - seats.listed(team).len();
            room.max(seats.listed(team).len()) + later
        };
        Self {
            battles: battles.len() as u64,
            decided: battles.iter().filter(|trace| trace.winner.is_some()).count() as u64,
            figures: Figure::ALL.map(total),
            sizes: Team::BOTH.map(size),
            full_health: battles[0].at_start.iter().map(|team| team.health).sum(),
            members,
            first_down,
            health: bands(&battles),
        }
    }

    /// `None` if no battle had a winner.
    pub fn estimate(&self, figure: Figure) -> Option<Interval> {
        let (sums, largest) =
            (self.figures[figure as usize].0, self.sizes[0].max(self.sizes[1]) as f64);
        (self.decided > 0).then(|| match figure {
            Figure::MembersLeft => sums.mean(self.decided, largest).within(1.0, largest),
            Figure::HealthLeft => {
                let Interval { estimate, low, high } = sums.mean(self.decided, figure.unit());
                let [estimate, low, high] =
                    [estimate, low, high].map(|units| units / figure.unit());
                Interval { estimate, low, high }
            }
            _ => wilson(sums.values as u64, self.decided),
        })
    }

    /// A member's mean damage without overkill, in a longer run of battles in which it `dealt` this
    /// much on average. It is the regression estimate: the luck that the story's battles had with
    /// all damage is taken out as far as the two go together. So it is `dealt` where there is no
    /// overkill, and stays put where the member always takes all that its foes have.
    pub fn without_overkill(&self, member: usize, dealt: Option<f64>, most: f64) -> Interval {
        let [.., useful, overkill, all] = self.members[member];
        let (seen, all_seen) = (useful.mean(self.battles, most), all.mean(self.battles, most));
        let Some(dealt) = dealt.filter(|&dealt| dealt != all_seen.estimate) else { return seen };
        let slope = match [useful, overkill, all].map(|sums| sums.spread(self.battles)) {
            [.., 0.0] => 1.0,
            [useful, overkill, all] => ((useful - overkill + all) / (2.0 * all)).clamp(0.0, 1.0),
        };
        let moved = |mean: f64| slope * dealt + (mean - slope * all_seen.estimate);
        let [low, high] = [seen.low, seen.high].map(moved);
        let estimate = moved(seen.estimate).clamp(0.0, dealt);
        Interval { estimate, low: low.clamp(0.0, estimate), high: high.max(estimate) }
    }

    /// The first battle that counts towards a rate, and its rounds.
    pub fn example(&self, figure: Figure) -> Option<(u64, u32)> {
        self.figures[figure as usize].1
    }
}

fn bands(battles: &[BattleTrace]) -> Vec<Band> {
    let longest = battles.iter().map(|trace| trace.rounds).max().unwrap_or(0);
    let rounds = (0..=longest).filter(|&round| is_charted(round) || round == longest);
    let band = |(place, round): (usize, u32)| {
        let percentiles = [0, 1].map(|team| {
            let at_round =
                |trace: &BattleTrace| trace.health[place.min(trace.health.len() - 1)][team];
            let mut healths: Vec<_> = battles.iter().map(at_round).collect();
            healths.sort_unstable();
            PERCENTILES.map(|percent| healths[(percent * healths.len()).div_ceil(100) - 1])
        });
        let undecided = battles.iter().filter(|trace| trace.rounds > round).count() as u64;
        Band { round, undecided, percentiles }
    };
    rounds.enumerate().map(band).collect()
}
