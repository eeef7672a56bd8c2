//! Statuses, triggers and rules that are written, and can play no part whoever fights.

use std::collections::HashSet;
use std::sync::Arc;

use crate::diagnostic::Problem;
use crate::formula::Formula;
use crate::model::{Affects, Changed, Cue, Happening, Power, Side, Whose};
use crate::scenario::file::File;
use crate::scenario::file::names_read::NamesRead;
use crate::scenario::file::origin::Origins;
use crate::scenario::keys::record::Record;
use crate::scenario::resolve::{self, contradictions::has_clock};
use crate::value::Value;
use crate::value::kind::Field;
use crate::value::name::Section;
use crate::words::{all_of, quoted};

pub(crate) fn of_file(file: &File, origins: &Origins) -> Vec<String> {
    if !file.has_later_keys() {
        return Vec::new();
    }
    let (survey, mut warnings) = (Survey::of(file), Vec::new());
    for section in [Section::Statuses, Section::Powers] {
        for name in file.names(section) {
            let record = file.definition(section, name);
            let fault = rounded_modifier(record).or_else(|| match section {
                Section::Statuses => survey.of_status(name),
                _ => {
                    let power = resolve::power(file, name, record);
                    let is_unaimed = record.implied("affects").is_some();
                    survey.of_power(&power).or_else(|| misaimed(&power).filter(|_| is_unaimed))
                }
            });
            warnings.extend(fault.map(|fault| {
                let problem = Problem::new(format!("{} {} {fault}", section.noun(), quoted(name)));
                let span = origins.names.get(&(section, name.to_owned()));
                span.into_iter().fold(problem, Problem::at).as_warning()
            }));
        }
    }
    let of_initiative = ["initiative", "initiative_die", "reroll_initiative"].into_iter();
    let keys = all_of(of_initiative.filter(|key| has_clock(file) && file.rules.says(key)));
    if !keys.is_empty() {
        warnings.push(format!(
            "on the clock nothing reads {keys}; for a head start, change `a.meter` on \"fight starts\""
        ));
    }
    warnings
}

/// A fraction in a status's effect or an aura, such as a cell's `-30%`, where scores are whole.
fn rounded_modifier(record: &Record) -> Option<String> {
    let is_rounded = |(field, value): &(&Arc<Field>, &Value)| {
        ["effect.", "aura."].iter().any(|group| field.key.starts_with(group))
            && field.step == Some(1.0)
            && value.as_f64().is_some_and(|it| it.fract() != 0.0)
    };
    let (field, value) = record.iter().find(is_rounded)?;
    Some(format!(
        "has {} = {value}, which is rounded down to a whole number; for a share, write a formula such as \"a.speed * {value}\"",
        field.key
    ))
}

/// Of a trigger that doesn't say whom it affects, and so affects its owner.
fn misaimed(Power { own, .. }: &Power) -> Option<String> {
    let is_at_a_fall = |cue: &Cue| cue.happening == Happening::Fall && !cue.is_of_the_doer;
    let is_a_blow = |cue: &Cue| {
        cue.is_of_the_doer && matches!(cue.happening, Happening::Attack | Happening::Hit)
    };
    let gives_to_b = own.change.keys().any(|it| matches!(it, (Side::B, Changed::Status(_))));
    let cue = own.on.first().filter(|_| own.on.len() == 1)?;
    if own.revive.is_some() && is_at_a_fall(cue) && matches!(cue.whose, Whose::Ally | Whose::Enemy)
    {
        Some("can revive only its owner; for whoever fell, write affects = \"it\"".into())
    } else {
        (gives_to_b && is_a_blow(cue)).then(|| {
            "gives its status to its own owner; write affects = \"other\" for whoever is struck, or else \"self\"".into()
        })
    }
}

/// Whether a `revive` is below 1, or reads the health of its target, which is 0.
fn gives_no_health(revive: &Formula, health: &str) -> bool {
    revive.text().parse().is_ok_and(|it: f64| it < 1.0)
        || revive.names().any(|name| name.strip_prefix("b.") == Some(health))
}

fn is_a_lost_fraction(((_, changed), amount): (&(Side, Changed), &Formula)) -> bool {
    matches!(changed, Changed::Status(_) | Changed::Slot)
        && amount.text().parse().is_ok_and(|it: f64| it > 0.0 && it < 1.0)
}

/// What anything in a file can do.
struct Survey<'a> {
    file: &'a File,
    reading: NamesRead,
    given: HashSet<&'a str>,
    can_happen: [bool; Happening::WORDS.len()],
}

