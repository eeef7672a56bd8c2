//! A scenario: two teams, their powers and the rules, checked once and then only read.

use std::ops::Range;

use super::analysis::Ranges;
use super::compile::{compile, met_with};
use super::game::Game;
use super::own::{Fight, OwnPower, OwnRules};
use super::program::{Compiled, Deal, Expression, Supplied, slot};
use super::{Attribute, Formation, Power, PowerId, Rules, Super, Team, limits};
use crate::diagnostic::Problem;
use crate::words::quoted;

/// Everything that a battle needs, by index and free of errors.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    name: String,
    team_names: [String; 2],
    rules: Rules,
    powers: Vec<Power>,
    supers: Vec<Super>,
    choices: Vec<Vec<PowerId>>,
    compiled: Compiled,
}

impl Scenario {
    /// Joins parts whose single values are already within [`limits`]. `powers` holds only those
    /// that some member has, and the permanent ones stack; `unarmed` is added for members with none.
    pub(crate) fn new(
        name: String,
        team_names: [String; 2],
        rules: Rules,
        mut powers: Vec<Power>,
        mut teams: [Vec<Super>; 2],
    ) -> Result<Self, Problem> {
        let game = &rules.own.game;
        rules.own.fights.iter().try_for_each(Fight::check_size)?;
        for (team, members) in Team::BOTH.into_iter().zip(&mut teams) {
            if team == Team::A || rules.own.fights.is_empty() {
                team.check_size(members.len())?;
            }
            for hero in members {
                game.work_out_scores(hero).map_err(|it| met_with(it, None, Some(&hero.id)))?;
                game.check_health(team, hero)?;
                hero.check_powers(team)?;
            }
        }
        if powers.len() > limits::POWERS_A_BATTLE {
            let title = format!("the battle has {} different powers", powers.len());
            return Err(Problem::new(title).help(format!(
                "it can have {}; a power changed for one member counts as another",
                limits::POWERS_A_BATTLE
            )));
        }
        let size_of_a = teams[0].len();
        let [mut supers, of_b] = teams;
        supers.extend(of_b);
        let unarmed = powers.len();
        let powers_of = |hero| rules.own.powers_of(hero, &powers, unarmed);
        let choices = Vec::from_iter(supers.iter().map(powers_of));
        let of_summons = Vec::from_iter(rules.own.summons.iter().map(powers_of));
        if choices.iter().chain(&of_summons).any(|list| list.last() == Some(&unarmed)) {
            powers.push(Power::plain(Power::UNARMED));
        }
        let team = |seat| if seat < size_of_a { Team::A } else { Team::B };
        let listed = Vec::from_iter(supers.iter().enumerate().map(|(seat, it)| (team(seat), it)));
        let places = Vec::from_iter(supers.iter().map(|member| member.location));
        let deal = match rules.formation {
            Formation::Listed => Deal::Nothing,
            Formation::Shuffled => Deal::Places,
        };
        let compiled =
            compile(&rules, &powers, &listed, places.split_at(size_of_a).into(), [deal; 2])?;
        let scenario = Self { name, team_names, rules, powers, supers, choices, compiled };
        scenario.check_exponents().map(|()| scenario)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What summaries and charts call a team.
    pub fn team_name(&self, team: Team) -> &str {
        &self.team_names[team as usize]
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Every power that some member has.
    pub fn powers(&self) -> &[Power] {
        &self.powers
    }

    /// Team a's members, then team b's. In a dungeon those are the monsters of every fight in turn,
    /// with ids such as `Crypt.bishop`.
    pub fn supers(&self) -> &[Super] {
        &self.supers
    }

    /// A team's places in [`Self::supers`].
    pub fn members(&self, team: Team) -> Range<usize> {
        self.compiled.members_of(team)
    }

    /// Empty unless it is a dungeon.
    pub(crate) fn fights(&self) -> &[Fight] {
        &self.rules.own.fights
    }

    pub(crate) fn is_dungeon(&self) -> bool {
        !self.fights().is_empty()
    }

    /// The names of the game's attributes: the four, unless it has a health of its own, and then
    /// those that it declares.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.game().attributes().iter().map(|declared| declared.name.as_str())
    }

    /// The name of the attribute that damage takes from.
    pub fn health(&self) -> &str {
        &self.game().attributes()[self.game().health()].name
    }

    /// What a member of [`Self::supers`] starts a battle with, equipment included. `None` if there
    /// is no such member or attribute, or if the attribute holds a label.
    pub fn starting_score(&self, member: usize, attribute: &str) -> Option<f64> {
        let number = self.game().number_of(attribute)?;
        let (declared, member) = (
            &self.game().attributes()[number],
            self.compiled.cast()[..self.supers.len()].get(member)?,
        );
        declared.labels.is_empty().then(|| f64::from(member.start[number]) / declared.unit())
    }

    /// A member's word for an attribute that has `labels`.
    pub fn label(&self, member: usize, attribute: &str) -> Option<&str> {
        let (game, number) = (self.game(), self.game().number_of(attribute)?);
        let place = game.own_score(self.supers.get(member)?, number) as usize;
        game.attributes()[number].labels.get(place).map(String::as_str)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.rules.own.game
    }

    /// All that a battle reads.
    pub(crate) fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    /// Of a member of the cast: a listed member's id, or the name of a hero that is summoned.
    pub(crate) fn id_of(&self, member: usize) -> &str {
        let kind = self.compiled.cast()[member].kind;
        &kind.map_or_else(|| &self.supers[member], |kind| &self.rules.own.summons[kind]).id
    }

    /// Of a member of the cast, whose first are [`Self::supers`].
    pub(crate) fn team_of(&self, member: usize) -> Team {
        self.compiled.cast()[member].team
    }

    /// The powers that a member draws from, repeats included. Never empty.
    pub(crate) fn choices(&self, member: usize) -> &[PowerId] {
        &self.choices[member]
    }

    /// Likewise of a member or of a hero that is summoned.
    pub(crate) fn powers_of(&self, hero: &Super) -> Vec<PowerId> {
        self.rules.own.powers_of(hero, &self.powers, self.powers.len().wrapping_sub(1))
    }

    /// Whether it uses nothing of own rules that could bear on a battle.
    pub(crate) fn is_built_in(&self) -> bool {
        let (own, game) = (&self.rules.own, self.game());
        let plain = OwnRules { game: own.game.clone(), space: own.space, ..OwnRules::default() };
        let is_plain = |Power { own, .. }: &Power| {
            *own == OwnPower { attributes: own.attributes.clone(), ..OwnPower::default() }
        };
        !game.is_blank()
            && game.attributes().len() == Attribute::ALL.len()
            && own.has_space()
            && *own == plain
            && self.powers.iter().all(is_plain)
            && self.supers.iter().all(|member| member.own.target.is_none())
            && !self.compiled.laws().is_eventful
    }

    /// Whether any damage may need rounding.
    pub(crate) fn can_deal_fractions(&self) -> bool {
        let (compiled, swings) = (&self.compiled, self.compiled.swings());
        compiled.rules().into_iter().any(|(rule, users)| {
            rule.locals().any(|(slot, exact)| {
                let ranges = || Ranges::new(compiled, &swings, Some(rule), &users);
                slot == slot::EXACT
                    && (Supplied::of(exact).is_some() || !ranges().value(exact).is_whole)
            })
        })
    }

    /// What is legal in the formulas but probably a mistake, such as a divisor that can be 0.
    pub(crate) fn doubts(&self) -> Vec<Problem> {
        let mut doubts =
            self.review(|program, ranges, power| self.doubts_in(program, ranges, power));
        let rules = self.compiled.rules();
        for (id, power) in self.powers.iter().enumerate() {
            let is_read = |name: &str| {
                let versions = rules.iter().filter(|(rule, _)| rule.power.0 == Some(id));
                let all = versions.flat_map(|(rule, _)| rule.expressions());
                all.filter(|it| Supplied::of(it).is_none())
                    .any(|it| it.formula().names().any(|read| read == name))
            };
            let names = power.own.once.iter().chain(&power.own.overrides.lets);
            doubts.extend(names.filter(|(name, _)| !is_read(name)).map(|(name, formula)| {
                let mistake = Problem::new(format!("no formula reads `{name}`"));
                let mistake = mistake.help("check its spelling, or remove it");
                formula.blame(mistake)
            }));
        }
        doubts
    }

    fn check_exponents(&self) -> Result<(), Problem> {
        if !self.compiled.has_a_wild_exponent() {
            return Ok(());
        }
        let problems = self
            .review(|it, ranges, _| Vec::from_iter(it.check_exponents(&ranges.steps(it)).err()));
        problems.into_iter().next().map_or(Ok(()), Err)
    }

    /// What `judge` finds in each formula, told once for each place.
    fn review(
        &self,
        judge: impl Fn(&Expression, &Ranges, Option<&Power>) -> Vec<Problem>,
    ) -> Vec<Problem> {
        let mut found = Vec::<Problem>::new();
        self.compiled.review(|power, expression, ranges| {
            let power = power.map(|id| &self.powers[id]);
            for mistake in judge(expression, ranges, power) {
                if !found.iter().any(|known| known.is_in_the_place_of(&mistake)) {
                    found.push(met_with(mistake, power, None));
                }
            }
        });
        found
    }
}

impl Fight {
    pub(crate) fn check_size(&self) -> Result<(), Problem> {
        let fault = match self.size {
            0 => "has nobody in it".to_owned(),
            1..=limits::TEAM_SIZE => return Ok(()),
            size => format!("has {size} members"),
        };
        let problem = Problem::new(format!("fight {} {fault}", quoted(&self.name)));
        Err(problem.help(format!("a fight has 1 to {} members in its `b`", limits::TEAM_SIZE)))
    }
}

impl Team {
    pub(crate) fn check_size(self, size: usize) -> Result<(), Problem> {
        let fault = match size {
            0 => "is empty".to_owned(),
            1..=limits::TEAM_SIZE => return Ok(()),
            _ => format!("has {size} members"),
        };
        let problem = Problem::new(format!("team {} {fault}", self.key()));
        Err(problem.help(format!("a team has 1 to {} members", limits::TEAM_SIZE)))
    }

