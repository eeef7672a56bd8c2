//! The warnings of a design or a sweep: those of its battles, and of the changes made to it.

use super::design::Design;
use super::grid::Grid;
use super::reach;
use crate::scenario::file::File;
use crate::scenario::warnings::{Warning, idle, of_file, own, styles};
use crate::stats::sorted_set;

/// How many points of a large sweep are looked at.
const SAMPLE: u64 = 200;
/// How many heroes of a roster are set against each other, to see what formulas can come to.
const CROWD: usize = 32;

impl Design {
    /// What is legal but probably a mistake.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let files = [self.file.clone()];
        let in_battle = of_file(&self.file, &self.origins).into_iter().map(|warning| warning.text);
        let settings = reach::of_settings(self, &files);
        let notes = if self.has_teams() { self.notes(&self.file) } else { self.reading_warnings() };
        notes.into_iter().chain(settings).chain(in_battle).collect()
    }

    /// The warnings that hold whoever fights: those from reading the files, and of formulas.
    pub(crate) fn reading_warnings(&self) -> Vec<String> {
        let mut warnings = self.notes(&self.file);
        let heroes = if self.file.has_own_rules() { self.hero_names() } else { Vec::new() };
        for crowd in heroes.chunks(CROWD).take(SAMPLE as usize) {
            let Ok(mirror) = self.with_teams(crowd, crowd) else { continue };
            let Ok(scenario) = mirror.scenario() else { continue };
            let doubts = own::doubts(&mirror.file, &scenario).into_iter().map(|it| it.text);
            warnings.extend(Vec::from_iter(doubts.filter(|text| !warnings.contains(text))));
        }
        warnings
    }

    /// `file` is this design's, or one made from it.
    fn notes(&self, file: &File) -> Vec<String> {
        let idle = || [own::idle_keys(file), idle::of_file(file, &self.origins)].concat();
        let idle = file.has_own_rules().then(idle);
        let idle = idle.into_iter().flatten().chain(styles::idle_tactics(file));
        self.notes.iter().cloned().chain(idle).collect()
    }
}

impl Grid {
    /// What is legal but probably a mistake, in the design or the axes.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let (design, points) = (self.design(), sample(self.len()));
        let files: Vec<_> = points.iter().map(|&point| self.file_at(point)).collect();
        let mut warnings = design.notes(&files[0]);
        warnings.extend(reach::of_settings(design, &files));
        warnings.extend(
            self.requests()
                .iter()
                .flat_map(|request| reach::of_axis(request, &files, self.is_zipped())),
        );
        // Each with the first point that has it, and how many do.
        let mut found: Vec<(Warning, u64, usize)> = Vec::new();
        for (&point, file) in points.iter().zip(&files) {
            for warning in of_file(file, &design.origins) {
                match found.iter_mut().find(|(known, ..)| known.key == warning.key) {
                    Some((known, _, count)) => *count += usize::from(known.text == warning.text),
                    None => found.push((warning, point, 1)),
                }
            }
        }
        warnings.extend(found.into_iter().map(|(warning, point, count)| {
            if count >= points.len() {
                warning.text
            } else {
                format!("at {}, {}", self.describe(point), warning.text)
            }
        }));
        warnings
    }
}

/// Every point of a small sweep. Of a large one, the two ends and a scatter that no axis's
/// period falls in step with.
fn sample(len: u64) -> Vec<u64> {
    const PRIME: u64 = 2_654_435_761;
    sorted_set((0..len.min(SAMPLE)).map(|index| index * PRIME % len).chain([len - 1]))
}

#[cfg(test)]
mod tests {
    use crate::setting::samples::{grid, skirmish};

    #[track_caller]
    fn assert_warned(warnings: &[String], expected: &[&str]) {
        let each_matches =
            warnings.iter().zip(expected).all(|(warning, start)| warning.contains(start));
        assert!(warnings.len() == expected.len() && each_matches, "{warnings:#?}");
    }

    #[test]
    fn likely_mistakes_are_warned_of_and_their_neighbours_are_not() {
        for (settings, expected) in [
            (&[][..], &[][..]),
            (&["teams.b.vex.speed=87"], &[]),
            (&["teams.b.vex.speed=88"], &["`titan` (a) can never hit `vex` (b) and `titan-2`"]),
            (&["teams.a.titan.strength=21"], &[]),
            (&["teams.a.titan.strength=20"], &["`titan` (a) can never hurt `vex` (b) at"]),
            (&["teams.a.titan.strength=20", "rules.damage_rounding=carry"], &[]),
            (&["teams.a.vex.strength=0"], &[]),
            (
                &["teams.a.vex.speed=0", "teams.a.vex.agility=99"],
                &["`vex` (a) can never get in range"],
            ),
            (&["teams.a.vex.speed=0", "teams.a.vex.agility=99", "powers.drain.range=51"], &[]),
            (&["powers.focus.affects=enemies"], &["helpful effect but affects enemies"]),
            (&["powers.drain.affects=allies"], &["harmful effect"]),
            (&["powers.slash.affects=self"], &["only wastes a turn"]),
            (&["powers.focus.affects=self", "powers.focus.type=multiple"], &["affects only self"]),
            (&["powers.focus.effect.speed=-1"], &["still affects self"]),
            (&["powers.focus.effect.speed=-1", "powers.focus.affects=self"], &[]),
            (
                &["teams.b.boss.equipment=none", "teams.b.vex.powers=focus"],
                &["team b cannot attack"],
            ),
            (&["heroes.spare.speed=1"], &["`heroes.spare.speed` changes nothing"]),
        ] {
            assert_warned(&skirmish(settings).warnings(), expected);
        }
    }

    #[test]
    fn rounding_is_offered_only_where_there_is_something_to_round() {
        let offers = |setting| skirmish(&[setting]).warnings().concat().contains("damage_rounding");
        assert!(offers("teams.a.titan.strength=20") && !offers("rules.damage_base=-9999"));
    }

    #[test]
    fn axes_have_warnings_of_their_own() {
        for (axis, expected) in [
            ("heroes.titan.strength=70..72", &[][..]),
            (
                "heroes.titan.speed=45,46",
                &["both teams; for one member, vary `teams.a.titan.speed`"],
            ),
            ("powers.drain.range=5,6", &["vary `teams.a.vex.powers.drain.range`"]),
            ("equipment.shield.effect.speed=1,2", &["changes nothing"]),
            ("rules.hit_base=50..60:3", &["pass over 60"]),
            ("rules.hit_base=50,51,50", &["`50` twice"]),
            (
                "teams.a.titan.powers.focus.effect.speed=1..-2",
                &["at variant 2 (teams.a.titan.powers.focus.effect.speed=-1), power `focus` still"],
            ),
        ] {
            assert_warned(&grid(&skirmish(&[]), &[axis], false).unwrap().warnings(), expected);
        }
    }
}
