//! Signs that a battle won't go as its designer means it to.

use super::Warning;
use crate::model::Attribute::{Endurance, Speed};
use crate::model::program::{Adjusted, Among, Expression, Input, Operation, Rule, Supplied, slot};
use crate::model::{
    Affects, Changed, Changes, Movement, Power, PowerType, Rounding, Scenario, Team,
};
use crate::words::{listing, quoted};

/// How many supers or pairings one warning names.
const SHOWN: usize = 3;

/// One super's attack on another, at their starting values.
pub(crate) struct Opening {
    /// In 100.
    pub hit_chance: i32,
    /// The mean of many hits, which has a fraction only under `"carry"`.
    pub damage: f64,
    /// Before rounding and `min_damage`.
    exact: f64,
}

impl Opening {
    pub(crate) fn new(scenario: &Scenario, attacker: usize, defender: usize) -> Self {
        let rules = scenario.rules();
        let [attacker, defender] =
            [attacker, defender].map(|member| scenario.supers()[member].starting_scores());
        let hit = rules.damage(attacker, defender, 0);
        let exact = f64::from(hit.raw * hit.factor) / f64::from(rules.damage_divisor);
        let carries = rules.damage_rounding == Rounding::Carry;
        let damage = if carries { exact.max(rules.min_damage.into()) } else { hit.amount.into() };
        Self { hit_chance: rules.needed_to_hit(attacker, defender).clamp(0, 100), damage, exact }
    }
}

/// Completes "power NAME …".
pub(super) fn oddity(power: &Power) -> Option<&'static str> {
    let harmful = !power.effect.is_none() && power.effect.0.iter().all(|&part| part <= 0);
    // More of a declared attribute may be good or bad, and a change may go either way.
    let own = &power.own;
    let is_plain = own.effect.is_empty() && own.change.is_empty() && own.aura.is_empty();
    let is_plain = is_plain && own.summon.is_none() && own.revive.is_none();
    let deals_damage = own.overrides.damage.is_some();
    match power.affects {
        Affects::Enemies if is_plain && power.effect.is_helpful() => Some(
            "has a helpful effect but affects enemies; set `affects` to \"self\" or \"allies\", or make the effect negative",
        ),
        Affects::Enemies => None,
        Affects::Caster if power.kind == PowerType::Multiple => Some(
            "is \"multiple\" but affects only self; set `affects` to \"allies\" to reach the team",
        ),
        Affects::It | Affects::Other if power.kind == PowerType::Multiple => Some(
            "is \"multiple\" but affects only one member; set `affects` to \"enemies\" or \"allies\" to reach a team",
        ),
        _ if deals_damage && own.on.is_empty() && own.as_attack.is_none() => Some(
            "has `damage` but affects its own side; set `affects` to \"enemies\", heal with `change`, or write `as_attack = false` if you mean that",
        ),
        _ if !is_plain || deals_damage || power.is_attack() || own.when.is_some() => None,
        _ if !own.on.is_empty() => power.effect.is_none().then_some(
            "does nothing when it fires; give it a `damage`, a `change`, an `effect`, a `summon` or a `revive`",
        ),
        _ if harmful => Some(
            "has a harmful effect but affects its own side; set `affects` to \"enemies\", or make the effect positive",
        ),
        _ if power.effect.is_none() => Some(
            "has no effect and is not aimed at enemies, so it only wastes a turn; give it an `effect`",
        ),
        _ => None,
    }
}

