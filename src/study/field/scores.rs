//! Outcomes into estimates: matchups are averaged into entrants, and entrants into heroes.
//! docs/statistics.md gives the method.

use super::{Field, Played, Totals};
use crate::goal::Quantity;
use crate::model::Team;
use crate::stats::{Estimate, Interval, Joint, Moments, Outcomes};

/// What one matchup showed of a quantity, for its entrant.
#[derive(Clone, Copy, Default)]
struct MatchupMean {
    mean: f64,
    /// Of the mean.
    variance: f64,
    /// How far one battle could move the mean.
    step: f64,
}

impl MatchupMean {
    /// From how often each value came. The values span `width`.
    fn of(counts: impl Iterator<Item = (f64, u64)>, width: f64) -> Self {
        let [battles, sum, squares] = counts.fold([0.0; 3], |[n, sum, squares], (value, count)| {
            let count = count as f64;
            [n + count, sum + count * value, squares + count * value * value]
        });
        Self::from_sums(battles, sum, squares, width)
    }

    fn from_sums(battles: f64, sum: f64, squares: f64, width: f64) -> Self {
        // One battle shows no spread, so it is given the most that there can be.
        let spread = if battles > 1.0 {
            (squares - sum * sum / battles).max(0.0) / (battles - 1.0)
        } else {
            width * width / 4.0
        };
        Self { mean: sum / battles, variance: spread / battles, step: 1.0 / battles }
    }

    fn score(totals: &Totals) -> Self {
        Self::of([0.0, 0.5, 1.0].into_iter().zip(totals.outcomes.counts()), 1.0)
    }

    fn draw_rate(totals: &Totals) -> Self {
        Self::of([0.0, 1.0, 0.0].into_iter().zip(totals.outcomes.counts()), 1.0)
    }

    fn rounds(totals: &Totals) -> Self {
        let (battles, sum) = (totals.outcomes.battles() as f64, totals.rounds as f64);
        Self::from_sums(battles, sum, totals.squared_rounds as f64, sum)
    }

    fn change(joint: Joint) -> Self {
        let cells = (0..9).map(|cell| (cell / 3, cell % 3));
        Self::of(cells.map(|(old, new)| ((new as f64 - old as f64) / 2.0, joint.0[old][new])), 2.0)
    }
}

/// The matchups of one entrant.
#[derive(Clone, Copy, Default)]
struct Record {
    means: Moments,
    luck: f64,
    step: f64,
}

impl Record {
    fn add(&mut self, MatchupMean { mean, variance, step }: MatchupMean) {
        self.means.add(mean);
        (self.luck, self.step) = (self.luck + variance, self.step.max(step));
    }

    /// `unmet` is the share of the possible opponents that it didn't meet.
    fn estimate(self, unmet: f64, bounds: [f64; 2]) -> Estimate {
        let (Self { means, luck, step }, met) = (self, self.means.count as f64);
        // Whoever beat all of a sample may still lose to one that it didn't meet.
        let lopsided = (2.0 * means.mean() - bounds[0] - bounds[1]) / (bounds[1] - bounds[0]);
        Estimate {
            value: means.mean(),
            // The spread among opponents holds the luck of the dice too.
            luck: (1.0 - unmet) * luck / (met * met),
            sampling: unmet * if means.count > 1 { means.variance_of_mean() } else { 0.25 },
            freedom: means.count - 1,
            step: step.max(unmet * lopsided * lopsided) / met,
            bounds,
        }
    }
}

/// A quantity of which one side has what the other lacks: the two sum to the sum of the bounds.
#[derive(Clone, Copy, PartialEq)]
enum Contested {
    Score,
    Change,
}

impl Contested {
    fn bounds(self) -> [f64; 2] {
        if self == Self::Score { [0.0, 1.0] } else { [-1.0, 1.0] }
    }
}

/// Means over all of a field's matchups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overall {
    /// The squads' score against the fixed team. Among themselves it is one half.
    pub score: Estimate,
    pub draw_rate: Estimate,
    pub mean_rounds: Estimate,
    squads_are_a: bool,
}

impl Overall {
    /// `None` for a quantity that a field doesn't have.
    pub fn read(&self, quantity: Quantity) -> Option<Interval> {
        match quantity {
            Quantity::ScoreA if self.squads_are_a => Some(self.score.interval()),
            Quantity::ScoreA => Some(self.score.interval().mapped(-1.0, 1.0)),
            Quantity::DrawRate => Some(self.draw_rate.interval()),
            Quantity::MeanRounds => Some(self.mean_rounds.interval()),
            _ => None,
        }
    }
}

