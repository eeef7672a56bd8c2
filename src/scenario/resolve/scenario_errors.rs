//! Why values that are each valid give no scenario together, in words.

use crate::diagnostic::Problem;
use crate::model::Team;
use crate::scenario::file::File;
use crate::value::name::{self, Section};
use crate::words::{all_of, quoted};

pub(super) fn no_teams(file: &File) -> Problem {
    let usual = "add a [teams] table, with a = [\"HERO\"] and b = [\"HERO\"], or judge the roster \
                 with `tournament`";
    Problem::new("the scenario has no teams of its own")
        .help(file.teams_left_out.as_deref().unwrap_or(usual))
}

/// For one of [`File::idle_tweaks`].
pub(crate) fn idle_tweak(file: &File, (team, position, power): &(Team, usize, String)) -> Problem {
    let member = &file.team(*team)[*position];
    let help = match all_of(file.used_by(member, Section::Powers)) {
        none if none.is_empty() => "it has no powers".to_owned(),
        powers => format!("it has {powers}"),
    };
    let problem = team.blame(&member.id, &format!("has no power {} to change", quoted(power)));
    let problem = member.blame(problem).help(help);
    if file.brought_by(member).contains(&(Section::Powers, power)) {
        let path = quoted(&format!("powers.{}", name::in_path(power)));
        return problem.help(format!(
            "the powers of the rules, of statuses and of summons are the same for all: change {path}"
        ));
    }
    problem
}
