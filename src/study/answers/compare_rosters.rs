//! What did my edit change for each hero of the roster?

use super::inquiry;
use crate::Result;
use crate::batch::Simulator;
use crate::setting::Design;
use crate::stats::{Confidence, Estimate, Interval, Judgement, MOSTLY_DRAWS, sorted_set};
use crate::study::field::{Entry, Field};
use crate::table::{DifferenceRow, Metric, SettingRow};
use crate::verdicts::Findings;
use crate::verdicts::compare::RosterEdit;

/// The old field and the new, and the battles of each matchup.
pub(crate) struct Rosters {
    fields: [Field; 2],
    battles: u64,
}

impl Rosters {
    pub fn new(
        designs: [&Design; 2],
        size: Option<usize>,
        battles: Option<u64>,
        seed: u64,
    ) -> Result<Self> {
        let entry = &Entry { size, ..Entry::default() };
        let field = |design| {
            Field::new(design, entry, seed).and_then(|field| field.check(design).map(|_| field))
        };
        let fields = [field(designs[0])?, field(designs[1])?];
        let battles = battles.unwrap_or(fields[1].usual_battles());
        let size = fields[0].size().max(fields[1].size());
        let rosters = Self { fields, battles };
        inquiry::check_work(battles, rosters.matchups(), 2 * size).map(|()| rosters)
    }

    fn matchups(&self) -> u64 {
        self.fields.iter().map(|field| field.matchups().len() as u64).sum()
    }

    /// Each version with all who play on one team, which makes their settings bear on it.
    pub fn casts(&self, [old, new]: [&Design; 2]) -> Result<[Design; 2]> {
        Ok([old.with_teams(self.heroes(0), &[])?, new.with_teams(self.heroes(1), &[])?])
    }

    fn heroes(&self, version: usize) -> &[String] {
        self.fields[version].heroes()
    }

    pub fn compare(
        &self,
        [old, new]: [&Design; 2],
        settings: &[SettingRow],
        tolerance: f64,
        simulator: &Simulator,
    ) -> Result<(Vec<DifferenceRow>, Findings)> {
        simulator.expect(self.matchups() * self.battles);
        let (fields, battles) = (&self.fields, 0..self.battles);
        // Only the same squads meet in the same matchups, which can then be compared battle by battle.
        let sides = |field: &Field, design| field.cast(design).map(|it| it.changes_sides);
        let are_alike = self.heroes(0) == self.heroes(1)
            && fields[0].squads() == fields[1].squads()
            && sides(&fields[0], old)? == sides(&fields[1], new)?;
        let (played, paired) = if are_alike {
            let before = fields[0].play_paired(old, battles, simulator)?;
            let after = fields[0].replay(&before, new, simulator)?;
            let changes = fields[0].changes(&before, &after);
            ([before, after], Some(changes))
        } else {
            (
                [
                    fields[0].play(old, battles.clone(), simulator)?,
                    fields[1].play(new, battles, simulator)?,
                ],
                None,
            )
        };
        let scores = [0, 1].map(|version| fields[version].scores(&played[version]));
        let names = sorted_set(self.heroes(0).iter().chain(self.heroes(1)));
        let (count, all_at_once) = (names.len(), Confidence::among(names.len()));

        let (mut rows, mut heroes) = (Vec::new(), Vec::new());
        for name in names {
            let places = [0, 1].map(|version| self.heroes(version).binary_search(name).ok());
            let ends = [0, 1].map(|version| places[version].map(|place| scores[version][place]));
            let change = |confidence| match (&paired, places[0], ends) {
                (Some(changes), Some(place), _) => Some(changes[place].at(confidence)),
                (_, _, [Some(old), Some(new)]) => Some(unpaired([old, new], confidence)),
                _ => None,
            };
            let row =
                row(Metric::HeroScore(name.clone()), ends, change(Confidence::USUAL), tolerance);
            heroes.extend(
                change(all_at_once)
                    .map(|change| (name, Judgement::of(change, tolerance), row.clone())),
            );
            rows.push(row);
        }
        let overall = [0, 1].map(|version| fields[version].overall(&played[version]));
        let is_alike = paired.is_some() && played[0].totals == played[1].totals;
        let [draws, rounds] = [overall.map(|it| it.draw_rate), overall.map(|it| it.mean_rounds)];
        for (metric, ends, tolerance) in [
            (Metric::DrawRate, draws, tolerance),
            (Metric::Rounds, rounds, tolerance * rounds[0].value),
        ] {
            let change =
                if is_alike { Interval::default() } else { unpaired(ends, Confidence::USUAL) };
            rows.push(row(metric, ends.map(Some), Some(change), tolerance));
        }
        let drawn = self
            .heroes(1)
            .iter()
            .zip(fields[1].draw_rates(&played[1]))
            .filter(|(_, rate)| *rate >= MOSTLY_DRAWS);
        let drawn = drawn.map(|(hero, _)| hero).collect();
        let edit = RosterEdit {
            unmatched: count - heroes.len(),
            heroes,
            tolerance,
            metrics: &rows,
            drawn,
        };
        let title = if old.name() == new.name() {
            new.name().into()
        } else {
            format!("{} → {}", old.name(), new.name())
        };
        let (verdict, notes, warnings) = (
            edit.verdict(),
            [edit.notes(settings), fields[1].entry_notes()].concat(),
            new.reading_warnings(),
        );
        Ok((
            rows,
            Findings {
                title,
                verdict,
                notes,
                warnings,
                answered: true,
                battles: self.battles,
                ..Findings::default()
            },
        ))
    }
}

/// Luck that the two share only narrows their difference, so this errs on the wide side.
fn unpaired([old, new]: [Estimate; 2], confidence: Confidence) -> Interval {
    new.at(confidence).less(old.at(confidence))
}

fn row(
    metric: Metric,
    ends: [Option<Estimate>; 2],
    difference: Option<Interval>,
    tolerance: f64,
) -> DifferenceRow {
    let [old, new] = ends.map(|end| end.map(|estimate| estimate.value));
    let judgement = difference.map(|difference| Judgement::of(difference, tolerance));
    DifferenceRow { metric, old, new, difference, tolerance, judgement }
}
