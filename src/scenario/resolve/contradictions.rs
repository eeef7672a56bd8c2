//! Keys that are each valid, and cannot work together.

use crate::diagnostic::Problem;
use crate::model::{Affects, Declared, Order};
use crate::scenario::file::File;
use crate::scenario::file::glossary::Bearer;
use crate::scenario::keys::Worded;
use crate::scenario::keys::record::Record;
use crate::value::Value;
use crate::value::kind::PERMANENT;
use crate::value::name::{NONE, Section};
use crate::words::quoted;

/// What completes "power NAME …", and the remedy.
type Fault = (String, String);

fn fault(what: impl Into<String>, help: impl Into<String>) -> Option<Fault> {
    Some((what.into(), help.into()))
}

pub(crate) fn check_definition(
    file: &File,
    section: Section,
    name: &str,
    record: &Record,
) -> Result<(), Problem> {
    let found = match section {
        Section::Powers => of_power(record).or_else(|| of_occasion(file, record)),
        Section::Statuses if record.says("turns") && record.says("rounds") => {
            fault("has both `turns` and `rounds`", "remove one of the two, or set it to `none`")
        }
        _ => None,
    };
    let found = found.or_else(|| Some(misplaced(file, section, record)?.1));
    refuse(&format!("{} {}", section.noun(), quoted(name)), found)
}

pub(crate) fn check_member(file: &File, id: &str, own: &Record) -> Result<(), Problem> {
    refuse(&format!("member {}", quoted(id)), misplaced(file, Section::Heroes, own).map(|it| it.1))
}

/// Names the key that is at fault.
pub(crate) fn check_rules(file: &File) -> Result<(), (&str, Problem)> {
    if let Some((field, _)) = file.rules.iter().find(|(field, _)| !file.has_use_for(field)) {
        let (key, formula) = (field.key.as_str(), field.feeds);
        let cause = match file.rules.get(formula) {
            Some(_) => format!("which `rules.{formula}` replaces"),
            None => "and a game with its own `health` has none".to_owned(),
        };
        let problem = Problem::new(format!("`{key}` feeds the built-in `{formula}`, {cause}"));
        let help = format!("remove it, and say what you mean in the formula `{formula}`");
        return Err((key, problem.help(help)));
    }
    let (key, found) = match (has_clock(file), file.rules.says("tempo")) {
        (true, false) => (
            "order",
            fault(
                "has the clock, but no `tempo`",
                "say how fast a meter fills: tempo = \"a.speed\"",
            ),
        ),
        (false, true) => (
            "tempo",
            fault(
                "has a `tempo`, which only the clock reads",
                "write order = \"clock\", or remove `tempo`, or set it to `none`",
            ),
        ),
        _ => match misplaced(file, Section::Powers, &file.rules) {
            Some((key, found)) => (key, Some(found)),
            None => return Ok(()),
        },
    };
    refuse("[rules]", found).map_err(|problem| (key, problem))
}

pub(crate) fn has_clock(file: &File) -> bool {
    file.rules.is("order", Order::Clock.word())
}

fn refuse(subject: &str, found: Option<Fault>) -> Result<(), Problem> {
    found.map_or(Ok(()), |(what, help)| Err(Problem::new(format!("{subject} {what}")).help(help)))
}

fn of_power(power: &Record) -> Option<Fault> {
    let has = |key| power.get(key).is_some() && !power.is(key, NONE);
    // A power attribute may have the name of a later key.
    let says_key = |key| power.says(key) && power.iter().any(|(it, _)| it.key == key && it.yields);
    let is_multiple = power.is("type", "multiple");
    let of_many = [
        ("type = \"multiple\"", is_multiple),
        (
            "affects = \"allies\"",
            power.is("affects", "allies") && power.implied("affects").is_none(),
        ),
        ("spread", power.says("spread")),
        ("target", has("target")),
        ("retarget", says_key("retarget")),
        ("revive", says_key("revive")),
    ];
    if power.says("stacks") && power.is("duration", PERMANENT) {
        let help = "a permanent effect applies each time it lands: let it stack, or give it a duration in rounds";
        fault("is permanent, so it cannot have `stacks = false`", help)
    } else if let Some((key, _)) = of_many.iter().find(|(_, has)| *has && power.says("reaction")) {
        let help = "a reaction's one target is the attacker, or its user with affects = \"self\"";
        fault(format!("is a reaction, so it cannot have `{key}`"), help)
    } else if has("radius") && !is_multiple {
        fault("has a `radius`, but only one target", "give it type = \"multiple\"")
    } else if says_key("area") && !is_multiple {
        fault("has an `area`, but only one target", "give it type = \"multiple\"")
    } else if says_key("area") && has("radius") {
        fault(
            "has both an `area` and a `radius`",
            "remove one of the two: `area` can read `distance`",
        )
    } else if has("effect_when") && !power.has_under("effect") {
        let help =
            "give it one; to make a `change` depend on something, write `condition ? amount : 0`";
        fault("has `effect_when`, but no `effect`", help)
    } else if power.get("summon.hero").is_none()
        && power.iter().any(|(it, _)| it.key.starts_with("summon.") && power.says(&it.key))
    {
        fault("has a `summon` of nobody", "name the hero: summon = { hero = \"NAME\" }")
    } else if says_key("revive") && has("damage") {
        let help = "its target is down when the blow lands: deal the damage with another power";
        fault("has both `revive` and `damage`", help)
    } else {
        None
    }
}

