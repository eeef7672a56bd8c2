//! Why values that are each valid give no scenario together, in words.

use crate::diagnostic::Problem;
use crate::model::Team;
use crate::scenario::file::File;
use crate::scenario::keys::record::Record;
use crate::value::Value;
use crate::value::kind::PERMANENT;
use crate::value::name::{NONE, Section};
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

/// Refuses keys of a power that contradict each other.
pub(crate) fn check_power(name: &str, power: &Record) -> Result<(), Problem> {
    let refuse = |fault: &str, help: &str| {
        Err(Problem::new(format!("power {} {fault}", quoted(name))).help(help))
    };
    let says = |key, word| power.get(key).and_then(Value::as_text) == Some(word);
    let is = |key, flag| power.get(key) == Some(&Value::Bool(flag));
    if is("stacks", false) && says("duration", PERMANENT) {
        let help = "a permanent effect applies each time it lands: let it stack, or give it a duration in rounds";
        return refuse("is permanent, so it cannot have `stacks = false`", help);
    }
    let own = || power.iter().map(|(field, _)| field).filter(|field| !field.basic);
    if own().next().is_none() {
        return Ok(());
    }
    let has = |key| power.get(key).is_some() && !says(key, NONE);
    let is_unclear = own().any(|it| it.key.starts_with("change.") || it.key.starts_with("effect."));
    let of_many = [
        ("type = \"multiple\"", says("type", "multiple")),
        ("affects = \"allies\"", says("affects", "allies")),
        ("spread", is("spread", true)),
        ("target", has("target")),
    ];
    if has("damage") && !says("affects", "enemies") {
        let help = "give it `affects = \"enemies\"`, or heal with `change`";
        refuse("has `damage`, but is not aimed at enemies", help)
    } else if is_unclear && !has("damage") && power.implied("affects").is_some() {
        let help = "write affects = \"enemies\", \"allies\" or \"self\": a change, or an effect on a declared attribute, may help or harm";
        refuse("must say whom it `affects`", help)
    } else if let Some((key, _)) = of_many.iter().find(|(_, has)| *has && is("reaction", true)) {
        let help = "a reaction's one target is the attacker, or its user with affects = \"self\"";
        refuse(&format!("is a reaction, so it cannot have `{key}`"), help)
    } else if has("radius") && !says("type", "multiple") {
        refuse("has a `radius`, but only one target", "give it type = \"multiple\"")
    } else if has("effect_when") && !power.iter().any(|(it, _)| it.key.starts_with("effect.")) {
        let help =
            "give it one; to make a `change` depend on something, write `condition ? amount : 0`";
        refuse("has `effect_when`, but no `effect`", help)
    } else {
        Ok(())
    }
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
