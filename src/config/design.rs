//! A scenario file as read, and the changes that can be made to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::axis::{Request, split_argument};
use super::file::{Expectation, File, Member, Teams};
use super::grid::changes_who_has_what;
use super::name::{self, Section};
use super::path::{self, Owner, Path};
use super::problem::{Problem, Problems, Span};
use super::record::Record;
use super::value::Value;
use super::{read, resolve, warnings};
use crate::Result;
use crate::model::{Flaw, Scenario, Team, limits};
use crate::words::{all_of, quoted};

/// A scenario file as read, with its includes and sheets merged in.
///
/// ```
/// let design = fairfight::Design::parse(
///     r#"
///     heroes.titan = { strength = 70, endurance = 70, agility = 45, speed = 45 }
///     teams = { a = ["titan"], b = ["titan", "titan"] }
///     "#,
/// )?;
/// let scenario = design.with_settings(["teams.a.titan.strength=120"])?.scenario()?;
/// assert_eq!(scenario.supers()[2].id, "titan-2");
/// # Ok::<(), fairfight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Design {
    pub(super) file: File,
    pub(super) sweep: Arc<[Request]>,
    pub(super) named: Named,
    /// Where each team's members are written.
    pub(super) places: Arc<[Vec<Span>; 2]>,
    /// Warnings from reading.
    pub(super) notes: Arc<[String]>,
}

/// The paths that have been given a value, and where.
#[derive(Clone, Debug, Default)]
pub(super) struct Named(pub Vec<(Path, Span)>);

impl Named {
    pub fn claim(&mut self, file: &File, path: &Path, span: &Span) -> Result<(), Problem> {
        if let Some((_, first)) = self.0.iter().find(|(other, _)| other == path) {
            let problem = Problem::new(format!("{} is named twice", quoted(&path.text(file))));
            return Err(problem
                .at(span)
                .marking(first, "also named here")
                .help("keep one of the two"));
        }
        self.0.push((path.clone(), span.clone()));
        Ok(())
    }
}

