//! A scenario file as read, and the changes that can be made to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::axis::{AxisRequest, split_argument};
use super::path::{Owner, Path};
use crate::Result;
use crate::diagnostic::{Problem, Problems, Span};
use crate::error::option;
use crate::model::{Game, Scenario, Team};
use crate::scenario::file::adjustable::BalanceTable;
use crate::scenario::file::origin::Origins;
use crate::scenario::file::{File, Member, Numbering, Teams, give_ids};
use crate::scenario::resolve::scenario_errors::idle_tweak;
use crate::scenario::resolve::{self, review};
use crate::stats::Sorting;
use crate::value::name::{self, Section};
use crate::value::{Value, formulas};
use crate::words::quoted;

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
    pub(crate) file: File,
    pub(crate) sweep: Arc<[AxisRequest]>,
    pub(crate) named: Named,
    pub(crate) origins: Arc<Origins>,
    /// The `[balance]` table.
    pub(crate) balance: Arc<BalanceTable>,
    /// Warnings from reading.
    pub(crate) notes: Arc<[String]>,
}

/// The paths that have been given a value, and where.
#[derive(Clone, Debug, Default)]
pub(crate) struct Named(pub Vec<(Path, Span)>);

impl Named {
    pub fn claim(&mut self, path: &Path, span: &Span) -> Result<(), Problem> {
        if let Some((_, first)) = self.0.iter().find(|(other, _)| other == path) {
            let problem = Problem::new(format!("{} is named twice", quoted(path.text())));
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
    /// A copy with settings changed, each written `PATH=VALUE` as for `--set`.
    ///
    /// # Errors
    /// If a path is unknown or has been set before, or a value doesn't fit it.
    pub fn with_settings(
        &self,
        settings: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let (mut design, mut problems) = (self.clone(), Problems::default());
        let mut settings = Vec::from_iter(settings.into_iter().map(|it| it.as_ref().to_owned()));
        // An attribute's limits decide what the other settings may be, its own default included.
        settings
            .sort_on(|it| (!it.trim_start().starts_with("attributes."), it.contains(".default")));
        for setting in &settings {
            problems.keep(design.apply(&Span::argument(&option("set"), setting)));
        }
        if design.named.0.iter().any(|(path, _)| path.changes_a_declaration()) {
            problems.keep(review::declarations(&design.file));
        }
        if problems.is_empty() && !settings.is_empty() && design.file.has_own_rules() {
            review::formulas(&design.file, &mut problems);
        }
        problems.finish().map(|()| design)
    }

    /// The path that a `PATH=VALUE` names, if it names one.
    pub(crate) fn path_set_by(&self, setting: &str) -> Option<Path> {
        let setting = Span::argument(&option("set"), setting);
        split_argument(&self.file, &setting, "PATH=VALUE").ok().map(|(path, _)| path)
    }

    fn apply(&mut self, setting: &Span) -> Result<(), Problem> {
        let (path, text) =
            split_argument(&self.file, setting, "PATH=VALUE, as in `rules.max_rounds=50`")?;
        let value = path.parse_value(&self.file, text, setting).map_err(|problem| {
            let several = text.contains("..") || formulas::split(text).len() > 1;
            if several {
                problem.help(format!(
                    "{set} takes one value; `sweep {vary}` takes several",
                    set = option("set"),
                    vary = option("vary")
                ))
            } else {
                problem
            }
        })?;
        self.named.claim(&path, setting)?;
        path.set(&mut self.file, &value);
        Ok(())
    }

    /// The battle that this design describes.
    ///
    /// # Errors
    /// If there are no teams, or if values that are each valid don't fit together, such as
    /// equipment that leaves its wearer no endurance.
    pub fn scenario(&self) -> Result<Scenario> {
        if let Some(tweak) = self.file.idle_tweaks().first() {
            return Err(idle_tweak(&self.file, tweak).into());
        }
        Ok(resolve::scenario(&self.file, &self.origins)?)
    }

    /// The file's `name`, or else its stem.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// The game's attributes with their kinds, and which of them is health.
    pub(crate) fn game(&self) -> &Game {
        &self.file.glossary.game
    }

    /// The canonical form: self-contained, with settings applied and defaults written out.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.file.to_json()
    }

    /// The canonical form as a scenario file.
    pub(crate) fn to_toml(&self) -> String {
        toml::to_string(&self.to_json()).expect("a file has only what TOML can hold")
    }

    /// Whether the file has a `[teams]` table.
    pub(crate) fn has_teams(&self) -> bool {
        self.file.teams.is_some()
    }

    /// The remedy where teams or fights are missing: the `usual` one, unless an include has them.
    pub(crate) fn how_to_get_teams<'a>(&'a self, usual: &'a str) -> &'a str {
        self.file.teams_left_out.as_deref().unwrap_or(usual)
    }

    /// Whether it has `[[fights]]` in place of team b.
    pub(crate) fn is_dungeon(&self) -> bool {
        self.file.is_dungeon()
    }

    /// Whether the file has a `[[sweep]]`.
    pub(crate) fn has_sweep(&self) -> bool {
        !self.sweep.is_empty()
    }

    /// Those of the file's `[[sweep]]`.
    pub(crate) fn swept_paths(&self) -> impl Iterator<Item = &Path> {
        self.sweep.iter().map(|request| &request.path)
    }

    /// In alphabetical order.
    pub(crate) fn hero_names(&self) -> Vec<String> {
        self.file.names(Section::Heroes).into_iter().map(str::to_owned).collect()
    }

    /// In alphabetical order.
    pub(crate) fn equipment_names(&self) -> Vec<String> {
        self.file.names(Section::Equipment).into_iter().map(str::to_owned).collect()
    }

    /// Every path that bears on the battle, with its value. What a member takes from its hero is
    /// listed once, under the hero.
    pub(crate) fn settings(&self) -> Vec<(Path, Value)> {
        let file = &self.file;
        let mut owners = Vec::from_iter(Owner::declarations(file).chain([Owner::Rules]));
        let mut used = BTreeSet::new();
        for (.., member) in file.members() {
            for section in Section::ALL {
                used.extend(file.used_by(member, section).into_iter().map(|name| (section, name)));
            }
            used.extend(file.brought_by(member));
        }
        owners.extend(used.into_iter().map(|(of, name)| Owner::Definition(of, name.into())));
        for (team, position, member) in file.members() {
            owners.push(Owner::Member(team, position));
            let tweaks = member.tweaks.keys();
            owners.extend(tweaks.map(|power| Owner::Tweak(team, position, power.clone())));
        }
        owners.extend(self.owners_of_play());
        let paths = owners.iter().flat_map(|owner| Path::all(file, owner));
        let own = paths.filter(|path| {
            let inherits = matches!(path.owner, Owner::Member(..) | Owner::Tweak(..));
            let always = path.key().starts_with("at.") || (path.field.basic && !inherits);
            (always && file.has_use_for(&path.field))
                || path.owner.written(file, path.key()).is_some()
        });
        own.filter_map(|path| path.get(file).map(|value| (path, value))).collect()
    }

    /// The setting that a user names with `text`.
    pub(crate) fn path(&self, text: &str) -> Result<Path> {
        Ok(Path::parse(&self.file, text, &Span::argument("path", text))?)
    }

    pub(crate) fn has_own_rules(&self) -> bool {
        self.file.has_own_rules()
    }

    /// The setting `key` of a hero.
    pub(crate) fn of_hero(&self, hero: &str, key: &str) -> Option<Path> {
        Path::new(&self.file, &Owner::Definition(Section::Heroes, hero.to_owned()), key)
    }

    /// The setting `key` of the rules, unless the game has no use for it.
    pub(crate) fn rule(&self, key: &str) -> Option<Path> {
        let file = &self.file;
        let is_idle =
            !file.has_space() && ["movement", "formation", "start_distance", "pace"].contains(&key);
        Path::new(file, &Owner::Rules, key).filter(|path| file.has_use_for(&path.field) && !is_idle)
    }

    /// The setting `key` of the super at `position` of a team. It changes all the copies of a
    /// member with a `count`, unless they have been [`listed`](Self::listed).
    pub(crate) fn of_member(&self, team: Team, position: usize, key: &str) -> Option<Path> {
        let position = resolve::member_at(&self.file, team, position);
        self.file.team(team).get(position)?;
        Path::new(&self.file, &Owner::Member(team, position), key)
    }

    /// The same battle, with each copy of a `count` as a member of its own.
    pub(crate) fn listed(&self) -> Self {
        let mut design = self.clone();
        for team in
            Team::BOTH.into_iter().filter(|&it| self.file.team(it).iter().any(Member::has_count))
        {
            let mut members = Vec::new();
            let mut numberings = Vec::from_iter(self.file.groups(team).into_iter().map(|group| {
                self.file.team(team)[group].iter().any(Member::has_count).then(Numbering::default)
            }));
            for (member, count) in
                self.file.team(team).iter().zip(resolve::counts(&self.file, team))
            {
                let own = member.own.filtered(|field| field.key != "count");
                let copy = |_| Member {
                    id: numberings[member.fight]
                        .as_mut()
                        .map_or_else(|| member.id.clone(), |it| it.next(&member.stem)),
                    own: own.clone(),
                    ..member.clone()
                };
                members.extend((0..count).map(copy));
            }
            design
                .file
                .teams
                .iter_mut()
                .for_each(|it| it.members[team as usize].clone_from(&members));
            design = design.recast();
        }
        design
    }

    /// Without what refers to members by their positions.
    fn recast(mut self) -> Self {
        self.named
            .0
            .retain(|(path, _)| !matches!(path.owner, Owner::Member(..) | Owner::Tweak(..)));
        self.file.sweep.clear();
        Self { sweep: Arc::default(), ..self }
    }

    /// The value that a battle would use, be it given, inherited or a default.
    pub(crate) fn get(&self, path: &Path) -> Option<Value> {
        path.get(&self.file)
    }

    /// Every file that it was read from.
    pub(crate) fn input_paths(&self) -> impl Iterator<Item = &std::path::Path> {
        let own = self.origins.inputs.iter().map(|input| &input.path);
        own.chain(&self.file.styles.further_files).map(|path| path.as_path())
    }

    /// A copy with one more change, even to a path that has been set.
    pub(crate) fn with(&self, path: &Path, value: &Value) -> Result<Self> {
        let (text, mut design) = (value.to_string(), self.clone());
        let span = Span::argument("setting", &format!("{path}={text}"));
        let value = match value {
            Value::Formula(_) if path.field.takes_formulas() => value.clone(),
            _ => path.parse_value(&self.file, &span.text()[path.text().len() + 1..], &span)?,
        };
        path.set(&mut design.file, &value);
        if path.changes_a_declaration() {
            review::declarations(&design.file)?;
        }
        if path.changes_who_has_what() {
            // A power that is taken away takes its tweak with it.
            for (team, position, power) in design.file.idle_tweaks() {
                design.file.team_mut(team)[position].tweaks.remove(&power);
            }
        }
        Ok(design)
    }

    /// A copy whose teams are these heroes, in default places. Both play in team a's style.
    pub(crate) fn with_teams(&self, a: &[String], b: &[String]) -> Result<Self> {
        let team = |heroes: &[String]| {
            let member = |hero: &String| {
                let hero = name::normal(hero);
                self.file
                    .require(Section::Heroes, &hero)
                    .map(|()| Member::of(&hero, &self.file.keys))
            };
            let mut members = heroes.iter().map(member).collect::<Result<Vec<_>, _>>()?;
            give_ids(&mut members, &[]);
            Ok::<_, Problem>(members)
        };
        let teams = Teams { members: [team(a)?, team(b)?], ..Teams::default() };
        let mut design = self.clone();
        design.file.teams = Some(teams);
        design.file.styles.chosen[1].clone_from(&self.file.styles.chosen[0]);
        Ok(design.recast())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::samples::{assert_refused, skirmish};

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
            let path = design.path(path).unwrap();
            let found = design.get(&path).unwrap();
            assert_eq!(found.to_string(), value, "{path}");
            assert_eq!(settings.contains(&(path.clone(), found)), is_listed, "{path}");
        }
    }

    #[test]
    fn an_override_wins_over_a_setting_and_takes_tweaks_away() {
        let design = skirmish(&["rules.hit_base=1", "teams.a.vex.powers.drain.range=7"]);
        let hit_base = design.rule("hit_base").unwrap();
        assert_eq!((hit_base.bounds(), hit_base.step()), (Some([-9999.0, 9999.0]), Some(1.0)));
        let changed = design.with(&hit_base, &Value::Real(2.0)).unwrap();
        assert_eq!(changed.scenario().unwrap().rules().hit_base, 2);
        let powers = design.of_member(Team::A, 2, "powers").unwrap();
        let bare = design.with(&powers, &"none".into()).unwrap();
        assert!(bare.scenario().unwrap().supers()[2].powers.is_empty());
        assert_refused(design.with(&hit_base, &Value::Real(2.5)), "whole number");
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
