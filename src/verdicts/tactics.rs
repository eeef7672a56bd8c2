//! `coach`: what the formulas of a learned style come to, in words.

use super::NAMED;
use crate::stats::Sorting;
use crate::table::TacticRow;
use crate::words::number;

/// A term must sway a priority this much to be told. At 1 it nearly triples the odds of a choice.
const TELLING: f32 = 0.5;
const MOST_REASONS: usize = 3;

/// One term of a power's priority.
pub struct Term<'a> {
    pub power: &'a str,
    /// The formula that is weighed.
    pub feature: &'a str,
    pub is_a_test: bool,
    /// Whether it reads the target.
    pub is_aimed: bool,
    /// What a usual change in the feature adds to the priority.
    pub sway: f32,
    /// What the formula multiplies the feature by.
    pub weight: f32,
}

impl Term<'_> {
    /// The value that it reads, as `a.hp` for a share of it too, and how far the priority rises from
    /// where that value is low to where it is high.
    fn pull(&self) -> (&str, f32) {
        let rise = if self.is_a_test { self.weight } else { 2.0 * self.sway };
        let inverse = self.feature.strip_prefix("1 / max(1, ").and_then(|it| it.strip_suffix(')'));
        let (value, rise) = match inverse.or(self.feature.split_once(" < ").map(|it| it.0)) {
            Some(value) => (value, -rise),
            None => (self.feature, rise),
        };
        match (share_of(value), value.split_once(" / each.start.")) {
            (Some(_), _) => (value.split(" / ").next().unwrap_or(value), rise),
            (None, Some((now, _))) => (now, rise),
            (None, None) => (value.trim_end_matches(')'), rise),
        }
    }

    /// Whether the power's other terms on the same value pull the other way at least as far.
    fn is_reversed(&self, all: &[Term]) -> bool {
        let (value, rise) = self.pull();
        let pulls = all.iter().filter(|it| it.power == self.power).map(Term::pull);
        let against = pulls.filter(|it| it.0 == value && it.1 * rise < 0.0);
        against.map(|it| it.1.abs()).sum::<f32>() >= rise.abs()
    }
}

/// A sentence for each of the powers that good play uses most, if it has reasons for it.
pub fn sentences(terms: &[Term], tactics: &[TacticRow]) -> Vec<String> {
    let mut used = Vec::from_iter(tactics.iter().filter(|row| !row.is_hardly_used()));
    used.sort_falling(|it| it.uses);
    let told = |row: &TacticRow| {
        let own = terms.iter().filter(|term| term.power == row.power);
        // A power that is never passed over has only its target to choose.
        let is_chosen = row.chosen_rate.is_some() && !row.is_always_used();
        let own = own.filter(|term| term.is_aimed || (is_chosen && stands_out(term, terms)));
        let own = own.filter(|term| term.sway.abs() >= TELLING && !term.is_reversed(terms));
        let mut own = Vec::from_iter(own);
        own.sort_falling(|it| it.sway.abs().into());
        let reasons = own.into_iter().take(MOST_REASONS).map(|it| format!("when {}", reason(it)));
        let reasons = Vec::from_iter(reasons).join(", or ");
        (row.uses > 0.0 && !reasons.is_empty())
            .then(|| format!("Good play favours {} {reasons}.", row.power))
    };
    used.into_iter().filter_map(told).take(NAMED).collect()
}

/// Only differences between priorities count, so a term is no reason if its rivals have more of it.
fn stands_out(term: &Term, all: &[Term]) -> bool {
    let rivals = all.iter().filter(|it| it.feature == term.feature && it.power != term.power);
    let (sum, count) = rivals.fold((0.0, 0.0), |(sum, count), it| (sum + it.sway, count + 1.0));
    (term.sway - sum / f32::max(count, 1.0)) * term.sway > 0.0
}

/// What raises the priority. Where a feature is the game's own formula, that is quoted.
fn reason(&Term { feature, is_a_test, sway, .. }: &Term) -> String {
    let is_for = sway > 0.0;
    let told = if is_a_test { test(feature, is_for) } else { amount(feature, is_for) };
    told.unwrap_or_else(|| {
        let state = [["lower", "higher"], ["false", "true"]][usize::from(is_a_test)];
        format!("`{feature}` is {}", state[usize::from(is_for)])
    })
}

fn test(feature: &str, holds: bool) -> Option<String> {
    let not = if holds { "" } else { "not " };
    if let Some((share, limit)) = feature.split_once(" < ") {
        let ((who, health), limit) = (share_of(share)?, limit.parse::<f64>().ok()?);
        let side = if holds { "under" } else { "at least" };
        return Some(format!("{who} has {side} {}% of its {health}", number(100.0 * limit)));
    }
    let (left, right) = feature.split_once(" == ")?;
    match (left, right.strip_prefix('\'').and_then(|it| it.strip_suffix('\''))) {
        ("b", _) if right == "a" => Some(format!("the target is {not}the user itself")),
        ("fight", _) if is_a_name(right) => Some(format!("it is {not}fight {right}")),
        (_, Some(label)) if !label.contains('\'') => {
            attribute(left).map(|(who, name)| format!("{who}'s {name} is {not}{label}"))
        }
        _ => None,
    }
}

