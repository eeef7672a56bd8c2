//! Which points to play, so that few battles show what many parameters do.
//!
//! A batch moves several parameters at once, each between the two ends of its stretch, in the
//! pattern of a column of a Hadamard matrix. Any two columns agree in just half of their rows. So the
//! difference between a parameter's far rows and its near rows is its own doing, and every battle of
//! the batch tells of every parameter in it.

use super::constraint::Constraint;
use super::model::Stretch;
use super::parameter::{Parameter, Point};

/// The columns of a matrix of sixteen rows.
const MOST_TOGETHER: usize = 15;
/// A crowd shares the three columns of four rows, half of it in reverse.
const ROWS_OF_A_CROWD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probing {
    /// Where one parameter touches few of the battles, or several at once could swing a goal from
    /// end to end.
    Alone,
    /// Where each parameter does a little to most of the battles, as in large squads.
    Together,
    /// A number of every hero at once, where all goals are single heroes'. Among so many, what a
    /// hero's numbers do to any other is too little to measure.
    InCrowds,
}

impl Probing {
    /// About how many points it takes to measure each parameter in one direction.
    pub fn points(self, parameters: &[Parameter]) -> usize {
        let probes = (0..parameters.len()).map(|parameter| Probe { parameter, ends: [0, 1] });
        batches(probes.collect(), parameters, self).iter().map(Batch::rows).sum()
    }
}

/// A stretch that is yet to be measured.
#[derive(Clone, Copy)]
pub struct Probe {
    pub parameter: usize,
    pub ends: [i32; 2],
}

pub struct Batch(Vec<Probe>);

/// No batch moves two numbers of one hero, whose effects would multiply.
pub fn batches(probes: Vec<Probe>, parameters: &[Parameter], probing: Probing) -> Vec<Batch> {
    let hero = |probe: &Probe| parameters[probe.parameter].hero;
    let mut batches: Vec<Batch> = Vec::new();
    for probe in probes {
        let clashes = |other: &Probe| {
            other.parameter == probe.parameter
                || (hero(other).is_some() && hero(other) == hero(&probe))
        };
        let has_room = |Batch(others): &&mut Batch| {
            let is_open = match probing {
                Probing::Alone => false,
                Probing::Together => others.len() < MOST_TOGETHER,
                Probing::InCrowds => hero(&probe).is_some() && hero(&others[0]).is_some(),
            };
            is_open && !others.iter().any(clashes)
        };
        match batches.iter_mut().find(has_room) {
            Some(batch) => batch.0.push(probe),
            None => batches.push(Batch(vec![probe])),
        }
    }
    batches
}

impl Batch {
    fn is_crowd(&self) -> bool {
        self.0.len() > MOST_TOGETHER
    }

    pub fn rows(&self) -> usize {
        if self.is_crowd() { ROWS_OF_A_CROWD } else { (self.0.len() + 1).next_power_of_two() }
    }

    /// At which of its ends a probe stands in a row.
    fn end(&self, row: usize, probe: usize) -> usize {
        let columns = self.rows() - 1;
        ((row & (1 + probe % columns)).count_ones() as usize + probe / columns) % 2
    }

    pub fn points(&self, centre: &Point) -> impl Iterator<Item = Point> {
        (0..self.rows()).map(|row| {
            let mut point = centre.clone();
            for (place, probe) in self.0.iter().enumerate() {
                point[probe.parameter] = probe.ends[self.end(row, place)];
            }
            point
        })
    }

    /// From the goals' levels in each row. `None` if some row made no valid scenario.
    pub fn stretches(
        &self,
        rows: &[Option<Vec<f64>>],
        parameters: &[Parameter],
        goals: &[Constraint],
    ) -> Option<Vec<Stretch>> {
        let rows: Vec<_> = rows.iter().map(Option::as_ref).collect::<Option<_>>()?;
        let stretch = |(place, &Probe { parameter, ends }): (usize, &Probe)| {
            let gain = |goal: usize| {
                if self.is_crowd() && goals[goal].hero != parameters[parameter].hero {
                    return 0.0;
                }
                let signed = |row: usize| [-2.0, 2.0][self.end(row, place)] * rows[row][goal];
                (0..rows.len()).map(signed).sum::<f64>() / rows.len() as f64
            };
            Stretch { parameter, ends, gains: (0..goals.len()).map(gain).collect() }
        };
        Some(self.0.iter().enumerate().map(stretch).collect())
    }

    /// What to try after an invalid row: each half of the batch, or for a lone probe, the invalid end
    /// half way in.
    pub fn smaller(mut self, rows: &[Option<Vec<f64>>], centre: &Point) -> Vec<Self> {
        let [Probe { parameter, ends }] = self.0[..] else {
            let other = self.0.split_off(self.0.len() / 2);
            return vec![self, Self(other)];
        };
        let halved = |end: usize| centre[parameter] + (ends[end] - centre[parameter]) / 2;
        let shorter = [0, 1].map(|end| if rows[end].is_some() { ends[end] } else { halved(end) });
        let is_new = shorter[0] != shorter[1] && shorter != ends;
        Vec::from_iter(is_new.then(|| Self(vec![Probe { parameter, ends: shorter }])))
    }
}