impl Field {
    /// Each hero's score, in the order of [`Self::heroes`].
    pub fn scores(&self, played: &Played) -> Vec<Estimate> {
        self.of_heroes(Contested::Score, &|matchup| MatchupMean::score(&played.totals[matchup]))
    }

    /// Each entrant's score, in the order of [`Self::squads`].
    pub fn entrant_scores(&self, played: &Played) -> Vec<Estimate> {
        self.of_entrants(Contested::Score, &|matchup| MatchupMean::score(&played.totals[matchup]))
    }

    /// What each hero's score gains from `old` to `new`, which both stem from one
    /// [`Self::play_paired`]. Where nothing was replayed it is exactly zero.
    pub fn changes(&self, old: &Played, new: &Played) -> Vec<Estimate> {
        let read = |matchup| old.joint(new, matchup).map(MatchupMean::change).unwrap_or_default();
        let readings: Vec<_> = (0..self.matchups.len()).map(read).collect();
        self.of_heroes(Contested::Change, &|matchup| readings[matchup])
    }

    /// Each entrant's results against all its opponents together.
    pub fn entrant_outcomes(&self, played: &Played) -> Vec<Outcomes> {
        let mut entrant_outcomes = vec![Outcomes::default(); self.squads.len()];
        for (matchup, totals) in self.matchups.iter().zip(&played.totals) {
            entrant_outcomes[matchup.entrant] = entrant_outcomes[matchup.entrant] + totals.outcomes;
            if let Some(opponent) = matchup.opponent {
                entrant_outcomes[opponent] =
                    entrant_outcomes[opponent] + totals.outcomes.reversed();
            }
        }
        entrant_outcomes
    }

    /// The share of each hero's battles that were drawn.
    pub fn draw_rates(&self, played: &Played) -> Vec<f64> {
        let mut heroes = vec![Outcomes::default(); self.heroes.len()];
        for (squad, outcomes) in self.squads.iter().zip(self.entrant_outcomes(played)) {
            squad.iter().for_each(|&hero| heroes[hero] = heroes[hero] + outcomes);
        }
        heroes.into_iter().map(Outcomes::draw_rate).collect()
    }

    pub fn overall(&self, played: &Played) -> Overall {
        let mean = |read: fn(&Totals) -> MatchupMean, bounds| self.of_all(played, read, bounds);
        let even = Estimate { value: 0.5, bounds: [0.0, 1.0], ..Estimate::default() };
        Overall {
            score: if self.against.is_some() { mean(MatchupMean::score, [0.0, 1.0]) } else { even },
            draw_rate: mean(MatchupMean::draw_rate, [0.0, 1.0]),
            mean_rounds: mean(MatchupMean::rounds, [1.0, f64::INFINITY]),
            squads_are_a: self.against != Some(Team::A),
        }
    }

