//! What `balance` may change: `--adjust`, `--lock`, and the file's `[balance]` table.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::design::Design;
use super::path::{Owner, Path};
use super::pattern::Pattern;
use super::series::Series;
use crate::Result;
use crate::diagnostic::{Problem, Problems, Span};
use crate::model::Team;
use crate::scenario::file::adjustable::BalanceTable;
use crate::stats::Sorting;
use crate::value::Value;
use crate::value::name::{self, Section};
use crate::words::quoted;

/// What a number may be given in, until its column shows otherwise.
const GRAINS: &[f64] = &[10.0, 5.0];
/// A column is in tens or in fives if this share of it is. A few exceptions are a patch's work.
const MOSTLY: f64 = 0.75;

/// The written numbers other than 0, by section and key, as a sheet's columns would hold them.
type Columns<'a> = HashMap<(Section, &'a str), Vec<f64>>;

/// Who plays.
#[derive(Clone, Copy)]
pub(crate) struct Players<'a> {
    pub heroes: &'a [String],
    pub teams: &'a [Team],
}

/// A number that may change: to `start` plus any whole number of steps, within `limits`.
#[derive(Clone, Debug)]
pub(crate) struct Adjustable {
    pub path: Path,
    pub old: f64,
    pub limits: [f64; 2],
    pub start: f64,
    pub step: f64,
    /// Whether the designer gave its limits.
    pub has_range: bool,
    /// Tens and fives, or fives, if the file gives such numbers in those.
    pub grains: &'static [f64],
}