    /// `fault` completes "`id` of team a …".
    pub(crate) fn blame(self, id: &str, fault: &str) -> Problem {
        Problem::new(format!("{} of team {} {fault}", quoted(id), self.key()))
    }
}

impl Game {
    /// For a member whose scores have been worked out.
    pub(crate) fn check_health(&self, team: Team, member: &Super) -> Result<(), Problem> {
        if self.starting_steps(member)[self.health()] >= 1 {
            return Ok(());
        }
        let health = &self.attributes()[self.health()].name;
        let problem = team.blame(&member.id, &format!("starts with no {health}"));
        Err(problem.help(format!("its own {health} plus its equipment's must be at least 1")))
    }
}

impl Super {
    pub(crate) fn check_powers(&self, team: Team) -> Result<(), Problem> {
        let (count, most) = (self.all_powers().count(), limits::POWERS_A_SUPER);
        if count <= most {
            return Ok(());
        }
        let problem = team.blame(&self.id, &format!("has {count} powers"));
        Err(problem.help(format!("a member can have {most}, its equipment's included")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::{assemble, hero};

    /// The title of the problem, if there is one.
    fn refusal(powers: Vec<Power>, a: Vec<Super>, b: Vec<Super>) -> String {
        let made =
            Scenario::new(String::new(), Default::default(), Rules::default(), powers, [a, b]);
        made.err().map(|problem| problem.title).unwrap_or_default()
    }

    #[test]
    fn a_member_without_powers_is_unarmed() {
        let teams = [vec![hero([50; 4], 0.0, &[0])], vec![hero([50; 4], 1.0, &[]); 2]];
        let scenario = assemble(Rules::default(), vec![Power::plain("punch")], teams);
        assert_eq!(scenario.powers()[scenario.choices(2)[0]], Power::plain("unarmed"));
        assert_eq!(scenario.choices(0), [0]);
        assert_eq!((scenario.members(Team::B), scenario.team_of(1)), (1..3, Team::B));
    }

    #[test]
    fn teams_have_one_to_128_members() {
        let team = |size| vec![hero([50; 4], 0.0, &[]); size];
        assert_eq!(refusal(vec![], team(1), team(128)), "");
        assert_eq!(refusal(vec![], team(0), team(1)), "team a is empty");
        assert_eq!(refusal(vec![], team(1), team(129)), "team b has 129 members");
    }

    #[test]
    fn members_need_endurance_and_at_most_64_powers() {
        let against = |member| {
            refusal(vec![Power::plain("punch")], vec![hero([1; 4], 0.0, &[0; 64])], vec![member])
        };
        assert!(against(hero([9, 0, 9, 9], 0.0, &[])).ends_with("b starts with no endurance"));
        assert!(against(hero([9; 4], 0.0, &[0; 65])).ends_with("b has 65 powers"));
    }
}