impl Design {
    /// Reads a scenario file, and the files and sheets that it names.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) with all the independent mistakes, or if a file
    /// cannot be read.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        read::load(path.as_ref())
    }

    /// Reads the text of a scenario file. Files that it names are relative to the working folder.
    ///
    /// # Errors
    /// As [`Self::load`].
    pub fn parse(text: &str) -> Result<Self> {
        read::parse(text)
    }

    /// A copy with settings changed, each written `PATH=VALUE` as for `--set`.
    ///
    /// # Errors
    /// If a path is unknown or has been set before, or a value doesn't fit it.
    pub fn with_settings(
        &self,
        settings: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let (mut design, mut problems) = (self.clone(), Problems::default());
        for setting in settings {
            problems.keep(design.apply(&Span::argument("--set", setting.as_ref())));
        }
        problems.finish().map(|()| design)
    }

    fn apply(&mut self, setting: &Span) -> Result<(), Problem> {
        let (path, text) =
            split_argument(&self.file, setting, "PATH=VALUE, as in `rules.max_rounds=50`")?;
        let value = path.parse_value(&self.file, text, setting).map_err(|problem| {
            let several = text.contains("..") || text.contains(',');
            if several {
                problem.help("--set takes one value; `sweep --vary` takes several")
            } else {
                problem
            }
        })?;
        self.named.claim(&self.file, &path, setting)?;
        path.set(&mut self.file, &value);
        Ok(())
    }

    /// The battle that this design describes.
    ///
    /// # Errors
    /// If there are no teams, or if values that are each valid don't fit together, such as
    /// equipment that leaves its wearer no endurance.
    pub fn scenario(&self) -> Result<Scenario> {
        if let Some(tweak) = warnings::idle_tweaks(&self.file).first() {
            return Err(self.explain_idle(&self.file, tweak).into());
        }
        resolve::scenario(&self.file).map_err(|flaw| self.explain(&self.file, &flaw).into())
    }

    /// The file's `name`, or else its stem.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// The canonical form: self-contained, with settings applied and defaults written out.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        let mut json = serde_json::to_value(&self.file).expect("a file has only text keys");
        drop_absent_keys(&mut json);
        json
    }

    /// The canonical form as a scenario file.
    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(&self.file).expect("a file has only what TOML can hold")
    }

    pub(crate) fn expectations(&self) -> &[Expectation] {
        &self.file.expect
    }

    /// What is legal but probably a mistake.
    pub(crate) fn warnings(&self) -> Vec<String> {
        warnings::of_design(self)
    }

    /// The warnings that hold whoever fights: those from reading the files.
    pub(crate) fn reading_warnings(&self) -> Vec<String> {
        self.notes.to_vec()
    }

    /// Whether the file has a `[teams]` table.
    pub(crate) fn has_teams(&self) -> bool {
        self.file.teams.is_some()
    }

    /// Whether the file has a `[[sweep]]`.
    pub(crate) fn has_sweep(&self) -> bool {
        !self.sweep.is_empty()
    }

    /// The paths of the definitions that neither the teams nor the file's sweep lead to. Without
    /// teams, every hero counts as used.
    pub(crate) fn unused(&self) -> Vec<String> {
        super::unused::definitions(self)
    }

    /// In alphabetical order.
    pub(crate) fn hero_names(&self) -> Vec<String> {
        self.file.heroes.names().map(str::to_owned).collect()
    }

    /// In alphabetical order.
    pub(crate) fn equipment_names(&self) -> Vec<String> {
        self.file.equipment.names().map(str::to_owned).collect()
    }

    /// Every path that bears on the battle, with its value. What a member takes from its hero is
    /// listed once, under the hero.
    pub(crate) fn settings(&self) -> Vec<(String, Value)> {
        let file = &self.file;
        let mut settings = Vec::new();
        let mut list = |owner: Owner, wanted: &dyn Fn(&str) -> bool| {
            let (table, start) = (owner.effective(file), owner.text(file));
            let keys = table.fields().iter().map(|field| field.key).filter(|key| wanted(key));
            settings
                .extend(keys.filter_map(|key| Some((format!("{start}.{key}"), table.get(key)?))));
        };
        list(Owner::Rules, &|_| true);
        for section in Section::ALL {
            let used: BTreeSet<_> =
                file.members().flat_map(|(.., member)| file.used_by(member, section)).collect();
            used.into_iter()
                .for_each(|name| list(Owner::Definition(section, name.to_owned()), &|_| true));
        }
        for (team, position, member) in file.members() {
            list(Owner::Member(team, position), &|key| {
                key.starts_with("at.") || member.get(key).is_some()
            });
            for (power, tweak) in &member.tweaks {
                list(Owner::Tweak(team, position, power.clone()), &|key| tweak.get(key).is_some());
            }
        }
        settings
    }

    /// The value that a battle would use, be it given, inherited or a default.
    pub(crate) fn value_at(&self, path: &str) -> Result<Value> {
        Ok(Path::parse(&self.file, path, &Span::argument("path", path))?.get(&self.file))
    }

    /// A copy with one more change, even to a path that has been set.
    pub(crate) fn overriding(&self, path: &str, value: &Value) -> Result<Self> {
        let (text, mut design) = (value.to_string(), self.clone());
        let span = Span::argument("setting", &format!("{path}={text}"));
        let path = Path::parse(&self.file, path, &span)?;
        path.set(&mut design.file, &path.parse_value(&self.file, &text, &span)?);
        if changes_who_has_what(&path) {
            // A power that is taken away takes its tweak with it.
            for (team, position, power) in warnings::idle_tweaks(&design.file) {
                design.file.team_mut(team)[position].tweaks.remove(&power);
            }
        }
        Ok(design)
    }

    /// A copy whose teams are these heroes, in default places.
    pub(crate) fn with_teams(&self, a: &[String], b: &[String]) -> Result<Self> {
        let team = |heroes: &[String]| {
            let member = |hero: &String| {
                let hero = name::normal(hero);
                path::require(&self.file, Section::Heroes, &hero)
                    .map(|()| Member { hero, ..Member::default() })
            };
            let mut members = heroes.iter().map(member).collect::<Result<Vec<_>, _>>()?;
            read::give_ids(&mut members);
            Ok::<_, Problem>(members)
        };
        let teams = Teams { a: team(a)?, b: team(b)?, ..Teams::default() };
        let file = File { teams: Some(teams), sweep: Vec::new(), ..self.file.clone() };
        let mut named = self.named.clone();
        named.0.retain(|(path, _)| matches!(path.owner, Owner::Rules | Owner::Definition(..)));
        Ok(Self {
            file,
            named,
            sweep: Arc::default(),
            places: Arc::default(),
            notes: self.notes.clone(),
        })
    }

    /// Why `file`, which is this design's or one made from it, gives no scenario.
    pub(super) fn explain(&self, file: &File, flaw: &Flaw) -> Problem {
        match *flaw {
            Flaw::TeamSize { .. } if file.teams.is_none() => Problem::new("the scenario has no teams")
                .help("add a [teams] table, with a = [\"HERO\"] and b = [\"HERO\"]; only `tournament` needs none"),
            Flaw::TeamSize { team, size } => read::team_size_problem(team, size),
            Flaw::NoEndurance { team, position } => self
                .blame(file, team, position, "starts with no endurance")
                .help("its own endurance plus its equipment's must be at least 1"),
            Flaw::TooManyPowers { team, position, count } => self
                .blame(file, team, position, &format!("has {count} powers"))
                .help(format!("a member can have {}, its equipment's included", limits::POWERS_A_SUPER)),
            Flaw::TooManyDifferentPowers { count } => Problem::new(format!("the battle has {count} different powers"))
                .help(format!("it can have {}; a power changed for one member counts as another", limits::POWERS_A_BATTLE)),
            Flaw::PermanentWithoutStacking { ref power } => read::stacking_problem(power),
        }
    }

    pub(super) fn explain_idle(
        &self,
        file: &File,
        (team, position, power): &(Team, usize, String),
    ) -> Problem {
        let powers = file.used_by(&file.team(*team)[*position], Section::Powers);
        let help = match all_of(powers) {
            none if none.is_empty() => "it has no powers".to_owned(),
            powers => format!("it has {powers}"),
        };
        self.blame(file, *team, *position, &format!("has no power {} to change", quoted(power)))
            .help(help)
    }

    fn blame(&self, file: &File, team: Team, position: usize, fault: &str) -> Problem {
        let id = quoted(&file.team(team)[position].id);
        let problem = Problem::new(format!("{id} of team {} {fault}", team.key()));
        self.places[team as usize].get(position).into_iter().fold(problem, Problem::at)
    }
}