impl Adjustable {
    /// Whether a range could let it go below this value, or above it.
    pub fn can_go_beyond(&self, value: f64, is_floor: bool) -> bool {
        let [low, high] = self.path.bounds().unwrap_or(self.limits);
        if is_floor { value > low } else { value < high }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Adjustables {
    /// In the order of their paths.
    pub free: Vec<Adjustable>,
    /// Those that would be free but for a lock.
    pub locked: Vec<Path>,
    /// The numbers in use that might be worth freeing, locked or not. Scores come first.
    pub fixed: Vec<Path>,
    pub warnings: Vec<String>,
}

impl Design {
    /// The patterns to adjust and to lock, when these are given besides the file's.
    pub(crate) fn patterns_with(
        &self,
        adjust: &[String],
        lock: &[String],
    ) -> (Vec<String>, Vec<String>) {
        let BalanceTable { adjust, lock } = self.balance.with(adjust, lock);
        [adjust, lock].map(|list| list.into_iter().map(|(text, _)| text).collect()).into()
    }

    pub(crate) fn adjustables(
        &self,
        players: Players,
        adjust: &[String],
        lock: &[String],
    ) -> Result<Adjustables> {
        let mut found = self.adjustables_of(&self.balance.with(adjust, lock), players)?;
        found.free = found.free.into_iter().filter_map(|it| self.while_chosen(it)).collect();
        if !adjust.is_empty() && !self.balance.adjust.is_empty() {
            found.warnings.push("the file's `adjust` list is not used, as others are given".into());
        }
        Ok(found)
    }

    /// A copy with a patch's changes. Fails if a sheet's `where` would then leave a hero out.
    pub(crate) fn with_changes(&self, changes: &[(Path, Value)]) -> Result<Self> {
        let with = |design: Self, (path, value): &(Path, Value)| design.with(path, value);
        let design = changes.iter().try_fold(self.clone(), with)?;
        design.check_still_chosen(changes.iter().map(|(path, _)| path)).map(|()| design)
    }

    /// Finds the mistakes in the file's own `[balance]`.
    pub(crate) fn check_balance_table(&self) -> Result<()> {
        if self.balance.adjust.is_empty() && self.balance.lock.is_empty() {
            return Ok(());
        }
        let players = Players { heroes: &self.hero_names(), teams: &Team::BOTH };
        self.adjustables_of(&self.balance, players).map(drop)
    }

    fn adjustables_of(&self, balance: &BalanceTable, players: Players) -> Result<Adjustables> {
        let (playing, everything) = (self.paths_of(players)?, self.every_path()?);
        let (mut problems, mut found) = (Problems::default(), Adjustables::default());
        let of_heroes =
            everything.iter().filter(|path| self.is_score(path) && self.is_written(path));
        let given: HashSet<_> = of_heroes.map(Path::key).collect();
        let mut free = BTreeMap::new();
        if balance.adjust.is_empty() {
            let scores =
                playing.iter().filter(|path| self.is_score(path) && self.is_in_use(path, &given));
            free.extend(
                scores.filter_map(|path| self.unbounded(path)).map(|it| (it.path.to_string(), it)),
            );
        }
        for (text, span) in &balance.adjust {
            let chosen = problems.keep(self.choose(text, span, [&playing, &everything], &given));
            if chosen.as_ref().is_some_and(Vec::is_empty) {
                found.warnings.push(format!(
                    "{} reaches no number that those who play have, so it adjusts nothing",
                    quoted(text)
                ));
            }
            // A later pattern refines an earlier one.
            free.extend(chosen.into_iter().flatten().map(|it| (it.path.to_string(), it)));
        }
        for (text, span) in &balance.lock {
            let Some(pattern) = problems.keep(Pattern::parse(&self.file, text, span, &everything))
            else {
                continue;
            };
            let locked = free.extract_if(.., |_, it: &mut Adjustable| pattern.matches(&it.path));
            found.locked.extend(locked.map(|(_, it)| it.path));
        }
        let is_fixed = |path: &&Path| {
            // These make nobody stronger or weaker by degrees.
            let is_setup = ["attributes.", "styles."].iter().any(|it| path.text().starts_with(it))
                || ["max_rounds", "priority"].contains(&path.key());
            !is_setup
                && !free.contains_key(&path.to_string())
                && self.is_in_use(path, &given)
                && self.unbounded(path).is_some()
        };
        found.fixed = playing.iter().filter(is_fixed).cloned().collect();
        found.fixed.sort_on(|path| !self.is_score(path));
        let columns = self.columns(&everything);
        found.free = free.into_values().map(|it| self.in_its_grain(it, &columns)).collect();
        problems.finish().map(|()| found)
    }

    fn columns<'a>(&self, everything: &'a [Path]) -> Columns<'a> {
        let mut columns = Columns::new();
        for path in everything.iter().filter(|path| self.is_written(path)) {
            let number = self.get(path).and_then(|value| value.as_f64()).filter(|&it| it != 0.0);
            if let Owner::Definition(section, _) = path.owner {
                columns.entry((section, path.key())).or_default().extend(number);
            }
        }
        columns
    }

    /// Keeps those of its grains that both it and its column are in. One 55 among 62 and 47 is chance.
    fn in_its_grain(&self, it: Adjustable, columns: &Columns) -> Adjustable {
        let column = match it.path.owner {
            Owner::Definition(section, _) => columns.get(&(section, it.path.key())),
            _ => None,
        };
        let column = column.map_or(std::slice::from_ref(&it.old), Vec::as_slice);
        let is_in = |grain: &f64| {
            let multiples = column.iter().filter(|&number| number % grain == 0.0).count();
            it.old % grain == 0.0
                && multiples as f64 >= MOSTLY * column.len() as f64
                && column.iter().any(|number| number.abs() > *grain)
        };
        let first = it.grains.iter().position(is_in).unwrap_or(it.grains.len());
        Adjustable { grains: &it.grains[first..], ..it }
    }