impl<'a> Survey<'a> {
    fn of(file: &'a File) -> Self {
        let game = &file.glossary.game;
        let health = &game.attributes()[game.health()].name;
        let healing = ["change.a", "change.b", "upkeep"].map(|group| format!("{group}.{health}"));
        let any = |test: &dyn Fn(&str, &Value) -> bool| {
            file.written()
                .any(|(it, value)| it.default.as_ref() != Some(value) && test(&it.key, value))
        };
        let can_happen = Happening::WORDS.map(|(happening, ..)| match happening {
            Happening::Miss => {
                !game.is_blank() || any(&|key, value| key == "hit" && *value != Value::Bool(true))
            }
            Happening::Heal => any(&|key, value| {
                healing.iter().any(|it| it == key) && value.as_f64().is_none_or(|by| by > 0.0)
            }),
            Happening::Arrival => any(&|key, _| ["summon.hero", "revive"].contains(&key)),
            Happening::FightEnd => file.fights().len() > 1 || file.teams.is_none(),
            _ => true,
        });
        let named = file.written().flat_map(|(field, value)| field.leads_to(value));
        let given = named.filter(|it| it.0 == Section::Statuses).map(|it| it.1).collect();
        Self { file, reading: NamesRead::of(file), given, can_happen }
    }

    /// Completes "status NAME …".
    fn of_status(&self, name: &str) -> Option<String> {
        let (file, status) = (self.file, self.file.definition(Section::Statuses, name));
        let mut words = status.names("tags").into_iter().flatten().chain([name]);
        let is_read = words.any(|word| self.reading.has(&format!("a.{word}")));
        let mut powers = status.names("powers").into_iter().flatten();
        let reads_potency = |power: &str| {
            let keys = file.definition(Section::Powers, power).iter().chain(file.rules.iter());
            keys.filter_map(|(_, it)| it.formula()).any(|it| it.names().any(|it| it == "potency"))
        };
        let most = status.get("max").and_then(Value::as_f64).unwrap_or(f64::MAX);
        let mut starts = file.written().filter(|(field, _)| field.key == name);
        if starts.any(|(_, stacks)| stacks.as_f64().is_some_and(|it| it > most)) {
            Some("has a `max` below the stacks that someone starts with; raise it, or start with fewer".into())
        } else if !self.given.contains(name) {
            Some(format!(
                "is given by nothing; give it in a power with change = {{ b.{name} = 1 }}, or remove it"
            ))
        } else if !is_read && !status.says("powers") && !status.has_under("effect") {
            Some(format!(
                "does nothing, and no formula reads it; give it an `effect` or `powers`, or read `a.{name}` in a formula"
            ))
        } else if status.says("potency") && !powers.any(reads_potency) {
            Some("has a `potency` that none of its `powers` reads; read it in a trigger, or remove it".into())
        } else {
            None
        }
    }

    /// Completes "power NAME …".
    fn of_power(&self, power: &Power) -> Option<String> {
        let (own, first) = (&power.own, power.own.on.first());
        let is_silent = own.on.iter().all(|cue| !self.can_happen[cue.happening as usize]);
        let is_at_its_fall = own.on.iter().all(|cue| {
            (cue.happening, cue.whose, cue.is_of_the_doer) == (Happening::Fall, Whose::Own, false)
        });
        let game = &self.file.glossary.game;
        let health = &game.attributes()[game.health()].name;
        let brings_someone = own.summon.is_some() || own.revive.is_some();
        match first.map(|cue| cue.happening) {
            Some(happening) if is_silent => Some(format!(
                "can never fire, as {}, or choose another event",
                match happening {
                    Happening::Miss => "no attack can miss; give the rules a `hit`",
                    Happening::Heal => "nothing heals; raise health with a `change` or an `upkeep`",
                    Happening::FightEnd => "a fight ends only where another follows; add [[fights]]",
_ => "nobody is summoned or revived; add a `summon` or a `revive`",
                }
            )),
            Some(_)
                if is_at_its_fall
                    && matches!(power.affects, Affects::Caster | Affects::It)
                    && !brings_someone =>
            {
                Some("affects only its owner, who is down by then; say whom it `affects`, or give it a `summon` or a `revive`".into())
            }
            _ if power.is_passive() && power.range != Power::plain("").range => {
                Some("has a `range`, but triggers and auras reach any distance; read `distance` in its `when`".into())
            }
            Some(_) if own.overrides.target.is_some() && matches!(power.affects, Affects::It | Affects::Other) => {
                Some("has a `target`, but its event leaves it one candidate; remove that, or let it affect \"enemies\"".into())
            }
            _ if own.revive.as_ref().is_some_and(|it| gives_no_health(it, health)) => {
                Some(format!("revives with a fraction, or with the health of one who has none; for half, write \"b.start.{health} / 2\""))
            }
            _ if own.change.iter().any(is_a_lost_fraction) => {
                Some("changes stacks or a slot by less than 1, which is rounded down to nothing; for a chance, write \"chance(50) ? 1 : 0\"".into())
            }
            _ if !own.aura.is_empty() && own.aura.values().all(|it| it.text() == "0") => {
                Some("is an aura of 0, which is never used and changes nothing; if it is no aura, leave `aura` out".into())
            }
            _ => None,
        }
    }
}
