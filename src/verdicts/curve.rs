//! `sweep`: the shape of a score along one axis.

use super::{Verdict, clauses, more_battles};
use crate::stats::{Crossing, Curve, CurvePoint, Span, VAGUE};
use crate::words::{is_vague_percent, listing, number, percent, span};

/// How many features of one kind a sentence names.
const NAMED: usize = 5;

/// The verdict and the notes.
pub fn sentences(curve: &Curve, axis: &str, team_names: &[String; 2]) -> (Verdict, Vec<String>) {
    let (Some(whole), Some(closest)) = (curve.whole, curve.closest) else {
        return Default::default();
    };
    let verdict =
        verdict(curve, axis, team_names, whole, closest).then(caveat(curve, closest).to_owned());
    let fair = if curve.flat { &[][..] } else { &curve.fair_bands };
    let bands = [
        told("The score is fair (45% to 55%)", fair, place),
        told("Only draws make the score even", &curve.stalemates, |band| {
            format!("{} (draws reach {})", place(band), percent(band.most_draws))
        }),
    ];
    (verdict, bands.into_iter().flatten().chain(shape(curve)).collect())
}

/// Where it jumps and where it stays level, which holds whether or not it should be even.
pub fn shape(curve: &Curve) -> Vec<String> {
    let cliffs = told("There is a cliff", &curve.cliffs, |cliff| {
        let [from, to] = [cliff.from, cliff.to].map(|end| percent(end.score.estimate));
        format!("{} ({from} to {to})", place(cliff))
    });
    let plateaus = [(true, "The score does not change"), (false, "The score barely moves")];
    let plateaus = plateaus.map(|(constant, opening)| {
        let alike = curve.plateaus.iter().filter(|plateau| plateau.constant == constant);
        told(opening, &alike.copied().collect::<Vec<_>>(), |plateau| {
            format!("{} ({})", place(plateau), percent(plateau.from.score.estimate))
        })
    });
    cliffs.into_iter().chain(plateaus.into_iter().flatten()).filter(|_| !curve.flat).collect()
}

fn told(opening: &str, spans: &[Span], each: fn(&Span) -> String) -> Option<String> {
    (!spans.is_empty()).then(|| format!("{opening} {}.", listing(spans.iter().map(each), NAMED)))
}

pub fn next_step(curve: &Curve) -> Option<String> {
    Some(match curve.crossings[..] {
        _ if curve.flat && curve.closest?.score.margin() > VAGUE => more_battles(),
        [] if curve.closest?.score.contains(0.5) => return None,
        [] => "try a wider range, or see in `fairfight weights` what matters more.".into(),
        _ => "`fairfight tune` narrows it down to one value, and confirms that.".into(),
    })
}

fn verdict(
    curve: &Curve,
    axis: &str,
    names: &[String; 2],
    whole: Span,
    closest: CurvePoint,
) -> Verdict {
    let (place, score) = (place(&whole), percent(closest.score.estimate));
    let (team, x) = (&names[0], number(closest.x));
    let favoured = |point: CurvePoint| &names[usize::from(point.score.estimate < 0.5)];
    let places = listing(curve.crossings.iter().map(|crossing| number(crossing.place())), NAMED);
    match curve.crossings[..] {
        _ if whole.from.x == whole.to.x => {
            clauses!["The score of {team} is {score} at {axis} = {x}."]
        }
        _ if curve.flat && closest.score.margin() > VAGUE => clauses![
            "Too few battles to tell whether the score of {team} changes for {axis} {place}."
        ],
        _ if curve.flat && whole.constant => {
            clauses!["The score of {team} stays at {score} for {axis} {place}."]
        }
        _ if curve.flat => {
            let near = if is_vague_percent(curve.middle) { "" } else { "near " };
            let score = percent(curve.middle);
            clauses![
                "The score of {team} stays {near}{score} for {axis} {place}:",
                "any difference could be luck."
            ]
        }
        [] if closest.score.contains(0.5) => clauses![
            "The score of {team} reaches 50% at {axis} = {x} ({score}) without clearly crossing it."
        ],
        [] => {
            let favoured = favoured(closest);
            clauses![
                "The score never crosses 50% {place}:",
                "the odds favour {favoured} throughout, and are closest at {axis} = {x}, where the \
                 score of {team} is {score}."
            ]
        }
        [only] => {
            // A neighbour may be at exactly 50%, and so favour nobody.
            let rises = only.before.score.estimate < only.after.score.estimate;
            let [lower, higher] = [rises, !rises].map(|is_b| &names[usize::from(is_b)]);
            clauses![
                "The score of {team} crosses 50% at {axis} ≈ {places}:",
                "lower values favour {lower}, higher ones {higher}."
            ]
        }
        _ => {
            let times = curve.crossings.len();
            clauses!["The score of {team} crosses 50% {times} times, at {axis} ≈ {places}."]
        }
    }
}

