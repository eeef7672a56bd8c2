//! An axis: its range, where a value falls on it, and its ticks.

use super::Span;
use crate::report::canvas::{Align, Font, Label, Picture, palette};
use crate::words::{exact, fixed, signed};

/// What the values on an axis are.
#[derive(Clone, Debug, PartialEq)]
pub enum TickStyle {
    Whole,
    Real,
    /// Fractions of 1, shown as percentages.
    Percent,
    /// Differences, shown with their sign.
    Change,
    /// Value i stands for name i.
    Names(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub title: String,
    pub unit: TickStyle,
    pub low: f64,
    pub high: f64,
    /// A value and a distance, when ticks must stand a multiple of that distance from it.
    pub lattice: Option<(f64, f64)>,
}

impl Axis {
    /// From the least of `values` to the greatest, and never of zero length.
    pub fn over(title: &str, unit: TickStyle, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let ends = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (mut low, mut high) = ends.unwrap_or((0.0, 1.0));
        if high - low <= 1e-9 * high.abs().max(1.0) {
            let margin = (high.abs() * 1e-3).max(1.0);
            let starts_at_zero = low == 0.0 && unit != TickStyle::Change;
            (low, high) = (if starts_at_zero { 0.0 } else { low - margin }, high + margin);
        }
        Self { title: title.to_owned(), unit, low, high, lattice: None }
    }

    /// From zero to a round number at or past all of `values`.
    pub fn from_zero(title: &str, unit: TickStyle, values: impl IntoIterator<Item = f64>) -> Self {
        Self::over(title, unit, values.into_iter().chain([0.0])).rounded()
    }

    /// From 0% to 100%.
    pub fn rate(title: &str) -> Self {
        Self::over(title, TickStyle::Percent, [0.0, 1.0])
    }

    pub fn names(title: &str, names: Vec<String>) -> Self {
        let ends = [-0.5, names.len() as f64 - 0.5];
        Self::over(title, TickStyle::Names(names), ends)
    }

    /// Widened to end on ticks.
    pub fn rounded(self) -> Self {
        let step = self.steps(6.0).next().unwrap_or(1.0);
        let low = (self.low / step + 1e-9).floor() * step;
        Self { low, high: (self.high / step - 1e-9).ceil() * step, ..self }
    }

