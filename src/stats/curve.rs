//! The shape of a score along one axis: crossings, fair bands, cliffs and plateaus.

use std::ops::{Range, RangeInclusive};

use super::Interval;
use super::words::{listing, number, percent, span};

/// The scores that a curve's description calls fair.
pub(crate) const FAIR_BAND: RangeInclusive<f64> = 0.45..=0.55;
/// From this draw rate on, an even score says more about stalemates than about balance.
pub(crate) const MOSTLY_DRAWS: f64 = 0.5;
/// A cliff moves the score by this much, and is this many times steeper than the steps near it.
const CLIFF_HEIGHT: f64 = 0.05;
const CLIFF_STEEPNESS: f64 = 3.0;
/// A plateau's scores lie this close together, over at least this share of the axis.
const PLATEAU_SPREAD: f64 = 0.005;
const PLATEAU_SHARE: f64 = 0.2;
/// How many features of one kind a sentence names.
const NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CurvePoint {
    pub x: f64,
    pub score: Interval,
    pub draw_rate: f64,
}

impl CurvePoint {
    fn is_drawn(&self) -> bool {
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
    whole: Option<Span>,
    closest: Option<CurvePoint>,
}

impl Curve {
    /// The points may come in any order.
    pub fn describe(points: &[CurvePoint]) -> Self {
        let mut points = points.to_vec();
        points.sort_by(|one, other| one.x.total_cmp(&other.x));
        points.dedup_by_key(|point| point.x);
        let bands = |drawn: bool| {
            let is_outside = |point: &CurvePoint| {
                !FAIR_BAND.contains(&point.score.estimate) || point.is_drawn() != drawn
            };
            points.split(is_outside).filter(|run| !run.is_empty()).map(Span::over).collect()
        };
        // An even score that was fought for comes before one that draws made.
        let gap = |point: &CurvePoint| {
            let is_fought = point.score.contains(0.5) && !point.is_drawn();
            (point.score.estimate - 0.5).abs() - f64::from(is_fought)
        };
        let highest_low = points.iter().map(|point| point.score.low).fold(0.0, f64::max);
        let crossings = crossings(&points, 0.5);
        Self {
            fair_bands: bands(false),
            stalemates: bands(true),
            cliffs: cliffs(&points),
            plateaus: plateaus(&points),
            flat: points.len() > 1 && points.iter().all(|point| point.score.high >= highest_low),
            whole: (!points.is_empty()).then(|| Span::over(&points)),
            closest: points.iter().copied().min_by(|one, other| gap(one).total_cmp(&gap(other))),
            crossings,
        }
    }

    /// The description in words. The first sentence is the verdict.
    pub fn sentences(&self, axis: &str, team_names: &[String; 2]) -> Vec<String> {
        let (Some(whole), Some(closest)) = (self.whole, self.closest) else { return Vec::new() };
        let mut sentences =
            vec![self.verdict(axis, team_names, whole, closest) + self.caveat(closest)];
        let mut tell = |opening: &str, spans: &[Span], each: &dyn Fn(&Span) -> String| {
            if !spans.is_empty() {
                sentences.push(format!("{opening} {}.", listing(spans.iter().map(each), NAMED)));
            }
        };
        if !self.flat {
            tell("The score is fair (45% to 55%)", &self.fair_bands, &Span::place);
        }
        tell("Draws, not balance, make the score even", &self.stalemates, &|band| {
            format!("{} (draws reach {})", band.place(), percent(band.most_draws))
        });
        if self.flat {
            return sentences;
        }
        tell("There is a cliff", &self.cliffs, &|cliff| {
            let [from, to] = [cliff.from, cliff.to].map(|end| percent(end.score.estimate));
            format!("{} ({from} to {to})", cliff.place())
        });
        for (constant, opening) in
            [(true, "The score does not change"), (false, "There is a plateau")]
        {
            let alike = self.plateaus.iter().filter(|plateau| plateau.constant == constant);
            tell(opening, &alike.copied().collect::<Vec<_>>(), &|plateau| {
                format!("{} ({})", plateau.place(), percent(plateau.from.score.estimate))
            });
        }
        sentences
    }