    /// An entrant's score from its matchups against all opponents, or against some drawn at random.
    pub fn score_against<'a>(&self, matchups: impl Iterator<Item = &'a Totals>) -> Estimate {
        let mut record = Record::default();
        matchups.for_each(|totals| record.add(MatchupMean::score(totals)));
        record.estimate(self.unmet_after(record.means.count as usize), Contested::Score.bounds())
    }

    /// The share of its possible opponents that an entrant didn't meet.
    fn unmet(&self) -> f64 {
        self.unmet_after(self.opponents())
    }

    fn unmet_after(&self, opponents: usize) -> f64 {
        let met = opponents as f64 / (self.possible - 1.0);
        if self.against.is_some() { 0.0 } else { 1.0 - met }
    }

    /// The share of the possible squads that didn't enter.
    pub(super) fn absent(&self) -> f64 {
        1.0 - self.squads.len() as f64 / self.possible
    }

    fn of_entrants(
        &self,
        quantity: Contested,
        read: &dyn Fn(usize) -> MatchupMean,
    ) -> Vec<Estimate> {
        let bounds = quantity.bounds();
        let mut records = vec![Record::default(); self.squads.len()];
        for (place, matchup) in self.matchups.iter().enumerate() {
            let own = read(place);
            records[matchup.entrant].add(own);
            if let Some(opponent) = matchup.opponent {
                records[opponent]
                    .add(MatchupMean { mean: bounds[0] + bounds[1] - own.mean, ..own });
            }
        }
        records.into_iter().map(|record| record.estimate(self.unmet(), bounds)).collect()
    }

    fn of_heroes(&self, quantity: Contested, read: &dyn Fn(usize) -> MatchupMean) -> Vec<Estimate> {
        let entrants = self.of_entrants(quantity, read);
        if self.size() == 1 {
            return entrants;
        }
        // A hero on both sides wins what it loses, so the luck of such a matchup cancels.
        let mut cancelled = vec![0.0; self.heroes.len()];
        let weight = 2.0 * (1.0 - self.unmet()) / (self.opponents() as f64).powi(2);
        for (place, matchup) in self.matchups.iter().enumerate() {
            let theirs = matchup.opponent.map_or(&[][..], |opponent| &self.squads[opponent]);
            let own = self.squads[matchup.entrant].iter();
            for &hero in own.filter(|hero| theirs.binary_search(hero).is_ok()) {
                cancelled[hero] += weight * read(place).variance;
            }
        }
        let mut squads_of = vec![Vec::new(); self.heroes.len()];
        for (squad, estimate) in self.squads.iter().zip(&entrants) {
            squad.iter().for_each(|&hero| squads_of[hero].push(estimate));
        }
        let heroes = squads_of.iter().zip(cancelled);
        heroes.map(|(squads, cancelled)| self.of_hero(squads, cancelled)).collect()
    }

    fn of_hero(&self, squads: &[&Estimate], cancelled: f64) -> Estimate {
        let means: Moments = squads.iter().map(|squad| squad.value).collect();
        let (count, bounds) = (squads.len() as f64, squads[0].bounds);
        let total = |part: fn(&Estimate) -> f64| {
            squads.iter().map(|squad| part(squad)).sum::<f64>() / (count * count)
        };
        // Its squads' opponents are drawn from one field without replacement.
        let others = 1.0 - (count - 1.0) / (self.squads.len() as f64 - 1.0).max(1.0);
        let of_opponents = others * total(|squad| squad.sampling);
        let of_partners = match squads.len() {
            1 => self.absent() * (bounds[1] - bounds[0]).powi(2) / 4.0,
            _ => self.absent() * (means.variance_of_mean() - total(Estimate::variance)).max(0.0),
        };
        // Welch and Satterthwaite's degrees of freedom for a sum of variances.
        let freedoms = [count * squads[0].freedom as f64, count - 1.0].map(|one| one.max(1.0));
        let sampling = of_opponents + of_partners;
        let roughness = of_opponents.powi(2) / freedoms[0] + of_partners.powi(2) / freedoms[1];
        Estimate {
            value: means.mean(),
            luck: (total(|squad| squad.luck) - cancelled / (count * count)).max(0.0),
            sampling,
            freedom: (sampling * sampling / roughness).round() as u64,
            step: total(|squad| squad.step),
            bounds,
        }
    }

    fn of_all(
        &self,
        played: &Played,
        read: fn(&Totals) -> MatchupMean,
        bounds: [f64; 2],
    ) -> Estimate {
        let readings = || played.totals.iter().map(read);
        let means: Moments = readings().map(|reading| reading.mean).collect();
        let count = means.count as f64;
        let unplayed = 1.0 - count / self.possible_matchups();
        // In a sample of squads, the matchups of one squad go up and down together.
        let mut of_squads = vec![Moments::default(); self.squads.len()];
        for (matchup, reading) in self.matchups.iter().zip(readings()) {
            let both = matchup.opponent.map(|opponent| [matchup.entrant, opponent]);
            both.into_iter().flatten().for_each(|entrant| of_squads[entrant].add(reading.mean));
        }
        let of_squads: Moments = of_squads.iter().map(Moments::mean).collect();
        let shared = if self.against.is_some() { 0.0 } else { 4.0 * of_squads.variance_of_mean() };
        Estimate {
            value: means.mean(),
            luck: (1.0 - unplayed) * readings().map(|one| one.variance).sum::<f64>()
                / count.powi(2),
            sampling: (unplayed * means.variance_of_mean()).max(self.absent() * shared),
            freedom: self.squads.len() as u64 - 1,
            step: read(&played.totals[0]).step / count,
            bounds,
        }
    }
}
