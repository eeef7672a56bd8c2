//! From a file's names, overrides and defaults to the model's scenario.

mod catalogue;
pub(crate) mod contradictions;
pub(crate) mod review;
pub(crate) mod scenario_errors;

use std::ops::Range;

use catalogue::Catalogue;
use contradictions::{check_definition, check_member, check_rules};
use scenario_errors::no_teams;

use super::file::condition::Condition;
use super::file::origin::Origins;
use super::file::{File, Member, Numbering};
use super::keys::record::Record;
use crate::diagnostic::Problem;
use crate::formula::{Type, down, shown};
use crate::model::{Fight, Power, Rules, Scenario, Super, Team, limits, met_with};
use crate::value::Value;
use crate::value::name::{NONE, Section, in_path};
use crate::words::quoted;

pub(crate) fn scenario(file: &File, origins: &Origins) -> Result<Scenario, Problem> {
    check_rules(file).map_err(|(_, problem)| problem)?;
    // Even what nobody has must stay valid, or the canonical file could not be read back.
    for section in Section::ALL {
        for (name, record) in file.definitions[section as usize].changed() {
            check_definition(file, section, name, record)?;
        }
    }
    // A setting that takes the clock away may leave changes to meters behind.
    if file.rules.is("tempo", NONE) {
        review::definitions(file)?;
    }
    let (mut rules, names) =
        (rules(file), file.teams.as_ref().ok_or_else(|| no_teams(file))?.names.clone());
    let mut muster = Muster { file, origins, catalogue: Catalogue::new(file) };
    let teams = [muster.team(Team::A, &rules)?, muster.team(Team::B, &rules)?];
    let powers = muster.catalogue.complete(&mut rules);
    Scenario::new(file.name.clone(), names, rules, powers, teams)
}

/// Without the powers of the rules and of statuses, and without summons.
pub(crate) fn rules(file: &File) -> Rules {
    let mut rules = file.keys.rules.build(&file.rules);
    rules.own.game = file.glossary.game.clone();
    rules.own.styles = Team::BOTH.map(|team| file.styles.build(file.styles.of(team), &file.keys));
    let status = |name| file.keys.status.build(file.definition(Section::Statuses, name));
    rules.own.statuses = file.names(Section::Statuses).into_iter().map(status).collect();
    if file.is_dungeon() {
        let counts = counts(file, Team::B);
        let fight = |(name, group): (&String, Range<usize>)| Fight {
            name: name.clone(),
            size: counts[group].iter().sum(),
        };
        rules.own.fights = file.fights().iter().zip(file.groups(Team::B)).map(fight).collect();
    }
    rules
}

/// A hero's scores and target. Scores that are formulas are still to be worked out.
pub(crate) fn hero(file: &File, record: &Record) -> Super {
    let mut hero = file.keys.hero.build(&file.glossary.defaults);
    file.keys.hero.fill(&mut hero, record);
    hero
}

/// Likewise, with what a member overrides.
pub(crate) fn member(file: &File, member: &Member) -> Super {
    let mut fighter = hero(file, file.definition(Section::Heroes, member.hero()));
    file.keys.member.fill(&mut fighter, &member.own);
    fighter
}

/// Each attribute of a member as a formula reads it at the start of a battle, equipment included.
pub(crate) fn starting_values(file: &File, of: &Member) -> Result<Vec<f64>, Problem> {
    let (game, mut fighter) = (&file.glossary.game, Catalogue::new(file).equip(of));
    game.work_out_scores(&mut fighter).map_err(|it| met_with(it, None, Some(of.hero())))?;
    let steps = game.starting_steps(&fighter).into_iter().zip(game.attributes());
    Ok(steps.map(|(steps, declared)| f64::from(steps) / declared.unit()).collect())
}

impl Condition {
    /// Whether it holds for a hero's own scores, before equipment.
    pub fn holds(&self, file: &File, hero: &Record) -> Result<bool, Problem> {
        let value =
            file.glossary.game.work_out(&self.formula, Type::Truth, &self::hero(file, hero));
        value.map(|truth| truth != 0.0)
    }
}

pub(crate) fn power(file: &File, name: &str, record: &Record) -> Power {
    Power { name: name.to_owned(), ..file.keys.power.build(record) }
}

