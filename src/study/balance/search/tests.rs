//! The search on made-up games, whose smallest patches are known.

use super::parameter::size;
use super::*;

/// Rates that follow from the parameters' values, with noise that shrinks with effort. Like real luck,
/// most of it is shared by all points.
struct Game<'a, F> {
    parameters: &'a [Parameter],
    rates: F,
    /// In full readings.
    spent: f64,
    probing: Probing,
    /// The readings that the search first said that it would take.
    foreseen: Option<f64>,
    /// It is interrupted after this many.
    most: f64,
}

impl<'a, F> Game<'a, F> {
    fn new(parameters: &'a [Parameter], rates: F) -> Self {
        let (probing, most) = (Probing::Alone, f64::INFINITY);
        Self { parameters, rates, spent: 0.0, probing, foreseen: None, most }
    }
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
        if self.spent > self.most {
            return Err(crate::Error::Interrupted);
        }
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

    fn reach(&self) -> f64 {
        1.0
    }

    fn probing(&self) -> Probing {
        self.probing
    }

    fn expect(&mut self, readings: f64) {
        self.foreseen.get_or_insert(readings);
    }
}

const FAIR: Constraint =
    Constraint { bounds: [0.45, 0.55], is_rate: true, is_guard: false, hero: None };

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
    let mut game = Game::new(parameters, rates);
    let point = search(&mut game, goals);
    (point.clone(), meets(&game, goals, &point), game.spent)
}

/// With modest changes if they will do. An interrupted search gives its best so far.
fn search(game: &mut Game<impl Fn(&[f64]) -> Option<Vec<f64>>>, goals: &[Constraint]) -> Point {
    let (parameters, point) = (game.parameters, vec![0; game.parameters.len()]);
    let readings = game.read(&point, std::slice::from_ref(&point), GLANCE).unwrap().remove(0);
    let origin = Trial { point, readings: readings.unwrap(), effort: GLANCE };
    let modest = Vec::from_iter(parameters.iter().map(Parameter::held_back));
    let mut search = Search::new(&modest, goals, game, origin.clone(), origin.clone());
    let Ok(found) = search.run(&origin) else { return search.leader().point.clone() };
    let has_room = parameters.iter().zip(&modest).any(|(one, held)| one.ends() != held.ends());
    let further =
        (has_room && search.miss(&found) > 0.0).then(|| search.release(parameters, &found));
    further.and_then(Result::unwrap).unwrap_or(found).point
}

fn meets(
    game: &Game<impl Fn(&[f64]) -> Option<Vec<f64>>>,
    goals: &[Constraint],
    point: &Point,
) -> bool {
    goals.iter().zip(game.truth(point).unwrap()).all(|(goal, rate)| goal.holds(rate, rate))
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
    let game = Game::new(&parameters, rates);
    for entry in (0..point.len()).filter(|&entry| point[entry] != 0) {
        let without = game.truth(&parameter::moved(&point, entry, 0)).unwrap();
        assert!(without.iter().any(|rate| (rate - 0.5).abs() > 0.048), "{entry} of {point:?}");
    }
}

