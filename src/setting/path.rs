//! Parameter paths: one name for each setting of a file.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use super::owner::Owner;
use crate::diagnostic::{Problem, Span};
use crate::model::{Power, Team};
use crate::scenario::file::File;
use crate::scenario::file::glossary::Bearer;
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};
use crate::words::quoted;

/// A setting that is known to exist in a design, and in every design made from it by settings.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub(crate) owner: Owner,
    pub(crate) field: Arc<Field>,
    text: String,
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}

impl Path {
    /// The path as output columns spell it.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Its key within its table, such as `effect.speed`.
    pub(crate) fn key(&self) -> &str {
        &self.field.key
    }

    /// The least and greatest number that it takes, if it takes numbers.
    pub(crate) fn bounds(&self) -> Option<[f64; 2]> {
        self.field.kind.bounds()
    }

    /// What its numbers are best multiples of. `None` if any number will do, or none.
    pub(crate) fn step(&self) -> Option<f64> {
        self.field.step.or(self.field.kind.unit().map(f64::recip))
    }

    pub(crate) fn changes_who_has_what(&self) -> bool {
        matches!(self.field.kind, Kind::Name(_) | Kind::Names(_))
    }

    /// Reads `text`, which is written somewhere in `span`.
    pub(crate) fn parse(file: &File, text: &str, span: &Span) -> Result<Self, Problem> {
        let mut steps = Steps { text, rest: text, span };
        let owner = steps.owner(file)?;
        Self::new(file, &owner, steps.rest.trim()).ok_or_else(|| steps.unknown_key(file, &owner))
    }

    pub(crate) fn new(file: &File, owner: &Owner, key: &str) -> Option<Self> {
        owner.field(file, key).map(|field| Self::to(file, owner, field))
    }

    /// One for each key of a table.
    pub(crate) fn all(file: &File, owner: &Owner) -> impl Iterator<Item = Self> {
        owner.fields(file).into_iter().map(move |field| Self::to(file, owner, field))
    }

    fn to(file: &File, owner: &Owner, field: Arc<Field>) -> Self {
        Self { text: format!("{}.{}", owner.text(file), field.key), owner: owner.clone(), field }
    }

    /// Reads a value for this setting from `text`, which is written somewhere in `span`.
    pub(crate) fn parse_value(
        &self,
        file: &File,
        text: &str,
        span: &Span,
    ) -> Result<Value, Problem> {
        let value = self.field.parse_among(text, &|section, name| file.defines(section, name));
        let value = value.map_err(|problem| problem.at(&span.narrowed(text)))?;
        for (section, name) in self.field.references(&value) {
            file.require(section, name)
                .map_err(|problem| problem.at(&span.narrowed(text).narrowed(name)))?;
        }
        value.locate(span);
        Ok(value)
    }

    /// The value that a battle would use, if there is one.
    pub(crate) fn get(&self, file: &File) -> Option<Value> {
        self.owner.get(file, self.key())
    }

    pub(crate) fn set(&self, file: &mut File, value: &Value) {
        self.owner.set(file, &self.field, value);
    }

    /// Whether it can spoil values that were read before it was set.
    pub(crate) fn changes_a_declaration(&self) -> bool {
        self.owner != Owner::Constants && self.owner.changes_the_game(self.key())
    }
}

/// For a path whose start was left off, such as `titan.strength` or `max_rounds`.
fn whole_path_advice(file: &File, text: &str) -> String {
    let text = name::normal(text);
    let first = text.split('.').next().unwrap_or_default();
    let section = Section::ALL.into_iter().rev().find(|&section| file.defines(section, first));
    let start = if let Some(section) = section {
        section.key()
    } else if Owner::Rules.field(file, &text).is_some() {
        "rules"
    } else if file.glossary.constants.contains_key(first) {
        "constants"
    } else if file.glossary.tables.contains_key(first) {
        "tables"
    } else if file.fights().iter().any(|fight| fight == first) {
        "fights"
    } else if Team::BOTH.iter().any(|team| team.key() == first) {
        "teams"
    } else {
        let score = &file.glossary.game.attributes()[0].name;
        return format!("a path looks like `heroes.NAME.{score}` or `rules.max_rounds`");
    };
    format!("did you mean {}?", quoted(&format!("{start}.{text}")))
}

