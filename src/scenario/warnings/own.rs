//! Likely mistakes that only a game with its own rules can have.

use super::Warning;
use super::battle::{does_more, is_adjusted, is_changed};
use crate::diagnostic::Problem;
use crate::model::program::{Amount, Operation, Rule};
use crate::model::{Duration, Power, Scenario, Team};
use crate::scenario::file::File;
use crate::scenario::file::names_read::NamesRead;
use crate::scenario::resolve;
use crate::value::Value;
use crate::value::kind::Field;
use crate::words::{all_of, quoted};

/// The keys that mean nothing without space.
const SPATIAL: [&str; 6] = ["range", "radius", "at", "pace", "start_distance", "formation"];

/// Such as a divisor that can be 0.
pub(crate) fn doubts(file: &File, scenario: &Scenario) -> Vec<Warning> {
    let mut doubts = scenario.doubts();
    for (.., member) in file.members() {
        let hero = resolve::member(file, member);
        let count = member.own.get("count").and_then(Value::formula);
        for doubt in
            hero.own.formulas.values().chain(count).flat_map(|it| scenario.game().doubts(it, &hero))
        {
            let is_new = !doubts.iter().any(|known| known.is_in_the_place_of(&doubt));
            doubts.extend(is_new.then_some(doubt));
        }
    }
    let texts = doubts.iter().map(Problem::as_warning);
    texts.map(|text| Warning { key: text.clone(), text }).collect()
}

/// Powers that do less than they say, or that a member can never pay for.
pub(super) fn idle_powers(scenario: &Scenario) -> Vec<Warning> {
    let (compiled, mut warnings) = (scenario.compiled(), Vec::<Warning>::new());
    for (member, fighter) in compiled.cast().iter().enumerate().filter(|_| !scenario.is_built_in())
    {
        for (rule, id) in fighter.rules().filter_map(|rule| Some((rule, rule.power.0?))) {
            let power = &scenario.powers()[id];
            let name = quoted(&power.name);
            let faults = idleness(power, rule).map(str::to_owned).into_iter();
            for fault in faults.chain(shortfall(scenario, member, rule)) {
                let key = format!("{name} {}", fault.split(" by ").next().unwrap_or_default());
                if warnings.iter().all(|warning| warning.key != key) {
                    warnings.push(Warning { key, text: format!("power {name} {fault}") });
                }
            }
        }
    }
    warnings
}

/// Completes "power NAME …".
fn idleness(power: &Power, rule: &Rule) -> Option<&'static str> {
    let (own, has_effect) = (&power.own, rule.modifier().is_some());
    let is_timed = matches!(power.duration, Duration::Rounds(1..)) || !power.stacks;
    let deals_nothing = rule.blow.contains(&Operation::Damage(Amount::Steps(0)));
    if rule.is_never_used() {
        None
    } else if is_timed && !has_effect && rule.gives().next().is_some() {
        Some(
            "has a `duration` or `stacks = false`, but no `effect`; a status lasts for its own `turns` or `rounds`, and stacks up to its `max`",
        )
    } else if is_timed && !has_effect && !own.change.is_empty() {
        Some(
            "has a `duration` or `stacks = false`, but no `effect`, and a `change` is for good; for one that ends, write it under `effect`",
        )
    } else if own.spread && own.strikes.is_none() {
        Some("has `spread`, but strikes only once; give it `strikes`")
    } else if own.retarget && own.strikes.is_none() {
        Some("has `retarget`, but strikes only once; give it `strikes`")
    } else if deals_nothing && !does_more(rule) {
        Some("does nothing; give it or the rules a `damage`, or give it an `effect` or a `change`")
    } else {
        None
    }
}

fn shortfall(scenario: &Scenario, member: usize, rule: &Rule) -> Option<String> {
    let (game, compiled) = (scenario.game(), scenario.compiled());
    // What everyone has need not be for everyone, and a summon may be given other scores.
    let is_common = rule.status.is_some()
        || rule.power.0.is_some_and(|id| scenario.rules().own.powers.contains(&id));
    if is_common || compiled.cast()[member].kind.is_some() {
        return None;
    }
    rule.payment.iter().find_map(|operation| {
        let &Operation::Shift { attribute: score, amount: Amount::Steps(by), .. } = operation else {
            return None;
        };
        let (declared, start) = (&game.attributes()[score], compiled.cast()[member].start[score]);
        let effects = compiled.cast().iter().flat_map(|it| it.rules()).filter_map(Rule::modifier);
        let can_rise = effects.flat_map(|it| &it.parts).any(|&(other, part)| other == score && part > 0)
            || (!declared.is_pool && is_changed(scenario, score))
            || is_adjusted(scenario, score);
        let (id, start_in_words) = (quoted(scenario.id_of(member)), game.score_in_words(score, start.into()));
        let cause = match declared.is_pool {
            true => "a pool never rises above its start; lower the cost, or give the attribute a `max` in place of `pool`",
            false => "nothing raises that; lower the cost, or add an `upkeep`",
        };
        (start < -by && !can_rise).then(|| {
            format!("can never be paid for by {id}, who starts with {start_in_words} {}, and {cause}", declared.name)
        })
    })
}

/// A team that starts with more members than it may have.
pub(super) fn crowded_teams(scenario: &Scenario) -> Option<Warning> {
    let most = scenario.rules().own.team_size? as usize;
    let teams = Team::BOTH.into_iter().take(if scenario.is_dungeon() { 1 } else { 2 });
    let teams = teams.map(|team| (format!("team {}", team.key()), scenario.members(team).len()));
    let fights =
        scenario.fights().iter().map(|it| (format!("fight {}", quoted(&it.name)), it.size));
    let (who, size) = teams.chain(fights).find(|&(_, size)| size > most)?;
    let text = format!(
        "{who} has {size} members, and `team_size` is {most}; all of them fight, but raise it to leave room for summons and revivals"
    );
    Some(Warning { key: "team_size".into(), text })
}

/// What is written, and that no battle will read.
pub(crate) fn idle_keys(file: &File) -> Vec<String> {
    let (mut warnings, reading) = (Vec::new(), NamesRead::of(file));
    for (field, value) in file.rules.iter() {
        if let Some(name) = field.key.strip_prefix("let.").filter(|name| !reading.has(name)) {
            let problem = Problem::new(format!("no formula reads `{name}`"));
            let problem = problem.help("check its spelling, or remove it");
            let placed = value.formula().into_iter().fold(problem, |it, formula| formula.blame(it));
            warnings.push(placed.as_warning());
        }
    }
    // Whoever wrote `space = false` knows what it does.
    if !file.has_space() && file.rules.get("space").is_none() {
        // Heroes may have an attribute of their own that is called `range`.
        let is_score = |it: &Field| !it.basic && file.glossary.game.number_of(&it.key).is_some();
        let is_written = |key: &&str| {
            file.written().any(|(it, _)| it.key.split('.').next() == Some(key) && !is_score(it))
        };
        let keys = all_of(SPATIAL.into_iter().filter(is_written));
        warnings.extend((!keys.is_empty()).then(|| {
            format!("a game with its own `health` has no space, so nothing reads {keys}; set `rules.space` to true, or to false if you mean that")
        }));
    }
    warnings
}