    /// What one `PATH[=FROM..TO[:STEP]]` sets free.
    fn choose(
        &self,
        text: &str,
        span: &Span,
        [playing, everything]: [&[Path]; 2],
        given: &HashSet<&str>,
    ) -> Result<Vec<Adjustable>, Problem> {
        let (pattern, range) = name::marks_in(text, &['='])
            .next()
            .map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])));
        let pattern = Pattern::parse(&self.file, pattern, span, everything)?;
        let exact =
            pattern.exact().into_iter().filter(|path| matches!(path.owner, Owner::Tweak(..)));
        let paths = playing.iter().filter(|path| pattern.matches(path)).chain(exact);
        let mut chosen: Vec<_> = paths.clone().filter_map(|path| self.unbounded(path)).collect();
        if let Some(path) = paths.clone().next().filter(|_| chosen.is_empty()) {
            let value = self.get(path).map_or("not set".into(), |value| quoted(&value.to_string()));
            let problem =
                Problem::new(format!("{} is {value}, and not a number", quoted(path.text())));
            return Err(problem.at(span).help(
                "only numbers can be adjusted; for one inside a formula, make it a constant",
            ));
        }
        chosen.retain(|it| pattern.names_key(&it.path) || self.is_in_use(&it.path, given));
        let Some(range) = range else { return Ok(chosen) };
        chosen.into_iter().map(|it| self.bounded(it, range, span)).collect()
    }

    /// With the limits of its key. Except for a score, it keeps its sign: a drain stays a drain.
    fn unbounded(&self, path: &Path) -> Option<Adjustable> {
        let (old, [low, high]) = (self.get(path)?.as_f64()?, path.bounds()?);
        let limits = match old {
            _ if self.is_score(path) || path.key().starts_with("at.") => [low, high],
            0.0 => [low, high],
            ..0.0 => [low, high.min(0.0)],
            _ => [low.max(0.0), high],
        };
        let step = path.step().unwrap_or_else(|| round_step(old));
        Some(Adjustable {
            path: path.clone(),
            old,
            limits,
            start: 0.0,
            step,
            has_range: false,
            grains: GRAINS,
        })
    }

    fn bounded(&self, it: Adjustable, range: &str, span: &Span) -> Result<Adjustable, Problem> {
        let Series::Range { from, to, step, scale, stepped } =
            Series::parse(&self.file, &it.path, range, span)?
        else {
            let problem = Problem::new(format!("{} is not a range", quoted(range)));
            return Err(problem.at(&span.narrowed(range)).help("write FROM..TO, or FROM..TO:STEP"));
        };
        let [from, to, step] = [from, to, step.abs()].map(|units| units as f64 / scale);
        let limits = [from.min(to), from.max(to)];
        let it = Adjustable { has_range: true, ..it };
        Ok(match (stepped, it.path.step()) {
            (true, _) => Adjustable { limits, start: from, step, grains: &[], ..it },
            (false, Some(_)) => Adjustable { limits, ..it },
            (false, None) => {
                Adjustable { limits, step: it.step.min(round_step(limits[1] - limits[0])), ..it }
            }
        })
    }

    /// Whether the designer has used a key, so that it may change without being named. That keeps a
    /// power from gaining an effect, and a hero from starting out poisoned. `given` are the scores
    /// that some hero gives.
    fn is_in_use(&self, path: &Path, given: &HashSet<&str>) -> bool {
        if self.is_score(path) {
            return given.contains(path.key());
        }
        self.is_written(path) && self.get(path).and_then(|value| value.as_f64()) != Some(0.0)
    }

    fn is_written(&self, path: &Path) -> bool {
        path.owner.written(&self.file, path.key()).is_some()
    }

    /// A hero's score, or one that a member has of its own.
    fn is_score(&self, path: &Path) -> bool {
        let is_heroes =
            || self.file.keys.of(Section::Heroes).iter().any(|field| field.key == path.key());
        match path.owner {
            _ if path.field.gives => false,
            Owner::Definition(Section::Heroes, _) => true,
            Owner::Member(..) => self.is_written(path) && is_heroes(),
            _ => false,
        }
    }

    /// The paths that bear on the battles of a players.
    fn paths_of(&self, Players { heroes, teams }: Players) -> Result<Vec<Path>> {
        let team_of = |path: &Path| match path.owner {
            Owner::Member(team, _) | Owner::Tweak(team, ..) => Some(team),
            _ => None,
        };
        let fixed = match *teams {
            [team] => self.with_squad(team.other(), &[])?.settings(),
            [] => Vec::new(),
            _ => self.settings(),
        };
        let entering = self.with_teams(heroes, &[])?.settings().into_iter();
        let entering = entering.filter(|(path, _)| team_of(path).is_none());
        let mut seen = HashSet::new();
        let owners = entering.chain(fixed).map(|(path, _)| path.owner);
        let owners = owners.filter(|owner| seen.insert(owner.text(&self.file)));
        Ok(owners.flat_map(|owner| Vec::from_iter(Path::all(&self.file, &owner))).collect())
    }

    fn every_path(&self) -> Result<Vec<Path>> {
        let mut paths =
            self.paths_of(Players { heroes: &self.hero_names(), teams: &Team::BOTH })?;
        for section in [Section::Powers, Section::Equipment, Section::Statuses] {
            for name in self.file.names(section) {
                paths.extend(Path::all(&self.file, &Owner::Definition(section, name.into())));
            }
        }
        Ok(paths)
    }
}