    /// Widened by a share of its length at each end.
    pub fn padded(self, share: f64) -> Self {
        let margin = (self.high - self.low) * share;
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Where a value falls when the axis is laid from `start` to `end`.
    pub fn place(&self, value: f64, (start, end): Span) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        start + (end - start) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    /// Round distances between ticks, rising from the least that gives at most `most` gaps.
    fn steps(&self, most: f64) -> impl Iterator<Item = f64> {
        let is_whole = matches!(self.unit, TickStyle::Whole | TickStyle::Names(_));
        let (finest, spacing) = match self.lattice {
            Some((_, spacing)) => (spacing, spacing),
            None => (if is_whole { 1.0 } else { 1e-12 }, 1.0),
        };
        let least = ((self.high - self.low) / most.max(1.0)).max(finest);
        // Quarters rather than fifths, so that 50% has a tick.
        let leads = if self.unit == TickStyle::Percent { [1.0, 2.5, 5.0] } else { [1.0, 2.0, 5.0] };
        (-12..=18)
            .flat_map(move |power| leads.map(|lead| spacing * lead * 10_f64.powi(power)))
            .filter(move |step| *step >= least * (1.0 - 1e-9))
    }

    fn ticks_every(&self, step: f64) -> Vec<(f64, String)> {
        let origin = self.lattice.map_or(0.0, |(origin, _)| origin);
        let first = ((self.low - origin) / step - 1e-9).ceil() as i64;
        let last = ((self.high - origin) / step + 1e-9).floor() as i64;
        let values = (first..=last).map(|tick| origin + tick as f64 * step);
        values.map(|value| (value, self.text(value, step))).collect()
    }

    fn text(&self, value: f64, step: f64) -> String {
        let is_round = |places: &usize| {
            let scaled = step * 10_f64.powi(*places as i32);
            scaled >= 0.5 && (scaled - scaled.round()).abs() < 1e-6
        };
        let decimals = (0..12).find(is_round).unwrap_or(12);
        match &self.unit {
            TickStyle::Names(names) => names.get(value as usize).cloned().unwrap_or_default(),
            TickStyle::Percent => exact(value * 100.0) + "%",
            _ if self.lattice.is_some() => exact(value),
            _ if value == 0.0 => "0".into(),
            TickStyle::Change => signed(value, decimals),
            _ if step >= 1e5 && self.high >= 1e6 => exact(value / 1e6) + "M",
            _ => fixed(value, decimals),
        }
    }

    /// Ticks for an upright axis of this length.
    pub fn upright_ticks(&self, length: f64) -> Vec<(f64, String)> {
        let most = match self.unit {
            TickStyle::Names(_) => length / 12.5,
            _ if self.lattice.is_some() => length / 20.0,
            _ => (length / 24.0).min(7.0),
        };
        self.steps(most).next().map_or_else(Vec::new, |step| self.ticks_every(step))
    }

    /// Ticks for a level axis of this length, as many as leave space between their labels.
    pub fn level_ticks(&self, length: f64) -> Vec<(f64, String)> {
        let is_listed = matches!(self.unit, TickStyle::Names(_)) || self.lattice.is_some();
        let most = if is_listed { 60.0 } else { (length / 34.0).min(11.0) };
        let with_space = |step: f64| {
            let ticks = self.ticks_every(step);
            let widest = Font::SMALL.widest(ticks.iter().map(|(_, text)| text));
            (ticks.len() < 2 || widest + 12.0 <= step / (self.high - self.low) * length)
                .then_some(ticks)
        };
        self.steps(most).find_map(with_space).unwrap_or_default()
    }

    /// Writes the tick labels of a level axis at `y`, none of them outside `limits`.
    pub fn label_level_ticks(&self, picture: &mut Picture, span: Span, limits: Span, y: f64) {
        for (value, text) in self.level_ticks(span.1 - span.0) {
            let text = Font::SMALL.fit(&text, limits.1 - limits.0);
            let label = Label::new(text, (self.place(value, span), y), Font::SMALL, palette::MUTED);
            let label = label.aligned(Align::Center).kept_within(limits);
            if picture.has_room_for(label.bounds()) {
                picture.label(label);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(unit: TickStyle, values: &[f64]) -> String {
        let ticks = Axis::over("", unit, values.iter().copied()).upright_ticks(300.0);
        ticks.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_whole_numbers_stay_whole() {
        assert_eq!(ticks(TickStyle::Whole, &[0.0, 2.0]), "0 1 2");
        assert_eq!(ticks(TickStyle::Whole, &[-40.0, 0.0]), "−40 −30 −20 −10 0");
        assert_eq!(ticks(TickStyle::Whole, &[0.0, 6e8]), "0 100M 200M 300M 400M 500M 600M");
        assert_eq!(ticks(TickStyle::Real, &[0.1, 0.3]), "0.10 0.15 0.20 0.25 0.30");
        assert_eq!(ticks(TickStyle::Percent, &[0.0, 1.0]), "0% 25% 50% 75% 100%");
        assert_eq!(ticks(TickStyle::Change, &[-1.0, 1.0]), "−1.0 −0.5 0 +0.5 +1.0");
    }

    #[test]
    fn an_axis_over_one_value_or_none_still_has_length() {
        assert_eq!(ticks(TickStyle::Whole, &[7.0, 7.0]), "6 7 8");
        assert_eq!(ticks(TickStyle::Whole, &[0.0]), "0 1");
        assert_eq!(ticks(TickStyle::Whole, &[f64::NAN]), "0 1");
        assert_eq!(ticks(TickStyle::Real, &[-1e300, 1e300]), "");
    }

    #[test]
    fn ticks_keep_to_a_lattice() {
        let axis =
            Axis { lattice: Some((41.0, 3.0)), ..Axis::over("", TickStyle::Whole, [39.5, 51.5]) };
        let values =
            |length| axis.upright_ticks(length).into_iter().map(|tick| tick.0).collect::<Vec<_>>();
        assert_eq!([values(300.0), values(50.0)], [vec![41.0, 44.0, 47.0, 50.0], vec![41.0, 47.0]]);
    }

    #[test]
    fn long_labels_get_fewer_ticks() {
        let count =
            |low| Axis::over("", TickStyle::Whole, [low, low + 10.0]).level_ticks(400.0).len();
        assert_eq!([count(0.0), count(500_000_000.0)], [11, 6]);
    }
}
