//! The shape of a score along one axis: crossings, fair bands, cliffs and plateaus.

use std::ops::{Range, RangeInclusive};

use super::{Confidence, Interval, Outcomes, Sorting};

/// The scores that a curve's description calls fair.
pub(crate) const FAIR_BAND: RangeInclusive<f64> = 0.45..=0.55;
/// An interval that reaches further than this says little about a score.
pub(crate) const VAGUE: f64 = 0.05;
/// From this draw rate on, an even score says more about stalemates than about balance.
pub(crate) const MOSTLY_DRAWS: f64 = 0.5;
/// A cliff moves the score by this much, and is this many times steeper than the steps near it.
const CLIFF_HEIGHT: f64 = 0.05;
const CLIFF_STEEPNESS: f64 = 3.0;
/// A plateau's scores lie this close together, over at least this share of the axis.
const PLATEAU_SPREAD: f64 = 0.005;
const PLATEAU_SHARE: f64 = 0.2;

/// Whether the whole interval of a score is in the fair band.
pub(crate) fn is_fair(score: Interval) -> bool {
    FAIR_BAND.contains(&score.low) && FAIR_BAND.contains(&score.high)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CurvePoint {
    pub x: f64,
    pub score: Interval,
    pub draw_rate: f64,
}

impl CurvePoint {
    pub fn new(x: f64, outcomes: Outcomes, confidence: Confidence) -> Self {
        Self { x, score: outcomes.score_at(confidence), draw_rate: outcomes.draw_rate() }
    }

    pub fn is_drawn(&self) -> bool {
        self.draw_rate >= MOSTLY_DRAWS
    }
}

/// A passage from clearly one side of a level to clearly the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Crossing {
    /// Interpolated between `before` and `after`, the neighbours on either side.
    pub x: f64,
    pub before: CurvePoint,
    pub after: CurvePoint,
}

/// A stretch of the axis, by its first and last points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub from: CurvePoint,
    pub to: CurvePoint,
    /// Every point in it has the very same score and draw rate.
    pub constant: bool,
    pub most_draws: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Curve {
    pub crossings: Vec<Crossing>,
    pub fair_bands: Vec<Span>,
    /// Where the score is even, but mostly for draws.
    pub stalemates: Vec<Span>,
    /// The highest first.
    pub cliffs: Vec<Span>,
    pub plateaus: Vec<Span>,
    /// Some score lies in every point's interval.
    pub flat: bool,
    pub whole: Option<Span>,
    /// The point nearest to even.
    pub closest: Option<CurvePoint>,
    /// Halfway between the lowest score and the highest.
    pub middle: f64,
}

impl Curve {
    /// From the outcomes at each place on the axis, in any order.
    pub fn describe(played: &[(f64, Outcomes)]) -> Self {
        let mut played = played.to_vec();
        played.sort_rising(|it| it.0);
        played.dedup_by_key(|(x, _)| *x);
        let at = |confidence| {
            Vec::from_iter(played.iter().map(|&(x, it)| CurvePoint::new(x, it, confidence)))
        };
        let points = at(Confidence::USUAL);
        let bands = |drawn: bool| {
            let is_outside =
                |point: &CurvePoint| !is_fair(point.score) || point.is_drawn() != drawn;
            points.split(is_outside).filter(|run| !run.is_empty()).map(Span::over).collect()
        };
        let (fair_bands, stalemates) = (bands(false), bands(true));
        // The rest looks at all points for a feature, so their intervals must hold all at once.
        let points = at(Confidence::among(played.len()));
        // An even score that was fought for comes before one that draws made.
        let gap = |point: &CurvePoint| {
            let is_fought = point.score.contains(0.5) && !point.is_drawn();
            (point.score.estimate - 0.5).abs() - f64::from(is_fought)
        };
        let highest_low = points.iter().map(|point| point.score.low).fold(0.0, f64::max);
        let crossings = crossings(&points, 0.5);
        let scores = || points.iter().map(|point| point.score.estimate);
        Self {
            middle: (scores().fold(1.0, f64::min) + scores().fold(0.0, f64::max)) / 2.0,
            fair_bands,
            stalemates,
            cliffs: cliffs(&points),
            plateaus: plateaus(&points)
                .into_iter()
                .filter(|level| level.from.score.margin() <= VAGUE)
                .collect(),
            flat: points.len() > 1 && points.iter().all(|point| point.score.high >= highest_low),
            whole: (!points.is_empty()).then(|| Span::over(&points)),
            closest: points.iter().copied().min_by(|one, other| gap(one).total_cmp(&gap(other))),
            crossings,
        }
    }
}