fn drop_absent_keys(json: &mut serde_json::Value) {
    if let Some(table) = json.as_object_mut() {
        table.retain(|_, value| !value.is_null());
        table.values_mut().for_each(drop_absent_keys);
    }
    json.as_array_mut().into_iter().flatten().for_each(drop_absent_keys);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::samples::{assert_refused, skirmish};

    #[test]
    fn the_canonical_file_gives_the_same_design() {
        let design = skirmish(&[
            "teams.a.vex.powers.drain.range=0.1",
            "teams.a.vex.at.y=3",
            "powers.focus.effect.speed=-1",
            "teams.a.titan.hero=spare",
            "equipment.shield.effect.endurance=0",
            "teams.b.boss.powers=none",
        ]);
        let reread = Design::parse(&design.to_toml()).unwrap();
        assert_eq!(reread.scenario().unwrap(), design.scenario().unwrap());
        assert_eq!(reread.to_json(), design.to_json());
        assert!(!design.to_json().to_string().contains("null"));
        assert_ne!(design.to_json(), skirmish(&[]).to_json());
    }

    #[test]
    fn values_are_found_where_a_battle_would_find_them() {
        let design = skirmish(&["teams.a.vex.powers.drain.range=7.5"]);
        let settings = design.settings();
        for (path, value, is_listed) in [
            ("rules.max_rounds", "1000", true),
            ("powers.focus.affects", "self", true),
            ("teams.b.boss.strength", "90", true),
            ("teams.b.vex.at.x", "50", true),
            ("teams.a.vex.powers.drain.range", "7.5", true),
            ("teams.a.vex.powers.drain.duration", "2", false),
            ("teams.b.boss.equipment", "sword", false),
            ("heroes.spare.powers", "none", false),
        ] {
            let found = design.value_at(path).unwrap();
            assert_eq!(found.to_string(), value, "{path}");
            assert_eq!(settings.contains(&(path.to_owned(), found)), is_listed, "{path}");
        }
    }

    #[test]
    fn an_override_wins_over_a_setting_and_takes_tweaks_away() {
        let design = skirmish(&["rules.hit_base=1", "teams.a.vex.powers.drain.range=7"]);
        let changed = design.overriding("rules.hit_base", &Value::Real(2.0)).unwrap();
        assert_eq!(changed.scenario().unwrap().rules().hit_base, 2);
        let bare = design.overriding("teams.a.vex.powers", &Value::Text("none".into())).unwrap();
        assert!(bare.scenario().unwrap().supers()[2].powers.is_empty());
        assert_refused(design.overriding("rules.hit_base", &Value::Real(2.5)), "whole number");
    }

    #[test]
    fn teams_can_be_made_from_names() {
        let vex = ["vex".to_owned(), "vex".to_owned()];
        let scenario = skirmish(&[]).with_teams(&vex, &vex[..1]).unwrap().scenario().unwrap();
        let members: Vec<_> = scenario
            .supers()
            .iter()
            .map(|member| (member.id.as_str(), member.location.0))
            .collect();
        assert_eq!(
            members,
            [("vex", [0.0; 3]), ("vex-2", [0.0, 5.0, 0.0]), ("vex", [50.0, 0.0, 0.0])]
        );
        assert_refused(skirmish(&[]).with_teams(&vex, &["vx".into()]), "did you mean `vex`?");
    }
}
