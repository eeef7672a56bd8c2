//! `[[expect]]`: bounds that every point must keep, so that a game's CI notices drift.

use std::collections::BTreeSet;

use crate::stats::Interval;
use crate::store::Findings;
use crate::table::{Bounds, ExpectationRow};
use crate::words::{counted, grouped, listing, span};

/// How many places a sentence names.
const NAMED: usize = 4;

/// Where a point is.
pub struct Place<'a> {
    pub index: u64,
    /// If the points lie along one numeric axis.
    pub x: Option<f64>,
    /// `path = value` for each axis, and so empty for a run.
    pub settings: &'a dyn Fn() -> String,
}

impl Place<'_> {
    /// Empty for a run, and like ` at point 3 (…)` for a sweep.
    pub fn phrase(&self) -> String {
        match (self.settings)() {
            none if none.is_empty() => none,
            settings => format!(" at point {} ({settings})", self.index),
        }
    }
}

/// Some of the points.
#[derive(Clone, Default)]
struct Points {
    count: u64,
    xs: Vec<f64>,
    named: Vec<String>,
    /// The remark on the one that weighs most, with its weight.
    worst: Option<(f64, String)>,
}

impl Points {
    fn add(&mut self, place: &Place, weight: f64, remark: impl FnOnce() -> String) {
        self.count += 1;
        self.xs.extend(place.x);
        if self.named.len() < NAMED {
            self.named.push((place.settings)());
        }
        if self.worst.as_ref().is_none_or(|(worst, _)| weight > *worst) {
            self.worst = Some((weight, remark()));
        }
    }

    fn remark(&self) -> &str {
        self.worst.as_ref().map_or("", |(_, remark)| remark)
    }

    /// As stretches of `axis` where they have no point of `all` between them, or else by name.
    fn told(&self, all: &Self, axis: &str) -> String {
        if self.xs.is_empty() {
            let more = self.count - self.named.len() as u64;
            let more = (more > 0).then(|| format!("and {} more", grouped(more)));
            return Vec::from_iter(self.named.iter().cloned().chain(more)).join("; ");
        }
        let [own, all] = [&self.xs, &all.xs].map(|xs| {
            let mut xs = xs.clone();
            xs.sort_by(f64::total_cmp);
            xs.dedup();
            xs
        });
        let rank = |x: &f64| all.partition_point(|other| other < x);
        let stretches = own.chunk_by(|one, next| rank(one) + 1 == rank(next));
        format!("{axis} {}", listing(stretches.map(|xs| span(xs[0], xs[xs.len() - 1])), NAMED))
    }
}

#[derive(Default)]
pub struct Checks {
    all: Points,
    passing: Points,
    /// Passing, but with a bound inside an interval.
    doubtful: Points,
    /// The worst of these is the nearest to passing.
    failing: Points,
    /// How many of those fail only by bounds that lie inside their intervals.
    nearly: u64,
    /// The metrics of the expectations that failed anywhere.
    failed: BTreeSet<String>,
    /// For each expectation, those below its `min`, above its `max`, and without a value.
    failures: Vec<[Points; 3]>,
}

fn doubt(bounds: &Bounds, Interval { low, high, .. }: Interval) -> String {
    let remedy = match bounds.figure() {
        Some(_) => "and the story is of the first battles only",
        None => "so more battles are needed to be sure",
    };
    format!("lies inside the 95% interval {low:.4} to {high:.4}, {remedy}")
}

