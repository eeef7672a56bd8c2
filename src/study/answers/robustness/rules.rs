//! The rules on which a game could reasonably differ.

use crate::model::program::{Lasting, Member, Occasion, Rule};
use crate::model::{Order, Scenario, Team};
use crate::setting::{Design, Path};

/// Each rule that bears on the game, with every value worth trying.
pub fn of(design: &Design, scenario: &Scenario) -> Vec<(Path, Vec<String>)> {
    let (compiled, health) = (scenario.compiled(), scenario.game().health());
    let effects = compiled.cast().iter().flat_map(|it| it.rules()).filter_map(Rule::modifier);
    let mut timed = effects.filter(|it| it.lasting != Lasting::Permanent).flat_map(|it| &it.parts);
    let has_drain = timed.any(|&(attribute, part)| attribute == health && part < 0);
    let has_squad = Team::BOTH.iter().any(|&team| scenario.members(team).len() > 1);
    let [lowest, highest] =
        ["lowest", "highest"].map(|aim| format!("{aim}(b.{})", scenario.health()));
    let targets = ["nearest", "random", &lowest, &highest];
    let (laws, deaths) = (compiled.laws(), ["strike", "at once", "turn", "round"]);
    // The built-in game always has its own four, and only those.
    let is_own = design.has_own_rules();
    let rules: [(_, _, &[&str]); _] = [
        (
            "damage_rounding",
            !is_own || scenario.can_deal_fractions(),
            &["down", "nearest", "up", "carry"],
        ),
        ("movement", true, &["speed", "unlimited"]),
        ("lethal_drain", !is_own || has_drain, &["true", "false"]),
        ("formation", !is_own || has_squad, &["listed", "shuffled"]),
        ("target", is_own && has_squad, &targets[usize::from(!scenario.rules().own.has_space())..]),
        ("deaths", is_own, &deaths[usize::from(!laws.is_eventful)..]),
        ("reroll_initiative", is_own && laws.order != Order::Clock, &["true", "false"]),
    ];
    let applying = rules.into_iter().filter(|(_, applies, _)| *applies);
    let with_path = |(key, _, values): (_, _, &[&str])| {
        Some((design.rule(key)?, values.iter().map(|&value| value.to_owned()).collect()))
    };
    let choosing = Team::BOTH.into_iter().filter(|&team| is_own && has_choices(scenario, team));
    let names = Vec::from_iter(design.style_names().into_iter().map(str::to_owned));
    // Team b is the game's side, which plays as written unless the file says otherwise.
    let styled = choosing.filter(|&team| team == Team::A || design.file.styles.chosen[1].is_some());
    applying
        .filter_map(with_path)
        .chain(styled.map(|team| (design.style_path(team), names.clone())))
        .collect()
}

/// Whether some member has more than one power to use on a turn, or more than one target.
fn has_choices(scenario: &Scenario, team: Team) -> bool {
    let cast = scenario.compiled().cast();
    let has_several_powers = |member: &Member| {
        let mut rules = member.rules().filter(|rule| rule.on == Occasion::Turn);
        rules.next().is_some_and(|first| rules.any(|rule| rule.power.0 != first.power.0))
    };
    cast.len() > 2 || cast.iter().any(|member| member.team == team && has_several_powers(member))
}
