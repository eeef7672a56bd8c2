//! Why values that are each valid give no scenario together, in words.

use super::file::File;
use super::name::Section;
use super::problem::{Problem, Span};
use crate::model::{Flaw, Team, limits};
use crate::words::{all_of, quoted};

/// Where each team's members are written.
#[derive(Debug, Default)]
pub(super) struct Places(pub [Vec<Span>; 2]);

pub(super) fn team_size_problem(team: Team, size: usize) -> Problem {
    let fault = if size == 0 { "is empty".to_owned() } else { format!("has {size} members") };
    Problem::new(format!("team {} {fault}", team.key()))
        .help(format!("a team has 1 to {} members", limits::TEAM_SIZE))
}

pub(super) fn stacking_problem(power: &str) -> Problem {
    Problem::new(format!("power {} is permanent, so it cannot have `stacks = false`", quoted(power)))
        .help("a permanent effect applies each time it lands: let it stack, or give it a duration in rounds")
}

impl Places {
    pub fn explain(&self, file: &File, flaw: &Flaw) -> Problem {
        match *flaw {
            Flaw::TeamSize { .. } if file.teams.is_none() => Problem::new("the scenario has no teams")
                .help("add a [teams] table, with a = [\"HERO\"] and b = [\"HERO\"]; only `tournament` needs none"),
            Flaw::TeamSize { team, size } => team_size_problem(team, size),
            Flaw::NoEndurance { team, position } => self
                .blame(file, team, position, "starts with no endurance")
                .help("its own endurance plus its equipment's must be at least 1"),
            Flaw::TooManyPowers { team, position, count } => self
                .blame(file, team, position, &format!("has {count} powers"))
                .help(format!("a member can have {}, its equipment's included", limits::POWERS_A_SUPER)),
            Flaw::TooManyDifferentPowers { count } => Problem::new(format!("the battle has {count} different powers"))
                .help(format!("it can have {}; a power changed for one member counts as another", limits::POWERS_A_BATTLE)),
            Flaw::PermanentWithoutStacking { ref power } => stacking_problem(power),
            Flaw::Formula(ref fault) => Problem::new(&fault.mistake.title),
        }
    }

    pub fn explain_idle(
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
        self.0[team as usize].get(position).into_iter().fold(problem, Problem::at)
    }
}