pub(super) fn stalemates(scenario: &Scenario) -> Vec<Warning> {
    let name = |member: usize| {
        format!("{} ({})", quoted(&scenario.supers()[member].id), scenario.team_of(member).key())
    };
    let (mut misses, mut harmless, mut stranded) = (Vec::new(), Vec::new(), Vec::new());
    let (mut peaceful, mut rounding_helps) = (Team::BOTH.to_vec(), false);
    let (is_own, steady) = (!scenario.is_built_in(), Steady::new(scenario));
    for attacker in 0..scenario.supers().len() {
        let powers = scenario.choices(attacker).iter().map(|&power| &scenario.powers()[power]);
        let is_aimed = |power: &&Power| power.affects == Affects::Enemies && !power.is_passive();
        let attacks: Vec<_> = powers.filter(is_aimed).collect();
        let Some(range) = attacks.iter().map(|power| power.range).reduce(f32::max) else {
            continue;
        };
        let (team, drains) =
            (scenario.team_of(attacker), attacks.iter().any(|power| power.effect[Endurance] < 0));
        peaceful.retain(|&other| other != team);
        for defender in scenario.members(team.other()) {
            if is_own {
                let [may_hit, may_hurt] = prospects(scenario, &steady, attacker, defender);
                misses.extend((!may_hit).then_some([attacker, defender]));
                harmless.extend((may_hit && !may_hurt).then_some([attacker, defender]));
                continue;
            }
            match Opening::new(scenario, attacker, defender) {
                Opening { hit_chance: 0, .. } => misses.push([attacker, defender]),
                Opening { damage: 0.0, exact, .. } if !drains => {
                    harmless.push([attacker, defender]);
                    rounding_helps |= exact > 0.0;
                }
                _ => {}
            }
        }
        if !can_reach(scenario, attacker, range) {
            stranded.push(name(attacker));
        }
    }
    // Triggers, statuses and summons can do a team's fighting.
    for member in scenario.compiled().cast() {
        let fights =
            |it: &Rule| it.is_hostile() || matches!(it.selection.among, Among::It | Among::Other);
        peaceful.retain(|&team| team != member.team || !member.rules().any(fights));
    }
    let pairs = |pairs: Vec<[usize; 2]>, verb: &str| {
        let describe = |&[attacker, defender]: &[usize; 2]| {
            format!("{} can never {verb} {}", name(attacker), name(defender))
        };
        // Of thousands of pairs, only the few that are shown are put into words.
        let words = pairs.iter().take(SHOWN).map(describe).chain(std::iter::repeat(String::new()));
        listing(words.take(pairs.len()), SHOWN)
    };
    let peaceful = listing(peaceful.into_iter().map(|team| format!("team {}", team.key())), 2);
    let rounding = if rounding_helps { " or another `rules.damage_rounding`" } else { "" };
    let [to_hit, to_hurt] = match is_own {
        true => [
            "look at `hit` and the attributes that it reads",
            "give the attack or the rules a `damage` that can come to 1",
        ],
        false => [
            "narrow the gap in speed + agility, or raise `rules.hit_base`",
            "raise strength + speed, or set `rules.min_damage`",
        ],
    };
    [
        (pairs(misses, "hit"), format!(" at their starting values; {to_hit}")),
        (pairs(harmless, "hurt"), format!(" at their starting values; {to_hurt}{rounding}")),
        (listing(stranded, SHOWN), " can never get in range unless an enemy comes closer; raise speed or range, or start nearer".into()),
        (peaceful, " cannot attack; give someone a power that affects enemies".into()),
    ]
    .into_iter()
    .filter(|(subject, _)| !subject.is_empty())
    .map(|(subject, rest)| Warning { key: rest.replace(rounding, ""), text: subject + &rest })
    .collect()
}

/// In own rules, whether any attack of one super may hit another, and may do it harm. Where the
/// first round says nothing of the later ones, it may.
fn prospects(scenario: &Scenario, steady: &Steady, attacker: usize, defender: usize) -> [bool; 2] {
    let compiled = scenario.compiled();
    let attacks =
        compiled.cast()[attacker].rules().filter(|it| it.is_hostile() && !it.is_never_used());
    let mut each = attacks.map(|attack| {
        let matchup = attack.power.0.and_then(|power| compiled.matchup(attacker, power, defender));
        let Some(matchup) = matchup else { return [true; 2] };
        let hit = attack.blow.iter().find(|it| matches!(it, Operation::Test(_)));
        let damage = attack.locals().find(|&(slot, _)| slot == slot::EXACT).map(|(_, it)| it);
        let may_hit =
            !steady.holds_for(attack, hit.and_then(Operation::expression)) || matchup.may_hit();
        let may_hurt = !steady.holds_for(attack, damage) || matchup.may_hurt();
        [may_hit, may_hit && (may_hurt || does_more(attack))]
    });
    let mut found = each.next().unwrap_or([true; 2]);
    while let Some([may_hit, may_hurt]) = (!found[1]).then(|| each.next()).flatten() {
        found = [found[0] || may_hit, may_hurt];
    }
    found
}