fn amount(feature: &str, is_higher: bool) -> Option<String> {
    let pick = |higher, lower| if is_higher { higher } else { lower };
    let (more, later) = (pick("more", "less"), pick("a later", "an earlier"));
    let back = pick("further back", "nearer the front");
    if let Some(health) = feature.strip_prefix("1 / max(1, ") {
        let (who, health) = attribute(health.strip_suffix(')')?)?;
        return Some(format!("{who} is {}nearly out of {health}", pick("", "not ")));
    }
    Some(match feature {
        "round" => format!("the fight is in {later} round"),
        "fight" => format!("it is {later} fight of the dungeon"),
        "action" => format!("it is {later} action of the turn"),
        "allies" | "enemies" => format!("{} {feature} are standing", pick("more", "fewer")),
        "distance" => format!("the target is {}", pick("further away", "nearer")),
        "b.meter" => format!("the target's next turn is {}", pick("nearer", "further off")),
        "a.slot" => format!("the user stands {back}"),
        "b.slot" => format!("the target stands {back}"),
        "b.start.slot" => format!("the target started {back}"),
        _ => {
            let own = attribute(feature).map(|(who, name)| format!("{who} has {more} {name}"));
            let share =
                share_of(feature).map(|(who, it)| format!("{who} has {more} of its {it} left"));
            let start = feature.strip_prefix("b.start.").filter(|it| is_a_name(it));
            let start = start.map(|name| format!("the target started with {more} {name}"));
            return own.or(share).or(start).or_else(|| of_a_team(feature, is_higher));
        }
    })
}

/// For `sum(enemies, each.hp)` and the like.
fn of_a_team(feature: &str, is_higher: bool) -> Option<String> {
    let (more, higher) = if is_higher { ("more", "higher") } else { ("less", "lower") };
    let (function, rest) = feature.strip_suffix(')')?.split_once('(')?;
    let (team, name) = rest.split_once(", each.")?;
    let one = match team {
        "allies" => "ally",
        "enemies" => "enemy",
        _ => return None,
    };
    match (function, name.split_once(" / each.start.")) {
        ("least", Some((name, of))) if name == of => {
            Some(format!("the most hurt {one} has {more} of its {name} left"))
        }
        _ if !is_a_name(name) => None,
        ("sum", _) => Some(format!("the {team}' total {name} is {higher}")),
        ("least", _) => Some(format!("the weakest {one} has {more} {name}")),
        ("greatest", _) => Some(format!("the strongest {one} has {more} {name}")),
        _ => None,
    }
}

/// Whose it is and its name, for `a.hp`.
fn attribute(text: &str) -> Option<(&str, &str)> {
    match text.split_once('.').filter(|(_, name)| is_a_name(name))? {
        ("a", name) => Some(("the user", name)),
        ("b", name) => Some(("the target", name)),
        _ => None,
    }
}

/// Likewise for `a.hp / a.start.hp`.
fn share_of(text: &str) -> Option<(&str, &str)> {
    let (now, start) = text.split_once(" / ")?;
    attribute(now).filter(|_| start.replacen(".start.", ".", 1) == now)
}

fn is_a_name(text: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn term<'a>(power: &'a str, feature: &'a str, sway: f32) -> Term<'a> {
        let is_a_test = feature.contains(['<', '=']);
        Term {
            power,
            feature,
            is_a_test,
            is_aimed: feature.contains("b."),
            sway,
            weight: 2.0 * sway,
        }
    }

    #[test]
    fn terms_are_told_in_words_and_other_formulas_are_quoted() {
        for (feature, sway, told) in [
            ("a.hp", -1.0, "the user has less hp"),
            ("b.hp / b.start.hp < 0.25", 1.0, "the target has under 25% of its hp"),
            ("1 / max(1, b.hp)", 1.0, "the target is nearly out of hp"),
            ("sum(enemies, each.burn)", 1.0, "the enemies' total burn is higher"),
            (
                "least(allies, each.hp / each.start.hp)",
                -1.0,
                "the most hurt ally has less of its hp left",
            ),
            ("b.element == 'fire'", -1.0, "the target's element is not fire"),
            ("enemies", -1.0, "fewer enemies are standing"),
            ("a.hp / b.hp < 2", -1.0, "`a.hp / b.hp < 2` is false"),
            ("chart[a.kind, b.kind]", 1.0, "`chart[a.kind, b.kind]` is higher"),
        ] {
            assert_eq!(reason(&term("cut", feature, sway)), told);
        }
    }

    #[test]
    fn a_slight_term_is_no_reason_and_nor_is_one_that_a_rival_has_more_of() {
        let row = |power: &str| {
            let (power, chosen_rate) = (power.into(), Some(0.5));
            TacticRow { power, uses: 1.0, chosen_rate, worth: None, clear: None }
        };
        let terms =
            [term("cut", "round", 1.0), term("cut", "a.hp", 0.1), term("heal", "round", 5.0)];
        let told = sentences(&terms, &[row("cut"), row("heal")]);
        assert_eq!(told, ["Good play favours heal when the fight is in a later round."]);
    }

    #[test]
    fn a_term_is_no_reason_if_another_on_the_same_value_reverses_it() {
        let [half, quarter] = ["a.hp / a.start.hp < 0.5", "a.hp / a.start.hp < 0.25"];
        let rare = |weight| Term { weight, ..term("cut", quarter, -0.2) };
        for (other, is_reversed) in [
            (rare(-4.7), true),
            (rare(-1.0), false),
            (term("cut", "a.hp", 2.0), true),
            (term("cut", "a.hp", -2.0), false),
            (term("cut", "1 / max(1, a.hp)", -2.0), true),
            (term("cut", "b.hp", 2.0), false),
            (term("heal", "a.hp", 2.0), false),
        ] {
            let terms = [term("cut", half, 1.7), other];
            assert_eq!(terms[0].is_reversed(&terms), is_reversed, "{}", terms[1].feature);
        }
    }
}
