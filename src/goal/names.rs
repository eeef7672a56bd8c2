//! What goals and their checks are called, in tables and charts as in sentences.

use super::{Check, Goal, Metric, Place, Quantity, Subject};
use crate::engine::tally::Figure;
use crate::words::{exact, fixed, percent};

/// What to do about a goal that nothing could measure.
pub(crate) const NEEDS_TEAMS: &str =
    "add a [teams] table, or bound hero_score, draw_rate or mean_rounds, which a roster has";

impl Quantity {
    /// `48.3%`, or `12.50`.
    pub fn show(self, value: f64) -> String {
        if self.is_share() { percent(value) } else { fixed(value, 2) }
    }

    /// A figure that ends in this quantity's unit, unless that is `%`.
    pub fn with_unit(self, figure: String) -> String {
        let unit = match self {
            _ if self.is_share() => return figure,
            Self::MeanRounds => "round",
            _ => "member",
        };
        format!("{figure} {unit}{}", if figure == "1" { "" } else { "s" })
    }

    fn noun(self) -> &'static str {
        match self {
            Self::WinRateA | Self::WinRateB => "win rate",
            Self::DrawRate => "draw rate",
            Self::ScoreA | Self::HeroScore => "score",
            Self::MeanRounds => "average battle length",
            Self::Story(Figure::FirstMover) => "first-turn win rate",
            Self::Story(Figure::FirstKnockout) => "first-knockout win rate",
            Self::Story(Figure::Comeback) => "comeback rate",
            Self::Story(Figure::Close) => "close-finish rate",
            Self::Story(Figure::Flawless) => "flawless-win rate",
            Self::Story(Figure::MembersLeft) => "winning team's final size",
            Self::Story(Figure::HealthLeft) => "winning team's final health",
        }
    }

    /// Whose it is, where no hero or field is named.
    fn owner(self) -> Option<&'static str> {
        match self {
            Self::WinRateA | Self::ScoreA => Some("team a"),
            Self::WinRateB => Some("team b"),
            Self::HeroScore => Some("each hero"),
            _ => None,
        }
    }
}

impl Metric {
    /// `score of team a`, or `score of titan (when constants.level = 3)`. It can follow "the".
    pub fn title(self, subject: Option<&str>, given: Option<&str>) -> String {
        let end = self.end_word().map(|end| format!("{end} end of the "));
        let owner = subject.or(self.quantity.owner()).map(|owner| format!(" of {owner}"));
        let given = given.map(|given| format!(" (when {given})"));
        [end, Some(self.quantity.noun().into()), owner, given].into_iter().flatten().collect()
    }
}

impl Goal {
    /// `45% to 55%`, or `at most 12 rounds`.
    pub fn range(&self) -> String {
        let quantity = self.quantity();
        let show = |it: f64| if quantity.is_share() { exact(100.0 * it) + "%" } else { exact(it) };
        match [self.min, self.max].map(|bound| bound.map(show)) {
            [Some(min), Some(max)] => format!("{min} to {}", quantity.with_unit(max)),
            [Some(min), None] => format!("at least {}", quantity.with_unit(min)),
            [None, max] => format!("at most {}", quantity.with_unit(max.unwrap_or_default())),
        }
    }

    /// `a score of 45% to 55% for team a`.
    pub fn phrase(&self) -> String {
        let (noun, range) = (self.quantity().noun(), self.range());
        let article = if self.quantity() == Quantity::MeanRounds { "an" } else { "a" };
        let owner = self.quantity().owner().map(|owner| format!(" for {owner}"));
        let end = self.metric.end_word().map(|end| format!(" at the {end} end of its interval"));
        let more: String = [owner, end].into_iter().flatten().collect();
        format!("{article} {noun} of {range}{more}")
    }

    /// A value with its unit. One that misses a bound has the decimals that it takes to see so.
    pub fn figure(&self, value: f64) -> String {
        let (quantity, [min, max]) = (self.quantity(), self.bounds());
        let (scale, usual, sign) = if quantity.is_share() { (100.0, 1, "%") } else { (1.0, 2, "") };
        let [shown, bound] = [value, value.max(min).min(max)].map(|it| scale * it);
        quantity.with_unit(match (usual..6).find(|&it| fixed(shown, it) != fixed(bound, it)) {
            Some(decimals) if decimals > usual => fixed(shown, decimals) + sign,
            _ => quantity.show(value),
        })
    }
}

impl Subject {
    /// `None` for the file's battle, which goes without saying.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Battle => None,
            Self::Field => Some("all squads"),
            Self::Hero(hero) => Some(hero),
        }
    }
}

impl Place {
    /// Empty for the file as it is, and like ` at point 3 (…)` in a sweep.
    pub fn phrase(&self) -> String {
        match &*self.settings {
            "" => String::new(),
            settings => format!(" at variant {} ({settings})", self.index),
        }
    }
}

impl Check {
    pub fn title(&self, given: Option<&str>) -> String {
        self.goal.metric.title(self.subject.name(), given)
    }

    /// `the score of team a at 61.0% (not 45% to 55%)`, where the whole interval had to meet the goal.
    pub fn shortfall(&self, given: Option<&str>) -> String {
        let caveat = if self.is_surely_missed() { "not" } else { "which may miss the goal of" };
        format!("{} ({caveat} {})", self.reading(given), self.goal.range())
    }

    /// `the score of team a at 61.0%`.
    pub fn reading(&self, given: Option<&str>) -> String {
        match self.value {
            Some(it) => format!("the {} at {}", self.title(given), self.goal.figure(it.estimate)),
            None => format!("no {}", self.title(given)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goal(metric: &str, min: Option<f64>, max: Option<f64>) -> Goal {
        Goal { metric: Metric::named(metric).unwrap(), min, max }
    }

    #[test]
    fn goals_are_told_in_words_and_units() {
        let length = goal("mean_rounds", Some(8.0), Some(12.0));
        assert_eq!(length.phrase(), "an average battle length of 8 to 12 rounds");
        assert_eq!(goal("winner_members_left", Some(1.0), None).range(), "at least 1 member");
        let title = Metric::named("score_a_low").unwrap().title(None, Some("level = 3"));
        assert_eq!(title, "low end of the score of team a (when level = 3)");
        assert!(Metric::all().all(|metric| !metric.title(None, None).contains('_')));
    }

    #[test]
    fn a_near_miss_does_not_look_like_its_bound() {
        let shown = [0.3, 0.4496, 0.45, 0.4501, 0.550_03].map(|it| Goal::even(0.05).figure(it));
        assert_eq!(shown, ["30.0%", "44.96%", "45.0%", "45.0%", "55.003%"]);
        assert_eq!(goal("mean_rounds", None, Some(6.0)).figure(6.002), "6.002 rounds");
    }
}