    fn verdict(&self, axis: &str, names: &[String; 2], whole: Span, closest: CurvePoint) -> String {
        let (place, score) = (whole.place(), percent(closest.score.estimate));
        let (team, x) = (&names[0], number(closest.x));
        let favoured = |point: CurvePoint| &names[usize::from(point.score.estimate < 0.5)];
        match self.crossings[..] {
            _ if whole.from.x == whole.to.x => {
                format!("The score of {team} is {score} at {axis} = {x}.")
            }
            _ if self.flat && whole.constant => {
                format!("The score of {team} stays at {score} for {axis} {place}.")
            }
            _ if self.flat => format!(
                "The score of {team} stays near {score} for {axis} {place}: all its intervals overlap."
            ),
            [] if closest.score.contains(0.5) => format!(
                "The score of {team} reaches 50% at {axis} = {x} ({score}) without clearly crossing it."
            ),
            [] => format!(
                "The score never crosses 50% {place}: the odds favour {} throughout, and are \
                 closest at {axis} = {x}, where the score of {team} is {score}.",
                favoured(closest)
            ),
            [only] => format!(
                "The score of {team} crosses 50% at {axis} ≈ {}: lower values favour {}, higher \
                 ones {}.",
                only.place(),
                favoured(only.before),
                names[usize::from(only.before.score.estimate >= 0.5)]
            ),
            _ => format!(
                "The score of {team} crosses 50% {} times, at {axis} ≈ {}.",
                self.crossings.len(),
                listing(self.crossings.iter().map(Crossing::place), NAMED)
            ),
        }
    }

    /// What to add to a verdict that names a place where draws make the score even.
    fn caveat(&self, closest: CurvePoint) -> &'static str {
        let is_drawn =
            |crossing: &Crossing| crossing.before.is_drawn() || crossing.after.is_drawn();
        match &self.crossings[..] {
            [] if closest.is_drawn() => " But most battles there are draws.",
            [only] if is_drawn(only) => " But most battles at the crossing are draws.",
            several if several.iter().any(is_drawn) => " But at some, most battles are draws.",
            _ => "",
        }
    }
}

impl Crossing {
    /// To a tenth of the step between its neighbours, or finer.
    pub fn place(&self) -> String {
        let decimals = (1.0 - (self.after.x - self.before.x).log10()).ceil().clamp(0.0, 9.0);
        let scale = 10_f64.powf(decimals);
        number((self.x * scale).round() / scale)
    }
}

impl Span {
    fn over(points: &[CurvePoint]) -> Self {
        let (from, to) = (points[0], points[points.len() - 1]);
        let constant = points.iter().all(|point| same_result(point, &from));
        let most_draws = points.iter().map(|point| point.draw_rate).fold(0.0, f64::max);
        Self { from, to, constant, most_draws }
    }

    fn place(&self) -> String {
        span(self.from.x, self.to.x)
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
        others.sort_by(f64::total_cmp);
        let usual = others.get(others.len() / 2);
        step.height() > CLIFF_HEIGHT.max(step.from.score.margin() + step.to.score.margin())
            && usual.is_some_and(|usual| slope(step) > CLIFF_STEEPNESS * usual)
    };
    let mut cliffs: Vec<_> = (0..steps.len()).filter(is_cliff).map(|i| steps[i]).collect();
    cliffs.sort_by(|one, other| other.height().total_cmp(&one.height()));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn points(percents: &[f64]) -> Vec<CurvePoint> {
        let point = |(x, percent): (usize, &f64)| CurvePoint {
            x: x as f64,
            score: Interval::around(percent / 100.0, 0.003),
            draw_rate: 0.0,
        };
        percents.iter().enumerate().map(point).collect()
    }

    fn told(points: &[CurvePoint]) -> Vec<String> {
        Curve::describe(points).sentences("x", &["Red".into(), "Blue".into()])
    }

