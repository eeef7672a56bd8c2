//! A scenario: two teams, their powers and the rules, checked once and then only read.

use std::ops::Range;

use super::{Attribute, Duration, Power, PowerId, Rules, Super, limits};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Team {
    A,
    B,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// `a` or `b`, as in scenario files and tables.
    pub fn key(self) -> &'static str {
        ["a", "b"][self as usize]
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// Why parts that are each valid make no scenario together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    TeamSize { team: Team, size: usize },
    NoEndurance { team: Team, position: usize },
    TooManyPowers { team: Team, position: usize, count: usize },
    TooManyDifferentPowers { count: usize },
    PermanentWithoutStacking { power: String },
}

/// Everything that a battle needs, by index and free of errors.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    name: String,
    team_names: [String; 2],
    rules: Rules,
    powers: Vec<Power>,
    supers: Vec<Super>,
    size_of_a: usize,
    choices: Vec<Vec<PowerId>>,
    families: Vec<PowerId>,
}

impl Scenario {
    /// Joins parts whose single values are already within [`limits`]. `powers` holds only those
    /// that some member has; `unarmed` is added for members with none.
    pub(crate) fn new(
        name: String,
        team_names: [String; 2],
        rules: Rules,
        mut powers: Vec<Power>,
        teams: [Vec<Super>; 2],
    ) -> Result<Self, Flaw> {
        for (team, members) in Team::BOTH.into_iter().zip(&teams) {
            check_team(team, members)?;
        }
        if powers.len() > limits::POWERS_A_BATTLE {
            return Err(Flaw::TooManyDifferentPowers { count: powers.len() });
        }
        if let Some(power) = powers.iter().find(|p| p.duration == Duration::Permanent && !p.stacks)
        {
            return Err(Flaw::PermanentWithoutStacking { power: power.name.clone() });
        }
        let size_of_a = teams[0].len();
        let supers: Vec<Super> = teams.into_iter().flatten().collect();
        let mut choices: Vec<Vec<_>> = supers.iter().map(|s| s.all_powers().collect()).collect();
        if choices.iter().any(Vec::is_empty) {
            let unarmed = powers.len();
            powers.push(Power::plain(Power::UNARMED));
            choices.iter_mut().filter(|list| list.is_empty()).for_each(|list| list.push(unarmed));
        }
        let first_namesake = |power: &Power| powers.iter().position(|one| one.name == power.name);
        let families = powers.iter().filter_map(first_namesake).collect();
        Ok(Self { name, team_names, rules, powers, supers, size_of_a, choices, families })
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

    /// Team a's members, then team b's.
    pub fn supers(&self) -> &[Super] {
        &self.supers
    }

    /// A team's places in [`Self::supers`].
    pub fn members(&self, team: Team) -> Range<usize> {
        match team {
            Team::A => 0..self.size_of_a,
            Team::B => self.size_of_a..self.supers.len(),
        }
    }

    pub(crate) fn team_of(&self, member: usize) -> Team {
        if member < self.size_of_a { Team::A } else { Team::B }
    }

    /// The powers that a member draws from, repeats included. Never empty.
    pub(crate) fn choices(&self, member: usize) -> &[PowerId] {
        &self.choices[member]
    }

    /// The first power with this one's name: all that share it are one for `stacks = false`.
    pub(crate) fn family(&self, power: PowerId) -> PowerId {
        self.families[power]
    }
}

fn check_team(team: Team, members: &[Super]) -> Result<(), Flaw> {
    if !(1..=limits::TEAM_SIZE).contains(&members.len()) {
        return Err(Flaw::TeamSize { team, size: members.len() });
    }
    for (position, member) in members.iter().enumerate() {
        if member.starting_scores()[Attribute::Endurance] < 1 {
            return Err(Flaw::NoEndurance { team, position });
        }
        let count = member.all_powers().count();
        if count > limits::POWERS_A_SUPER {
            return Err(Flaw::TooManyPowers { team, position, count });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::{assemble, hero};

    fn flaw(powers: Vec<Power>, a: Vec<Super>, b: Vec<Super>) -> Option<Flaw> {
        Scenario::new(String::new(), Default::default(), Rules::default(), powers, [a, b]).err()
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
        assert_eq!(flaw(vec![], team(1), team(128)), None);
        assert_eq!(flaw(vec![], team(0), team(1)), Some(Flaw::TeamSize { team: Team::A, size: 0 }));
        let too_many = Flaw::TeamSize { team: Team::B, size: 129 };
        assert_eq!(flaw(vec![], team(1), team(129)), Some(too_many));
    }

    #[test]
    fn members_need_endurance_and_at_most_64_powers() {
        let against = |member| {
            flaw(vec![Power::plain("punch")], vec![hero([1; 4], 0.0, &[0; 64])], vec![member])
        };
        let (team, position) = (Team::B, 0);
        assert_eq!(
            against(hero([9, 0, 9, 9], 0.0, &[])),
            Some(Flaw::NoEndurance { team, position })
        );
        let overloaded = Flaw::TooManyPowers { team, position, count: 65 };
        assert_eq!(against(hero([9; 4], 0.0, &[0; 65])), Some(overloaded));
    }

    #[test]
    fn a_permanent_power_must_stack() {
        let mend = Power { duration: Duration::Permanent, stacks: false, ..Power::plain("mend") };
        let team = vec![hero([50; 4], 0.0, &[0])];
        let expected = Flaw::PermanentWithoutStacking { power: "mend".into() };
        assert_eq!(flaw(vec![mend], team.clone(), team), Some(expected));
    }
}