/// A path's text, taken one dotted step at a time.
struct Steps<'a> {
    text: &'a str,
    rest: &'a str,
    span: &'a Span,
}

impl<'a> Steps<'a> {
    /// The next step as it is typed, and the name that it stands for.
    fn next(&mut self, is_known: &dyn Fn(&str) -> bool) -> (&'a str, String) {
        let (name, end) = name::first(self.rest, &['.'], is_known);
        let step = &self.rest[..end];
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        (step, name)
    }

    /// Places a problem with `step`. An empty step means that the path stopped short.
    fn blame(&self, mut problem: Problem, step: &str, noun: &str) -> Problem {
        if step.trim().is_empty() {
            problem.title = format!("the path {} is missing its {noun}", quoted(self.text));
            return problem.at(&self.span.narrowed(self.text));
        }
        problem.at(&self.span.narrowed(step))
    }

    fn choose(&mut self, nouns: [&str; 2], options: &[&str]) -> Result<usize, Problem> {
        let (step, name) = self.next(&|name| options.contains(&name));
        options.iter().position(|option| *option == name).ok_or_else(|| {
            self.blame(Problem::unknown(nouns, step, options.iter().copied()), step, nouns[0])
        })
    }

    fn owner(&mut self, file: &File) -> Result<Owner, Problem> {
        let glossary = &file.glossary;
        let declared = [
            ("fights", file.fights().len()),
            (Section::Statuses.key(), glossary.statuses.len()),
            ("styles", file.styles.defined.len()),
            ("constants", glossary.constants.len()),
            ("tables", glossary.tables.len()),
            (Bearer::Heroes.key(), glossary.of(Bearer::Heroes).len()),
            (Bearer::Powers.key(), glossary.of(Bearer::Powers).len()),
        ];
        let mut sections = vec!["rules", "powers", "equipment", "heroes", "teams"];
        sections.extend(declared.into_iter().filter(|&(_, count)| count > 0).map(|(key, _)| key));
        let index = self.choose(["section", "sections"], &sections);
        let index = index.map_err(|problem| problem.help(whole_path_advice(file, self.text)))?;
        Ok(match sections[index] {
            "rules" => Owner::Rules,
            "teams" => self.member(file)?,
            "fights" => self.monster(file)?,
            "styles" => self.style(file)?,
            "constants" => Owner::Constants,
            "tables" => {
                let names: Vec<_> = glossary.tables.keys().map(String::as_str).collect();
                Owner::Table(names[self.choose(["table", "tables"], &names)?].to_owned())
            }
            key => match Bearer::BOTH.into_iter().find(|bearer| bearer.key() == key) {
                Some(bearer) => {
                    let names =
                        Vec::from_iter(glossary.of(bearer).iter().map(|it| &*it.declared.name));
                    Owner::Attribute(bearer, self.choose([bearer.noun(), key], &names)?)
                }
                None => {
                    let section = Section::ALL.into_iter().find(|section| section.key() == key);
                    let section = section.expect("no other is offered");
                    Owner::Definition(section, self.definition(file, section)?)
                }
            },
        })
    }

    fn definition(&mut self, file: &File, section: Section) -> Result<String, Problem> {
        let (step, name) = self.next(&|name| file.defines(section, name));
        file.require(section, &name)
            .map_err(|problem| self.blame(problem, step, section.noun()))?;
        Ok(name)
    }

    fn style(&mut self, file: &File) -> Result<Owner, Problem> {
        let names = Vec::from_iter(file.styles.defined.keys().map(String::as_str));
        let style =
            names[self.choose(["style", "styles that the file defines"], &names)?].to_owned();
        if file.keys.style.fields.find(self.rest.trim()).is_some() {
            return Ok(Owner::Style(style));
        }
        let power = match self.rest.split_once('.') {
            Some((Power::UNARMED, rest)) => {
                self.rest = rest;
                Power::UNARMED.to_owned()
            }
            _ => self.definition(file, Section::Powers)?,
        };
        Ok(Owner::Tactic(style, power))
    }