/// For a key that takes any number: the last place of `number` when written with two digits at
/// least, and 1 at most.
fn round_step(number: f64) -> f64 {
    let fits = |&scale: &f64| {
        let scaled = number.abs() * scale;
        scaled >= 10.0 && (scaled - scaled.round()).abs() < 1e-6
    };
    let mut scales = (0..=6).map(|places| 10_f64.powi(places));
    if number == 0.0 { 0.1 } else { 1.0 / scales.find(fits).unwrap_or(1e6) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::samples::{assert_refused, skirmish};

    fn found(adjust: &[&str], lock: &[&str]) -> Result<Adjustables> {
        let [adjust, lock] =
            [adjust, lock].map(|list| Vec::from_iter(list.iter().map(|&it| it.into())));
        skirmish(&[]).adjustables(Players { heroes: &[], teams: &Team::BOTH }, &adjust, &lock)
    }

    fn free(adjust: &[&str], lock: &[&str]) -> Vec<String> {
        let told =
            |it: &Adjustable| format!("{}={}..{}:{}", it.path, it.limits[0], it.limits[1], it.step);
        found(adjust, lock).unwrap().free.iter().map(told).collect()
    }

    #[test]
    fn by_default_the_scores_of_those_who_play_are_free() {
        let expected = ["heroes.vex.strength=0..9999:1", "teams.b.boss.strength=0..9999:1"];
        assert_eq!(
            free(&[], &["heroes.titan", "*.*.speed", "heroes.*.agility", "heroes.vex.endurance"]),
            expected
        );
    }

    #[test]
    fn a_later_pattern_refines_an_earlier_one() {
        let expected = ["heroes.titan.speed=40..60:5", "heroes.vex.speed=1..9:1"];
        assert_eq!(free(&["heroes.*.speed=60..40:5", "heroes.vex.speed=1..9"], &[]), expected);
    }

    #[test]
    fn a_modifier_keeps_its_sign_and_a_wildcard_adds_none() {
        let parts = free(&["powers.drain.effect.*"], &[]);
        assert!(
            !parts.is_empty()
                && parts.len() < 4
                && parts.iter().all(|part| part.ends_with("=-9999..0:1"))
        );
        assert_eq!(
            free(&["powers.drain.effect.speed"], &[]),
            ["powers.drain.effect.speed=-9999..9999:1"]
        );
        assert_eq!([30.0, 2.0, 1.25, 0.5, 2000.0].map(round_step), [1.0, 0.1, 0.01, 0.01, 1.0]);
    }

    #[test]
    fn nothing_that_is_written_goes_unheeded() {
        assert!(
            found(&["heroes.spare.speed"], &[]).unwrap().warnings[0].contains("adjusts nothing")
        );
        assert_refused(found(&["heroes.*.sped"], &[]), "did you mean `speed`?");
        assert_refused(found(&[], &["heroes.titn"]), "did you mean `titan`?");
        assert_refused(found(&["powers.drain.type"], &[]), "not a number");
        assert_refused(found(&["heroes.vex.speed=1,2"], &[]), "not a range");
        assert_refused(found(&["heroes.vex.speed=1..2:0.5"], &[]), "whole number");
    }
}
