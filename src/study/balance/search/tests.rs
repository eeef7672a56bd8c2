//! The search on made-up games, whose smallest patches are known.

use super::*;

/// Rates that follow from the parameters' values, with noise that shrinks with effort. Like real luck,
/// most of it is shared by all points.
struct Game<'a, F> {
    parameters: &'a [Parameter],
    rates: F,
    /// In full readings.
    spent: f64,
}

impl<F: Fn(&[f64]) -> Option<Vec<f64>>> Game<'_, F> {
    fn truth(&self, point: &Point) -> Option<Vec<f64>> {
        (self.rates)(&Vec::from_iter(
            self.parameters.iter().zip(point).map(|(parameter, &at)| parameter.value(at)),
        ))
    }
}

impl<F: Fn(&[f64]) -> Option<Vec<f64>>> Evaluator for Game<'_, F> {
    fn read(&mut self, _: &Point, points: &[Point], effort: Effort) -> Result<Vec<Readings>> {
        self.spent += points.len() as f64 * self.share(effort);
        let battles = 1e6 * self.share(effort);
        let noise = |seed: f64| (seed * 12.9898 + f64::from(effort)).sin();
        let read = |point: &Point| {
            let own = point.iter().fold(0.0, |sum, &at| 1.7 * sum + f64::from(at));
            let reading = |(goal, rate): (usize, f64)| {
                let error = ((rate * (1.0 - rate) + 1.0 / battles) / battles).sqrt();
                let luck = noise(goal as f64) + 0.3 * noise(own + goal as f64);
                Reading { value: (rate + error * luck).clamp(0.0, 1.0), error }
            };
            Some(self.truth(point)?.into_iter().enumerate().map(reading).collect())
        };
        Ok(points.iter().map(read).collect())
    }

    fn share(&self, effort: Effort) -> f64 {
        0.25_f64.powi((FULL - effort).into())
    }
}

const FAIR: Constraint = Constraint { bounds: [0.45, 0.55], is_rate: true, is_guard: false };

fn parameter(old: f64, low: f64, high: f64) -> Parameter {
    Parameter::new(old, [low, high], 0.0, 1.0)
}

/// Exactly 0 and 1 beyond a lead of 25.
fn chance(lead: f64) -> f64 {
    (0.5 + lead / 50.0).clamp(0.0, 1.0)
}

/// The patch, whether it truly meets the goals, and the full readings that it took.
fn solve(
    parameters: &[Parameter],
    goals: &[Constraint],
    rates: impl Fn(&[f64]) -> Option<Vec<f64>>,
) -> (Point, bool, f64) {
    let (mut game, point) = (Game { parameters, rates, spent: 0.0 }, vec![0; parameters.len()]);
    let readings =
        game.read(&point, std::slice::from_ref(&point), FULL).unwrap().remove(0).unwrap();
    let found = Search::new(parameters, goals, &mut game, Trial { point, readings, effort: FULL })
        .run()
        .unwrap();
    let is_met = goals
        .iter()
        .zip(game.truth(&found.point).unwrap())
        .all(|(goal, rate)| goal.holds(rate, rate));
    (found.point, is_met, game.spent)
}

#[test]
fn the_cheapest_parameter_is_used_alone() {
    let parameters =
        [parameter(50.0, 0.0, 99.0), parameter(200.0, 0.0, 999.0), parameter(50.0, 0.0, 99.0)];
    let (point, ..) =
        solve(&parameters, &[FAIR], |x| Some(vec![chance(0.3 * x[0] + x[1] - 230.0)]));
    assert_eq!(point, [0, 13, 0]);
}

#[test]
fn a_narrow_slope_is_found_across_a_plateau() {
    let (point, is_met, _) =
        solve(&[parameter(40.0, 0.0, 9999.0)], &[FAIR], |x| Some(vec![chance(x[0] - 400.0)]));
    assert!(is_met && point[0] <= 359, "{point:?}");
    // Neither parameter gets off the plateau alone.
    let parameters = [parameter(50.0, 0.0, 150.0), parameter(50.0, 0.0, 150.0)];
    assert!(solve(&parameters, &[FAIR], |x| Some(vec![chance(x[0] + x[1] - 260.0)])).1);
}