    fn member(&mut self, file: &File) -> Result<Owner, Problem> {
        if let ("styles", rest) = self.rest.split_once('.').unwrap_or((self.rest, "")) {
            self.rest = rest;
            return Ok(Owner::TeamStyles);
        }
        let team = Team::BOTH[self.choose(["team", "teams"], &Team::BOTH.map(Team::key))?];
        if team == Team::B && file.is_dungeon() {
            let problem = Problem::new("a dungeon has fights in place of team b")
                .at(&self.span.narrowed(self.text));
            return Err(problem.help(format!(
                "name a monster by its fight, as in {}",
                quoted(&file.path_of(team, 0))
            )));
        }
        self.one_of(file, team, 0..file.team(team).len(), &format!("team {}", team.key()))
    }

    fn monster(&mut self, file: &File) -> Result<Owner, Problem> {
        let names = Vec::from_iter(file.fights().iter().map(String::as_str));
        let fight = self.choose(["fight", "fights"], &names)?;
        let group = file.groups(Team::B).swap_remove(fight);
        // The file has them under `b`, so a path may too.
        if file.team(Team::B)[group.clone()].iter().all(|member| member.id != "b") {
            self.rest = self.rest.strip_prefix("b.").unwrap_or(self.rest);
        }
        self.one_of(file, Team::B, group, &format!("fight {}", quoted(names[fight])))
    }

    /// The member at one of these positions of a team, or its version of a power.
    fn one_of(
        &mut self,
        file: &File,
        team: Team,
        group: Range<usize>,
        whose: &str,
    ) -> Result<Owner, Problem> {
        let (members, others) = (&file.team(team)[group.clone()], file.team(team.other()));
        let is_theirs = |id: &str| others.iter().any(|member| member.id == id);
        let id = name::first(self.rest, &['.'], &is_theirs).0;
        let ids = Vec::from_iter(members.iter().map(|member| member.id.as_str()));
        let place = self.choose(["member", &format!("members of {whose}")], &ids).map_err(|problem| {
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
        if members.iter().any(|it| it.has_count() && Some(&*it.stem) == stem) {
            problem.help("a path changes all the copies of a `count`: to change one, list it by itself")
        } else if is_theirs(&id) {
            problem.help(format!("{} is on team {}", quoted(&id), team.other().key()))
        } else {
            problem
        }
    })?;
        let Some(rest) = self.rest.strip_prefix("powers.") else {
            return Ok(Owner::Member(team, group.start + place));
        };
        self.rest = rest;
        Ok(Owner::Tweak(team, group.start + place, self.definition(file, Section::Powers)?))
    }

