//! Why values that are each valid give no scenario together, in words.

use crate::diagnostic::Problem;
use crate::model::Team;
use crate::scenario::file::File;
use crate::value::name::Section;
use crate::words::{all_of, quoted};

pub(super) fn no_teams() -> Problem {
    Problem::new("the scenario has no teams").help(
        "add a [teams] table, with a = [\"HERO\"] and b = [\"HERO\"]; only `tournament` needs none",
    )
}

/// Refuses a setting that feeds a formula which is gone, and names its key.
pub(crate) fn check_rules(file: &File) -> Result<(), (&str, Problem)> {
    let Some((field, _)) = file.rules.iter().find(|(field, _)| !file.has_use_for(field)) else {
        return Ok(());
    };
    let (key, formula) = (field.key.as_str(), field.feeds);
    let cause = match file.rules.get(formula) {
        Some(_) => format!("which `rules.{formula}` replaces"),
        None => "and a game with its own `health` has none".to_owned(),
    };
    let problem = Problem::new(format!("`{key}` feeds the built-in `{formula}`, {cause}"));
    Err((key, problem.help(format!("remove it, and say what you mean in the formula `{formula}`"))))
}

/// For one of [`File::idle_tweaks`].
pub(crate) fn idle_tweak(file: &File, (team, position, power): &(Team, usize, String)) -> Problem {
    let member = &file.team(*team)[*position];
    let help = match all_of(file.used_by(member, Section::Powers)) {
        none if none.is_empty() => "it has no powers".to_owned(),
        powers => format!("it has {powers}"),
    };
    member
        .blame(team.blame(&member.id, &format!("has no power {} to change", quoted(power))))
        .help(help)
}