/// What doesn't suit when a power is used, or leaves it unclear on whom.
fn of_occasion(file: &File, record: &Record) -> Option<Fault> {
    let is_of_an_event = ["it", "other"].iter().any(|word| record.is("affects", word));
    if record.iter().all(|(field, _)| field.basic) && !is_of_an_event {
        return None;
    }
    let power = file.keys.power.build(record);
    let (is_trigger, is_aura) = (!power.own.on.is_empty(), !power.own.aura.is_empty());
    let suits_an_aura = |key: &str| {
        ["affects", "when", "type", "range"].contains(&key)
            || key.starts_with("aura.")
            || file.glossary.place(Bearer::Powers, key).is_some()
    };
    let said = || record.iter().map(|(field, _)| field.key.as_str()).filter(|it| record.says(it));
    let (is_implied, usual) = (record.implied("affects").is_some(), power.usual_affects());
    let harms = record.get("damage").is_some() || power.own.as_attack == Some(true);
    let goes_either_way = record.iter().any(|(it, _)| {
        !it.basic && (it.key.starts_with("change.") || it.key.starts_with("effect."))
    });
    let say = "must say whom it `affects`";
    if let Some(key) = said().find(|key| is_aura && !suits_an_aura(key)) {
        let help =
            "an aura has only `affects`, `when` and its modifiers: move the rest to another power";
        fault(format!("is an aura, so it cannot have `{key}`"), help)
    } else if let Some(key) =
        said().find(|key| is_trigger && ["priority", "weight", "reaction"].contains(key))
    {
        let help = "every usable trigger is used, in the order listed: remove it, and narrow the trigger with `when`";
        fault(format!("is a trigger, so it cannot have `{key}`"), help)
    } else if is_of_an_event && !is_trigger {
        let help = "give it an `on`, such as on = \"is hit\", or aim it at \"enemies\", \"allies\" or \"self\"";
        fault(format!("affects `{}`, but is no trigger", power.affects.word()), help)
    } else if is_implied && usual.is_some() && (harms || usual != Some(power.affects)) {
        let parties = if is_trigger { "\"other\", \"it\", " } else { "" };
        fault(say, format!("write affects = {parties}\"enemies\", \"allies\" or \"self\""))
    } else if is_implied && usual.is_none() && goes_either_way && record.get("damage").is_none() {
        let help = "write affects = \"enemies\", \"allies\" or \"self\": a change, or an effect on a declared attribute, may help or harm";
        fault(say, help)
    } else if power.own.revive.is_some() && !is_trigger && power.affects == Affects::Caster {
        let help =
            "one who is down has no turn: write affects = \"allies\", or give it on = \"falls\"";
        fault("can never `revive` its own user", help)
    } else {
        None
    }
}

/// The first key that names something which cannot be set or changed there.
fn misplaced<'a>(file: &File, section: Section, record: &'a Record) -> Option<(&'a str, Fault)> {
    let game = &file.glossary.game;
    let declared = |name: &str| game.number_of(name).map(|number| &game.attributes()[number]);
    let is = |name: &str, test: fn(&Declared) -> bool| declared(name).is_some_and(test);
    let judge = |key: &str, value: &Value| {
        let (group, name) = key.rsplit_once('.').unwrap_or(("", key));
        let is_status = file.defines(Section::Statuses, name);
        let sets = match group {
            "" => section == Section::Heroes,
            _ => ["effect", "aura", "summon"].contains(&group),
        };
        let has = format!("has `{key}`");
        match group {
            _ if sets && is(name, |it| it.is_team) => fault(
                format!("{has}, but `{name}` is one value for a whole team"),
                "it starts at its default, and only a `change`, a `cost` or an `upkeep` moves it",
            ),
            "change.a.start" | "change.b.start" if !is(name, |it| it.is_pool) => fault(
                format!("{has}, but `{name}` is no pool"),
                format!("leave out `start.`, or give `{name}` pool = true under [attributes]"),
            ),
            "change.a" | "change.b" if declared(name).is_none() && !is_status => {
                match game.tags().find(|(tag, _)| *tag == name) {
                    Some((_, statuses)) if value.as_f64().is_some_and(|it| it > 0.0) => fault(
                        format!("{has} above 0, but a tag can only take stacks away"),
                        format!(
                            "give a status by its name, such as `{}`",
                            game.statuses()[statuses[0]]
                        ),
                    ),
                    None if name == "meter" && !has_clock(file) => fault(
                        format!("{has}, but only the clock has a `meter`"),
                        "write order = \"clock\" under [rules], or declare the attribute",
                    ),
                    _ => None,
                }
            }
            _ => None,
        }
    };
    let mut said = record.iter().filter(|(field, value)| field.default.as_ref() != Some(value));
    said.find_map(|(field, value)| Some((field.key.as_str(), judge(&field.key, value)?)))
}