#[test]
fn small_rugged_problems_come_within_a_tenth_of_the_smallest_patch() {
    for case in 0..12 {
        let (parameters, k) =
            ([parameter(40.0, 0.0, 100.0), parameter(60.0, 20.0, 140.0)], f64::from(case));
        // A staircase, and a parameter whose worth grows as it moves.
        let lead = |x: &[f64]| {
            3.0 * ((x[0] - 40.0) / (2.0 + k)).floor() + (x[1] - 60.0).powi(3) / (300.0 + 200.0 * k)
                - 12.0
                - k
        };
        let (point, is_met, _) = solve(&parameters, &[FAIR], |x| Some(vec![chance(lead(x))]));
        let all = (-40..=60).flat_map(|one| (-40..=80).map(move |other| [one, other]));
        let fair = all.filter(|it| {
            lead(&[parameters[0].value(it[0]), parameters[1].value(it[1])]).abs() < 2.4
        });
        let smallest = fair.map(|it| size(&parameters, &it)).fold(f64::INFINITY, f64::min);
        assert!(
            is_met && size(&parameters, &point) <= 1.1 * smallest,
            "case {case}: {point:?} against {smallest}"
        );
    }
}

#[test]
fn a_roster_with_hopeless_heroes_gets_no_needless_entry() {
    let strengths = [5.0, 30.0, 44.0, 50.0, 51.0, 58.0, 75.0, 120.0];
    let parameters: Vec<_> = strengths
        .iter()
        .flat_map(|&old| [parameter(old, 0.0, 999.0), parameter(50.0, 0.0, 999.0)])
        .collect();
    let rates = |x: &[f64]| {
        let mights: Vec<_> = x.chunks(2).map(|hero| hero[0] + 0.2 * hero[1]).collect();
        let score =
            |own: &f64| (mights.iter().map(|other| chance(own - other)).sum::<f64>() - 0.5) / 7.0;
        Some(Vec::from_iter(mights.iter().map(score)))
    };
    let (point, is_met, _) = solve(&parameters, &[FAIR; 8], rates);
    assert!(is_met, "{point:?}");
    let game = Game { parameters: &parameters, rates, spent: 0.0 };
    for entry in (0..point.len()).filter(|&entry| point[entry] != 0) {
        let without = game.truth(&parameter::moved(&point, entry, 0)).unwrap();
        assert!(without.iter().any(|rate| (rate - 0.5).abs() > 0.048), "{entry} of {point:?}");
    }
}

#[test]
fn a_guard_bars_the_cheap_way_and_invalid_values_are_avoided() {
    let guard = Constraint { bounds: [f64::NEG_INFINITY, 0.05], is_rate: true, is_guard: true };
    let rates = |x: &[f64]| {
        let draws = ((x[0] - 50.0) / 10.0).clamp(0.0, 1.0);
        (x[1] > 18.0)
            .then(|| vec![draws / 2.0 + (1.0 - draws) * chance(0.5 * (20.0 - x[1])), draws])
    };
    let (point, is_met, _) =
        solve(&[parameter(50.0, 0.0, 99.0), parameter(50.0, 0.0, 99.0)], &[FAIR, guard], rates);
    assert!(is_met && point == [0, -26], "{point:?}");
}

#[test]
fn an_impossible_goal_ends_soon_at_the_limit_that_is_in_the_way() {
    let parameters = [parameter(50.0, 40.0, 60.0), parameter(50.0, 0.0, 9999.0)];
    let (point, is_met, spent) = solve(&parameters, &[FAIR], |x| Some(vec![chance(x[0] - 72.0)]));
    assert!(!is_met && point == [10, 0] && spent < 6.0, "{point:?} after {spent}");
}
