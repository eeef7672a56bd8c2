//! Keys of one definition that cannot work together.

use crate::diagnostic::Problem;
use crate::scenario::file::File;
use crate::scenario::keys::record::Record;
use crate::value::Value;
use crate::value::kind::PERMANENT;
use crate::value::name::{NONE, Section};
use crate::words::quoted;

pub(crate) fn check_definition(
    file: &File,
    section: Section,
    name: &str,
    record: &Record,
) -> Result<(), Problem> {
    match section {
        Section::Powers => check_power(file, name, record),
        _ => Ok(()),
    }
}

/// Refuses keys of a power that contradict each other.
fn check_power(file: &File, name: &str, power: &Record) -> Result<(), Problem> {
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
    if is_unclear
        && file.keys.power.build(power).usual_affects().is_none()
        && !has("damage")
        && power.implied("affects").is_some()
    {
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