/// What to add to a verdict that names a place where draws make the score even.
fn caveat(curve: &Curve, closest: CurvePoint) -> &'static str {
    let is_drawn = |crossing: &Crossing| crossing.before.is_drawn() || crossing.after.is_drawn();
    match &curve.crossings[..] {
        [] if closest.is_drawn() => "But most battles there are draws.",
        [only] if is_drawn(only) => "But most battles at the crossing are draws.",
        several if several.iter().any(is_drawn) => "But at some, most battles are draws.",
        _ => "",
    }
}

fn place(stretch: &Span) -> String {
    span(stretch.from.x, stretch.to.x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Outcomes;

    /// Each score is known to about 0.3 points.
    fn points(percents: &[f64]) -> Vec<(f64, Outcomes)> {
        let point = |(x, percent): (usize, &f64)| {
            let wins = (1000.0 * percent).round() as u64;
            (x as f64, Outcomes { losses: 100_000 - wins, draws: 0, wins })
        };
        percents.iter().enumerate().map(point).collect()
    }

    /// Makes it an even score with this many draws in 100.
    fn draw((_, outcomes): &mut (f64, Outcomes), percent: u64) {
        let wins = 500 * (100 - percent);
        *outcomes = Outcomes { losses: wins, draws: 1000 * percent, wins };
    }

    fn told(points: &[(f64, Outcomes)]) -> Vec<String> {
        let (verdict, notes) =
            sentences(&Curve::describe(points), "x", &["Red".into(), "Blue".into()]);
        [verdict.into()].into_iter().chain(notes).collect()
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
    fn a_variant_at_exactly_one_half_does_not_swap_the_teams() {
        assert!(told(&points(&[40.0, 50.0, 60.0]))[0].ends_with("favour Blue, higher ones Red."));
        assert!(told(&points(&[60.0, 50.0, 40.0]))[0].ends_with("favour Red, higher ones Blue."));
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
            "The score barely moves from 3 to 6 (40.0%).",
        ];
        assert_eq!(sentences[1..], features);
        assert_eq!(Curve::describe(&points(&[2.0, 10.0, 30.0, 60.0, 85.0, 97.0])).cliffs, []);
    }

    #[test]
    fn an_idle_axis_is_named_and_so_are_draws() {
        let mut idle = points(&[50.0; 4]);
        idle.iter_mut().for_each(|point| draw(point, 100));
        let expected = [
            "The score of Red stays at 50.0% for x from 0 to 3. But most battles there are draws.",
            "Only draws make the score even from 0 to 3 (draws reach 100%).",
        ];
        assert_eq!(told(&idle), expected);
        assert!(told(&points(&[30.0, 30.2, 29.9]))[0].contains("any difference could be luck"));
    }

    #[test]
    fn a_fair_band_ends_where_draws_take_over() {
        let mut stalling = points(&[30.0, 47.0, 49.0, 50.0, 50.0]);
        stalling[3..].iter_mut().for_each(|point| draw(point, 90));
        let expected = [
            "The score is fair (45% to 55%) from 1 to 2.",
            "Only draws make the score even from 3 to 4 (draws reach 90.0%).",
        ];
        assert_eq!(told(&stalling)[1..3], expected);
    }

    #[test]
    fn the_verdict_says_when_draws_make_its_even_score() {
        let verdict = |percents: &[f64], drawn: usize| {
            let mut points = points(percents);
            draw(&mut points[drawn], 100);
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
        assert_eq!(told(&[]), [""]);
    }
}