    fn unknown_key(&self, file: &File, owner: &Owner) -> Problem {
        let (key, fields) = (self.rest.trim(), owner.fields(file));
        let keys = fields.iter().filter(|it| file.has_use_for(it)).map(|field| field.key.as_str());
        let is_under = |start: &str, other: &str| {
            other.strip_prefix(start).is_some_and(|it| it.starts_with('.'))
        };
        // A power has many keys, so only the parts of `cost` are offered for `cost.mna`.
        let start = key.split('.').next().unwrap_or_default();
        let has_parts = keys.clone().any(|other| is_under(start, other));
        let near = keys.clone().filter(|other| !has_parts || is_under(start, other));
        let mut problem = Problem::unknown(["key", "keys here"], key, near);
        if keys.clone().any(|other| is_under(key, other)) {
            problem.title = format!("{} has parts, and a path names one of them", quoted(key));
        } else if let Err(of_cell) = owner.check_cell(file, key) {
            problem = of_cell;
        }
        self.blame(problem, key, "key")
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{Affects, Duration, Location, Rounding, Scenario};
    use crate::setting::samples::{assert_refused, skirmish};

    fn with(settings: &[&str]) -> Scenario {
        skirmish(settings).scenario().unwrap()
    }

    fn strengths(settings: &[&str]) -> Vec<i32> {
        with(settings).supers().iter().map(|member| member.starting_scores().0[0]).collect()
    }

    #[test]
    fn each_path_reaches_the_members_that_it_should() {
        for (setting, expected) in [
            ("rules.hit_base=50", [74, 74, 55, 94, 55]),
            ("heroes.titan.strength=10", [14, 14, 55, 94, 55]),
            ("teams.a.titan-2.strength=10", [74, 14, 55, 94, 55]),
            ("equipment.sword.effect.strength=-1", [69, 69, 55, 89, 55]),
            ("heroes.titan.equipment=none", [70, 70, 55, 90, 55]),
            ("teams.b.vex.equipment=sword+shield+sword", [74, 74, 55, 94, 63]),
            ("teams.b.boss.hero=spare", [74, 74, 55, 90, 55]),
            ("teams.a.titan.hero=spare", [50, 74, 55, 94, 55]),
        ] {
            assert_eq!(strengths(&[setting]), expected, "{setting}");
        }
    }

    #[test]
    fn a_power_changed_for_one_member_is_another_of_the_same_name() {
        let scenario =
            with(&["teams.a.vex.powers.drain.range=5", "powers.drain.duration=permanent"]);
        let [own, shared] = [2, 4].map(|member| &scenario.powers()[scenario.choices(member)[0]]);
        assert_eq!(
            (own.name.as_str(), own.range, own.duration),
            ("drain", 5.0, Duration::Permanent)
        );
        assert_eq!((shared.name.as_str(), shared.range), ("drain", 30.0));
        let scenario = with(&["teams.b.boss.powers.slash.range=9"]);
        let ranges = [0, 3].map(|member| scenario.powers()[scenario.choices(member)[1]].range);
        assert_eq!(ranges, [2.0, 9.0]);
    }

    #[test]
    fn the_order_of_settings_makes_no_difference() {
        let mut settings = [
            "teams.b.vex.at.z=2.5",
            "rules.start_distance=7",
            "heroes.spare.speed=9",
            "teams.b.vex.hero=spare",
            "rules.damage_rounding=Carry",
        ];
        let scenario = with(&settings);
        settings.reverse();
        assert_eq!(scenario, with(&settings));
        let member = &scenario.supers()[4];
        assert_eq!(
            (member.id.as_str(), member.location, member.attributes.0[3]),
            ("vex", Location([7.0, 5.0, 2.5]), 9)
        );
        assert_eq!(scenario.rules().damage_rounding, Rounding::Carry);
    }

    #[test]
    fn a_changed_effect_keeps_its_aim() {
        let scenario = with(&["powers.focus.effect.strength=-9"]);
        assert_eq!(scenario.powers()[scenario.choices(0)[0]].affects, Affects::Caster);
    }

    #[test]
    fn mistakes_are_named() {
        for (settings, expected) in [
            (&["heroes.titan.speed=1", "heroes.titan.speed =1"][..], "named twice"),
            (&["titan.speed=1"], "did you mean `heroes.titan.speed`?"),
            (&["max_rounds=1"], "did you mean `rules.max_rounds`?"),
            (&["heroes.titan=1"], "missing its key"),
            (&["teams.c.titan.speed=1"], "unknown team `c`"),
            (&["teams.b.titan.speed=1"], "members of team b: `boss` and `vex`"),
            (&["powers.drain.effect=1"], "has parts"),
            (&["heroes.vex.equipment=sword+"], "join names with `+`"),
            (&["heroes.vex.equipment=slash"], "is defined under `powers`"),
            (
                &[
                    "heroes.vex.powers=none",
                    "powers.drain.duration=permanent",
                    "powers.drain.stacks=false",
                ],
                "is permanent",
            ),
            (&["rules.start_distance=NaN"], "from -10000 to 10000"),
            (&["teams.a.vex.powers.slash.range=1"], "has no power `slash`"),
            (&["powers.drain.duration=permanent", "powers.drain.stacks=false"], "is permanent"),
        ] {
            assert_refused(
                skirmish(&[]).with_settings(settings).and_then(|design| design.scenario()),
                expected,
            );
        }
    }
}
