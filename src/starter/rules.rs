//! Rules in which a sheet's numbers tell its heroes apart, and every battle ends.

use super::draft::{Draft, guess, text};
use crate::model::limits::MAX_STEPS;
use crate::stats::Sorting;
use crate::words::number;

/// How many blows of a middling hero bring down another.
const BLOWS: f64 = 5.0;
/// How many plain blows a battle surely has time for.
const MOST_BLOWS: f64 = 100.0;

impl Draft<'_> {
    /// The declaration of a whole number to stand for health, if its column's won't do.
    pub(super) fn whole_health(&self) -> Option<String> {
        let (health, whole) = (self.numbers(self.cast.health), &self.whole_health);
        let formula = text(&format!("round({} * a.{})", self.scale(), self.name(self.cast.health)));
        let why = "health in a battle is a whole number from 0";
        (health.decimals > 0 || health.least < 0.0)
            .then(|| format!("{whole} = {{ default = {formula}, max = {MAX_STEPS} }} # {why}"))
    }

    fn scale(&self) -> f64 {
        10_u32.pow(self.numbers(self.cast.health).decimals).into()
    }

    pub(super) fn rules(&self) -> Vec<String> {
        if self.cast.is_built_in {
            return vec![
                "# GUESS: the sheet has the built-in game's attributes, so its rules apply.".into(),
            ];
        }
        let health =
            self.whole_health().map_or(self.name(self.cast.health), |_| &self.whole_health);
        let mut lines =
            vec![guess(&format!("health = {}", text(health)), "damage takes from this")];
        let first =
            self.cast.place_of("speed").map(|it| format!("initiative = \"a.{}\"", self.name(it)));
        lines.extend(first.map(|line| guess(&line, "the highest goes first")));
        lines.push(guess("hit = \"chance(85)\"", "everyone hits 85 times in 100"));
        let (mut damage, longest) = self.blow();
        if longest > MOST_BLOWS {
            let why = "blows grow after round 50, so that the toughest fall too";
            lines.push(guess("let.escalation = \"max(1, round / 50) ^ 20\"", why));
            damage += " * escalation";
        }
        lines.extend([
            format!("# GUESS: `a` strikes `b`. A middling hero brings down another in about {BLOWS} blows."),
            format!("damage = \"{damage} * random(75, 125) / 100\""),
            "damage_rounding = \"carry\"".into(),
            "max_rounds = 200".into(),
        ]);
        lines
    }

    /// A formula that grows with attack, and that a middling defence about halves. With it, how
    /// many blows the least attack would need against the most health and defence.
    fn blow(&self) -> (String, f64) {
        let place = |part| self.cast.place_of(part);
        let [health, attack, defence] =
            ["health", "attack", "defence"].map(|it| self.spread(place(it)));
        let offset = |it| self.spread(Some(it))[1] - self.numbers(it).least;
        let guard = |end: usize| place("defence").map_or(1.0, |it| offset(it) + defence[end]);
        let factor = self.scale() * health[1] / BLOWS * guard(1) / attack[1];
        let factor = format!("{factor:.1e}").parse().unwrap_or(factor);
        let blow = |attack, defence| {
            let times = place(attack).map(|it| format!(" * a.{}", self.name(it)));
            let over = place(defence)
                .map(|it| format!(" / ({} + b.{})", number(offset(it)), self.name(it)));
            format!("{factor}{}{}", times.unwrap_or_default(), over.unwrap_or_default())
        };
        let (first, second) = (blow("attack", "defence"), blow("second attack", "second defence"));
        let formula =
            place("second attack").map_or(first.clone(), |_| format!("max({first}, {second})"));
        (formula, self.scale() * health[2] * guard(2) / (factor * attack[0]))
    }

    /// The least, the median and the most of a column's numbers above 0.
    fn spread(&self, place: Option<usize>) -> [f64; 3] {
        let values = place.iter().flat_map(|&it| self.numbers(it).values.iter().flatten());
        let mut sorted: Vec<_> = values.copied().filter(|&it| it > 0.0).collect();
        sorted.sort_rising(|&it| it);
        let last = sorted.len().saturating_sub(1);
        [0, last / 2, last].map(|rank| sorted.get(rank).copied().unwrap_or(1.0))
    }
}