impl Crossing {
    /// To a tenth of the step between its neighbours, or finer.
    pub fn place(&self) -> f64 {
        let decimals = (1.0 - (self.after.x - self.before.x).log10()).ceil().clamp(0.0, 9.0);
        let scale = 10_f64.powf(decimals);
        (self.x * scale).round() / scale
    }
}

impl Span {
    fn over(points: &[CurvePoint]) -> Self {
        let (from, to) = (points[0], points[points.len() - 1]);
        let constant = points.iter().all(|point| same_result(point, &from));
        let most_draws = points.iter().map(|point| point.draw_rate).fold(0.0, f64::max);
        Self { from, to, constant, most_draws }
    }

    fn height(&self) -> f64 {
        (self.to.score.estimate - self.from.score.estimate).abs()
    }
}

fn same_result(one: &CurvePoint, other: &CurvePoint) -> bool {
    (one.score.estimate, one.draw_rate) == (other.score.estimate, other.draw_rate)
}

/// Where points in rising order of x cross `level`. Points whose intervals hold the level take
/// neither side, so noise around it makes one crossing at most.
pub(crate) fn crossings(points: &[CurvePoint], level: f64) -> Vec<Crossing> {
    let above = |point: &CurvePoint| point.score.estimate > level;
    let clear: Vec<_> = (0..points.len()).filter(|&i| !points[i].score.contains(level)).collect();
    let passages =
        clear.windows(2).filter(|ends| above(&points[ends[0]]) != above(&points[ends[1]]));
    passages
        .map(|ends| {
            let (stretch, began) = (&points[ends[0]..=ends[1]], above(&points[ends[0]]));
            let leaves =
                |pair: &&[CurvePoint]| above(&pair[0]) == began && above(&pair[1]) != began;
            let steps: Vec<_> = stretch.windows(2).filter(leaves).collect();
            let (before, after) = (steps[steps.len() / 2][0], steps[steps.len() / 2][1]);
            let rise = after.score.estimate - before.score.estimate;
            let x = before.x + (after.x - before.x) * (level - before.score.estimate) / rise;
            Crossing { x, before, after }
        })
        .collect()
}

fn cliffs(points: &[CurvePoint]) -> Vec<Span> {
    let steps: Vec<_> = points.windows(2).map(Span::over).collect();
    let slope = |step: &Span| step.height() / (step.to.x - step.from.x);
    let is_cliff = |&i: &usize| {
        let (step, around) = (&steps[i], i.saturating_sub(2)..steps.len().min(i + 3));
        let mut others: Vec<_> = around.filter(|&j| j != i).map(|j| slope(&steps[j])).collect();
        others.sort_rising(|&it| it);
        let usual = others.get(others.len() / 2);
        step.height() > CLIFF_HEIGHT.max(step.from.score.margin() + step.to.score.margin())
            && usual.is_some_and(|usual| slope(step) > CLIFF_STEEPNESS * usual)
    };
    let mut cliffs: Vec<_> = (0..steps.len()).filter(is_cliff).map(|i| steps[i]).collect();
    cliffs.sort_falling(|it| it.height());
    cliffs
}

/// Runs of identical results first, since shared dice make those certain; then, between them,
/// long runs that barely move.
fn plateaus(points: &[CurvePoint]) -> Vec<Span> {
    let [first, .., last] = points else { return Vec::new() };
    let long_enough = |run: &[CurvePoint], share: f64| {
        run.len() >= 3 && run[run.len() - 1].x - run[0].x >= share * (last.x - first.x)
    };
    let mut found = Vec::new();
    let level_runs = |between: Range<usize>, found: &mut Vec<Span>| {
        let mut rest = &points[between];
        while !rest.is_empty() {
            let (run, later) = rest.split_at(level_prefix(rest));
            found.extend(long_enough(run, PLATEAU_SHARE).then(|| Span::over(run)));
            rest = later;
        }
    };
    let (mut start, mut searched) = (0, 0);
    for run in points.chunk_by(same_result) {
        if long_enough(run, PLATEAU_SHARE / 4.0) {
            level_runs(searched..start, &mut found);
            found.push(Span::over(run));
            searched = start + run.len();
        }
        start += run.len();
    }
    level_runs(searched..points.len(), &mut found);
    found
}

/// How many points from the first lie within a plateau's spread of each other.
fn level_prefix(points: &[CurvePoint]) -> usize {
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    let level = |point: &&CurvePoint| {
        (least, most) = (least.min(point.score.estimate), most.max(point.score.estimate));
        most - least <= PLATEAU_SPREAD
    };
    points.iter().take_while(level).count()
}