#[test]
fn a_guard_bars_the_cheap_way_and_invalid_values_are_avoided() {
    let guard = Constraint { bounds: [f64::NEG_INFINITY, 0.05], is_guard: true, ..FAIR };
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

#[test]
fn no_number_moves_by_more_than_half_unless_it_must() {
    let parameters = [90.0, 50.0].map(|old| parameter(old, 1.0, 999.0).reluctant());
    let patch = |lead: f64| {
        let rates =
            |x: &[f64]| Some(vec![chance(lead + (x[0] - 90.0 + 0.5 * (x[1] - 50.0)) / 4.0)]);
        let (point, is_met, _) = solve(&parameters, &[FAIR], rates);
        assert!(is_met, "{point:?}");
        point
    };
    // The first alone would be the smallest patch, by far.
    let modest = patch(16.0);
    assert!(modest[0] == -45 && (-25..=-19).contains(&modest[1]), "{modest:?}");
    let forced = patch(20.0);
    assert!((-64..-45).contains(&forced[0]) && forced[1] >= -25, "{forced:?}");
}

#[test]
fn a_value_stays_in_tens_or_else_in_fives_where_one_will_do() {
    let mut parameters = [parameter(200.0, 0.0, 999.0)];
    parameters[0].grains = &[10.0, 5.0];
    // The goal holds this far to either side of this change.
    for (middle, room, expected) in [(-38.0, 16.0, -30), (-35.0, 3.5, -35), (-32.5, 1.9, -31)] {
        let rates = |x: &[f64]| Some(vec![chance((x[0] - 200.0 - middle) * 2.5 / room)]);
        assert_eq!(solve(&parameters, &[FAIR], rates).0, [expected]);
    }
}

type Scores = Option<Vec<f64>>;

/// Heroes with health in tens and attack in fives, each of which does a little to its score, and the
/// opposite to all the others' together. A hidden gift sets the scores some 12 points apart.
fn league(heroes: usize) -> (Vec<Parameter>, Vec<Constraint>, impl Fn(&[f64]) -> Scores) {
    let of_hero = |hero: usize| {
        let numbers: [(_, &[f64]); 2] =
            [(600 + 70 * (hero % 9), &[10.0, 5.0]), (60 + 5 * (hero % 13), &[5.0])];
        numbers.map(|(old, grains)| {
            let mut it = parameter(old as f64, 1.0, 9999.0).reluctant();
            (it.grains, it.hero) = (grains, Some(hero));
            it
        })
    };
    let rates = move |x: &[f64]| {
        let might = |(hero, x): (usize, &[f64])| {
            0.7 * (x[0] * x[1]).ln() + 0.25 * (2.4 * hero as f64).sin()
        };
        let mights = Vec::from_iter(x.chunks(2).enumerate().map(might));
        let mean = mights.iter().sum::<f64>() / heroes as f64;
        Some(mights.iter().map(|might| 1.0 / (1.0 + (mean - might).exp())).collect())
    };
    let goals = (0..heroes).map(|hero| Constraint { hero: Some(hero), ..FAIR });
    ((0..heroes).flat_map(of_hero).collect(), goals.collect(), rates)
}

#[test]
fn numbers_that_are_probed_together_give_as_good_a_patch_for_cheaper_steps() {
    for (heroes, probing) in [(14, Probing::Together), (32, Probing::InCrowds)] {
        let (parameters, goals, rates) = league(heroes);
        let [alone, batched] = [Probing::Alone, probing].map(|probing| {
            let mut game = Game { probing, ..Game::new(&parameters, &rates) };
            let point = search(&mut game, &goals);
            assert!(meets(&game, &goals, &point), "{probing:?}");
            assert_eq!(parameter::untidiness(&parameters, &point), 0.0, "{probing:?}");
            let surprise = game.spent / game.foreseen.unwrap();
            assert!((1.0 / 3.0..3.0).contains(&surprise), "{probing:?}: {surprise}");
            [size(&parameters, &point), FINE.step_cost(&parameters, &game), game.spent]
        });
        assert!(
            batched[0] < 1.1 * alone[0] && batched[1] < 0.8 * alone[1],
            "{batched:?} {alone:?}"
        );
        // In a small league, how many steps a search happens to take counts for more than their cost.
        assert!(heroes < 32 || batched[2] < 0.8 * alone[2], "{batched:?} {alone:?}");
    }
}

#[test]
fn the_best_patch_so_far_gets_nearer_as_the_search_goes_on() {
    let (parameters, goals, rates) = league(8);
    let worst = [0.1, 1.0, 3.0].map(|most| {
        let mut game = Game { most, ..Game::new(&parameters, &rates) };
        let point = search(&mut game, &goals);
        assert!(game.spent > most, "it was not interrupted");
        game.truth(&point).unwrap().iter().map(|rate| (rate - 0.5).abs()).fold(0.0, f64::max)
    });
    assert!(worst[0] > 0.09 && worst[1] < 0.07 && worst[2] < 0.052, "{worst:?}");
}

#[test]
fn a_goal_between_two_coarse_steps_is_met_with_a_dearer_number() {
    let parameters = [parameter(12.0, 1.0, 12.0), parameter(43.0, 1.0, 999.0)];
    let rates = |x: &[f64]| Some(vec![chance(12.0 * (x[0] - 5.0) + 8.5 - 1.3 * (x[1] - 43.0))]);
    assert!(solve(&parameters, &[FAIR], rates).1);
}

#[test]
fn a_miss_is_mended_from_the_next_coarse_step_even_if_the_plan_is_spent() {
    // At 4 the score is 42%, and the second number can only lower it. At 5 it is 66%.
    let parameters = [parameter(12.0, 1.0, 12.0), parameter(43.0, 43.0, 64.0)];
    let rates = |x: &[f64]| Some(vec![chance(12.0 * (x[0] - 5.0) + 8.0 - 2.0 * (x[1] - 43.0))]);
    let (mut game, point) = (Game::new(&parameters, rates), vec![-8, 0]);
    let readings = game.read(&point, std::slice::from_ref(&point), FULL).unwrap().remove(0);
    let stuck = Trial { point, readings: readings.unwrap(), effort: FULL };
    let mut search = Search::new(&parameters, &[FAIR], &mut game, stuck.clone(), stuck.clone());
    search.trials.again(&stuck, FULL).unwrap();
    assert!(search.trials.is_spent());
    assert_eq!(search.slide(stuck).unwrap().point, [-7, 3]);
}