/// For each attribute, whether no battle changes its current value, and its starting one.
struct Steady(Vec<[bool; 2]>);

impl Steady {
    fn new(scenario: &Scenario) -> Self {
        let of = |score| {
            [
                score != scenario.game().health() && !is_changed(scenario, score),
                !is_adjusted(scenario, score),
            ]
        };
        Self((0..scenario.game().attributes().len()).map(of).collect())
    }

    /// Whether a formula that somebody wrote reads nothing that a battle changes.
    fn holds_for(&self, rule: &Rule, formula: Option<&Expression>) -> bool {
        let own = || {
            formula.filter(|it| Supplied::of(it).is_none()).into_iter().flat_map(Expression::inputs)
        };
        let is_named =
            |it: &&Expression| it.key().starts_with("let.") || it.key().starts_with("once.");
        let names = rule.locals().map(|(_, value)| value).filter(is_named);
        let names = names.filter(|_| own().any(|input| matches!(input, Input::Local(_))));
        own().chain(names.flat_map(Expression::inputs)).all(|input| match input {
            Input::Current(_, score) => self.0[score][0],
            Input::Start(_, score) => self.0[score][1],
            other => matches!(other, Input::Local(_)),
        })
    }
}

/// Whether its blow does anything besides damage.
pub(super) fn does_more(rule: &Rule) -> bool {
    use Operation::{Adjust, Give, Modify, Revive, Shift, Summon};
    rule.blow.iter().any(|it| {
        matches!(
            it,
            Shift { .. } | Modify { .. } | Adjust { .. } | Give { .. } | Revive(_) | Summon { .. }
        )
    })
}

/// Whether an upkeep, a `change` or an effect on a declared attribute can move a score.
pub(super) fn is_changed(scenario: &Scenario, score: usize) -> bool {
    let (rules, mut powers) = (&scenario.rules().own, scenario.powers().iter().map(|it| &it.own));
    let moves = |changes: &Changes| changes.keys().any(|key| key.1 == Changed::Score(score));
    rules.upkeep.contains_key(&score)
        || moves(&rules.change)
        || powers.any(|it| it.effect.contains_key(&score) || moves(&it.change))
        || is_adjusted(scenario, score)
}

/// Whether an aura, a status or growth can move a score, even that of a pool.
pub(super) fn is_adjusted(scenario: &Scenario, score: usize) -> bool {
    let rules = scenario.compiled().cast().iter().flat_map(|member| member.rules());
    rules.flat_map(Rule::operations).any(|it| {
        matches!(it, Operation::Adjust { what: Adjusted::Start(attribute) | Adjusted::Aura { attribute, .. }, .. } if *attribute == score)
    })
}

/// Whether a super could walk into range of an enemy that stood still, before the last round.
fn can_reach(scenario: &Scenario, member: usize, range: f32) -> bool {
    let (rules, supers, team) = (scenario.rules(), scenario.supers(), scenario.team_of(member));
    let has_own_pace = rules.own.game.is_blank() || rules.own.pace.is_some();
    if !rules.own.has_space() || has_own_pace || is_changed(scenario, Speed as usize) {
        return true;
    }
    let hastens = |giver: usize| {
        scenario.choices(giver).iter().map(|&power| &scenario.powers()[power]).any(|power| {
            power.effect[Speed] > 0
                && power.affects == if giver == member { Affects::Caster } else { Affects::Allies }
        })
    };
    let walk = supers[member].starting_scores()[Speed] as f32 * rules.max_rounds as f32;
    let within_a_walk =
        |enemy: usize| supers[member].location.is_in_range(supers[enemy].location, range + walk);
    rules.movement == Movement::Unlimited
        || scenario.members(team.other()).any(within_a_walk)
        || scenario.members(team).any(hastens)
}