/// How many supers a member stands for.
pub(crate) fn count(file: &File, of: &Member) -> Result<usize, Problem> {
    let formula = match of.own.get("count") {
        Some(Value::Formula(formula)) => formula,
        plain => return Ok(plain.and_then(Value::as_f64).map_or(1, |count| count as usize)),
    };
    let count = down(file.glossary.game.work_out(formula, Type::Number, &member(file, of))?);
    if (0.0..=limits::TEAM_SIZE as f64).contains(&count) {
        return Ok(count as usize);
    }
    let title = format!("`count` comes to {}, outside 0..={}", shown(count), limits::TEAM_SIZE);
    Err(formula.blame(Problem::new(title).help("keep it inside with `clamp`")))
}

/// Of each member of a team. One whose count has a mistake stands for one.
pub(crate) fn counts(file: &File, team: Team) -> Vec<usize> {
    file.team(team).iter().map(|member| count(file, member).unwrap_or(1)).collect()
}

/// Which member of a file stands for the super at `position` of its team.
pub(crate) fn member_at(file: &File, team: Team, position: usize) -> usize {
    let ends = counts(file, team).into_iter().scan(0, |passed, count| {
        *passed += count;
        Some(*passed)
    });
    ends.take_while(|&end| end <= position).count()
}

/// The teams of a battle in the making.
struct Muster<'a> {
    file: &'a File,
    origins: &'a Origins,
    catalogue: Catalogue<'a>,
}

impl<'a> Muster<'a> {
    fn team(&mut self, team: Team, rules: &Rules) -> Result<Vec<Super>, Problem> {
        let mut supers = Vec::new();
        for (number, group) in self.file.groups(team).into_iter().enumerate() {
            let members = &self.file.team(team)[group];
            let Some(fight) = rules.own.fights.get(number).filter(|_| team == Team::B) else {
                return self.group(team, members, rules);
            };
            fight
                .check_size()
                .map_err(|it| members.iter().take(1).fold(it, |it, one| one.blame(it)))?;
            let named =
                |it: Super| Super { id: format!("{}.{}", in_path(&fight.name), it.id), ..it };
            supers.extend(self.group(team, members, rules)?.into_iter().map(named));
        }
        Ok(supers)
    }

    /// A team, or the monsters of one fight.
    fn group(
        &mut self,
        team: Team,
        members: &'a [Member],
        rules: &Rules,
    ) -> Result<Vec<Super>, Problem> {
        let file = self.file;
        let mut numbering = members.iter().any(Member::has_count).then(Numbering::default);
        let mut supers: Vec<Super> = Vec::with_capacity(members.len());
        for member in members {
            let copies = count(file, member).map_err(|it| met_with(it, None, Some(&member.id)))?;
            if copies == 0 {
                continue;
            }
            for mut fighter in std::iter::repeat_n(self.fighter(team, member)?, copies) {
                let place = rules.default_place(team, supers.len());
                for (axis, key) in ["at.x", "at.y", "at.z"].into_iter().enumerate() {
                    if member.own.get(key).is_none() {
                        fighter.location.0[axis] = place.0[axis];
                    }
                }
                fighter.id = numbering
                    .as_mut()
                    .map_or_else(|| member.id.clone(), |it| it.next(&member.stem));
                if numbering.is_some() && supers.iter().any(|other| other.id == fighter.id) {
                    let fault =
                        format!("would give a second member the id {}", quoted(&fighter.id));
                    let problem = team.blame(&member.id, &fault).help("give it another `id`");
                    return Err(member.blame(problem));
                }
                supers.push(fighter);
            }
            if supers.len() > limits::TEAM_SIZE {
                team.check_size(counts(file, team).into_iter().sum())?;
            }
        }
        Ok(supers)
    }

    /// Checked here, where it is known which member of the file a super stands for.
    fn fighter(&mut self, team: Team, of: &'a Member) -> Result<Super, Problem> {
        let (file, game) = (self.file, &self.file.glossary.game);
        let mut fighter = Super { id: of.id.clone(), ..self.equip(of)? };
        game.work_out_scores(&mut fighter).map_err(|it| met_with(it, None, Some(&of.id)))?;
        let healthy = game.check_health(team, &fighter);
        healthy.map_err(|problem| self.origins.trace(of.blame(problem), file, of.hero()))?;
        fighter.check_powers(team).map_err(|problem| of.blame(problem))?;
        Ok(fighter)
    }

    fn equip(&mut self, of: &'a Member) -> Result<Super, Problem> {
        let file = self.file;
        let tweak =
            |name: &String| check_definition(file, Section::Powers, name, &file.power_of(of, name));
        let checked = of.tweaks.keys().try_for_each(tweak).and(check_member(file, &of.id, &of.own));
        checked.map_err(|problem| of.blame(problem))?;
        Ok(self.catalogue.equip(of))
    }
}