    #[test]
    fn a_slope_has_one_crossing_and_a_band_in_either_order() {
        let mut slope = points(&[38.0, 42.0, 46.0, 49.0, 53.0, 57.0]);
        let expected = [
            "The score of Red crosses 50% at x ≈ 3.3: lower values favour Blue, higher ones Red.",
            "The score is fair (45% to 55%) from 2 to 4.",
        ];
        assert_eq!(told(&slope), expected);
        slope.reverse();
        assert_eq!(told(&slope), expected);
    }

    #[test]
    fn noise_around_the_level_is_one_crossing_and_real_returns_are_more() {
        let count = |percents: &[f64]| Curve::describe(&points(percents)).crossings.len();
        assert_eq!(count(&[48.0, 49.9, 50.1, 49.8, 50.2, 49.9, 52.0]), 1);
        assert_eq!(count(&[48.0, 50.1, 49.9, 50.2, 48.0]), 0);
        assert_eq!(count(&[48.0, 51.0, 49.0, 52.0]), 3);
        assert_eq!(count(&[52.0, 50.0, 50.0, 48.0]), 1);
    }

    #[test]
    fn a_step_is_a_cliff_between_plateaus_but_a_steep_slope_is_none() {
        let sentences = told(&points(&[20.0, 20.0, 20.0, 40.0, 40.1, 40.3, 40.2]));
        assert!(
            sentences[0]
                .starts_with("The score never crosses 50% from 0 to 6: the odds favour Blue")
        );
        let features = [
            "There is a cliff from 2 to 3 (20.0% to 40.0%).",
            "The score does not change from 0 to 2 (20.0%).",
            "There is a plateau from 3 to 6 (40.0%).",
        ];
        assert_eq!(sentences[1..], features);
        assert_eq!(Curve::describe(&points(&[2.0, 10.0, 30.0, 60.0, 85.0, 97.0])).cliffs, []);
    }

    #[test]
    fn an_idle_axis_is_named_and_so_are_draws() {
        let mut idle = points(&[50.0; 4]);
        idle.iter_mut().for_each(|point| point.draw_rate = 1.0);
        let expected = [
            "The score of Red stays at 50.0% for x from 0 to 3. But most battles there are draws.",
            "Draws, not balance, make the score even from 0 to 3 (draws reach 100%).",
        ];
        assert_eq!(told(&idle), expected);
        assert!(told(&points(&[30.0, 30.2, 29.9]))[0].contains("all its intervals overlap"));
    }

    #[test]
    fn a_fair_band_ends_where_draws_take_over() {
        let mut stalling = points(&[30.0, 47.0, 49.0, 50.0, 50.0]);
        stalling[3..].iter_mut().for_each(|point| point.draw_rate = 0.9);
        let expected = [
            "The score is fair (45% to 55%) from 1 to 2.",
            "Draws, not balance, make the score even from 3 to 4 (draws reach 90.0%).",
        ];
        assert_eq!(told(&stalling)[1..3], expected);
    }

    #[test]
    fn the_verdict_says_when_draws_make_its_even_score() {
        let verdict = |percents: &[f64], drawn: usize| {
            let mut points = points(percents);
            points[drawn].draw_rate = 1.0;
            told(&points).remove(0)
        };
        assert!(verdict(&[30.0, 40.0, 50.0], 2).ends_with("there are draws."));
        assert!(verdict(&[30.0, 50.0, 70.0], 1).ends_with("at the crossing are draws."));
        assert!(
            verdict(&[30.0, 70.0, 50.0, 30.0], 2).ends_with("at some, most battles are draws.")
        );
        assert!(verdict(&[30.0, 70.0, 50.0], 2).ends_with("higher ones Red."));
        assert!(
            verdict(&[30.0, 49.9, 50.0], 2).ends_with("x = 1 (49.9%) without clearly crossing it.")
        );
    }

    #[test]
    fn one_point_or_none_is_no_curve() {
        assert_eq!(told(&points(&[30.0])), ["The score of Red is 30.0% at x = 0."]);
        assert!(told(&[]).is_empty());
    }
}