impl Checks {
    pub fn add(&mut self, expected: &[Bounds], rows: &[ExpectationRow], place: &Place) {
        let Some(first) = rows.first() else { return };
        self.all.add(place, 0.0, String::new);
        self.failures.resize(rows.len(), Default::default());
        let mut shortfall = 0.0;
        for ((bounds, row), failures) in expected.iter().zip(rows).zip(&mut self.failures) {
            let metric = &row.metric;
            let Some(value) = row.value else {
                shortfall += 2.0;
                failures[2].add(place, 0.0, || {
                    format!("{}: {metric} has no value, as no battle had a winner", place.phrase())
                });
                continue;
            };
            let reading = || format!("{}: {metric} is {:.4}", place.phrase(), value.estimate);
            let sides = [(row.min, "min", "below", 1.0), (row.max, "max", "above", -1.0)];
            for ((bound, name, side, sign), failures) in sides.into_iter().zip(failures) {
                let Some(bound) = bound else { continue };
                let (miss, in_doubt) =
                    (sign * (bound - value.estimate), value.low < bound && bound < value.high);
                if miss > 0.0 {
                    shortfall += 1.0 + miss / (1.0 + miss + bound);
                    failures.add(place, miss, || {
                        let caveat = if in_doubt {
                            format!("; the bound {}", doubt(bounds, value))
                        } else {
                            String::new()
                        };
                        format!("{}, {side} {name} = {bound}{caveat}", reading())
                    });
                }
            }
        }
        if !first.all_met {
            self.nearly += u64::from(rows.iter().all(|row| row.met || row.in_doubt));
            self.failed.extend(rows.iter().filter(|row| !row.met).map(|row| row.metric.clone()));
            return self.failing.add(place, -shortfall, || place.phrase());
        }
        self.passing.add(place, 0.0, String::new);
        let in_doubt = expected.iter().zip(rows).find(|(_, row)| row.in_doubt);
        if let Some((bounds, value)) = in_doubt.and_then(|(bounds, row)| Some((bounds, row.value?)))
        {
            self.doubtful.add(place, 0.0, || {
                format!(
                    "{}: {} is {:.4}, but a bound {}",
                    place.phrase(),
                    bounds.metric,
                    value.estimate,
                    doubt(bounds, value)
                )
            });
        }
    }

    /// The verdict of a sweep, if anything is expected of it.
    pub fn verdict(&self, axis: &str) -> Option<String> {
        let (points, places) = (grouped(self.all.count), self.passing.told(&self.all, axis));
        let caveat = match self.doubtful.count {
            0 => String::new(),
            all if all == self.passing.count => ", though in doubt".to_owned(),
            some => format!(", {} of them in doubt", grouped(some)),
        };
        let caveat = match self.nearly {
            0 => caveat,
            some => format!(
                "{caveat} ({} may, within {} intervals)",
                if self.passing.count == 0 { grouped(some) } else { grouped(some) + " more" },
                if some == 1 { "its" } else { "their" }
            ),
        };
        Some(match self.passing.count {
            _ if self.all.count < 2 => return None,
            0 => format!(
                "None of the {points} points meets every expectation{caveat}; the nearest is{}.",
                self.failing.remark()
            ),
            all if all == self.all.count => {
                format!("All {points} points meet every expectation{caveat}.")
            }
            1 => format!("One of the {points} points meets every expectation{caveat}: {places}."),
            some => format!(
                "{} of the {points} points meet every expectation{caveat}: {places}.",
                grouped(some)
            ),
        })
    }

    /// One warning for each bound that failed, and one for all doubts.
    pub fn report(&self, findings: &mut Findings, axis: &str) {
        let expectations = counted(self.failures.len(), "expectation");
        findings.answered = self.failed.is_empty();
        match listing(&self.failed, NAMED) {
            _ if self.all.count == 0 => {}
            none if none.is_empty() => {
                findings.notes.push(format!("Every [[expect]] holds ({expectations})."))
            }
            failed => {
                findings.notes.push(format!("[[expect]] failed for {failed}, of {expectations}."))
            }
        }
        let failures =
            self.failures.iter().flatten().map(|points| (points, "expectation failed", "at worst"));
        for (points, what, which) in
            failures.chain([(&self.doubtful, "expectations met in doubt", "first")])
        {
            findings.warnings.push(match points.count {
                0 => continue,
                1 => format!("{what}{}", points.remark()),
                count => {
                    let places = if points.xs.is_empty() {
                        String::new()
                    } else {
                        format!(" ({})", points.told(&self.all, axis))
                    };
                    let (count, all) = (grouped(count), grouped(self.all.count));
                    format!("{what} at {count} of {all} points{places}, {which}{}", points.remark())
                }
            });
        }
    }
}
