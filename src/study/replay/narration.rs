//! Events in words.

use super::sums::{self, Blow, Roll, Wound};
use crate::engine::reference::{Deed, Event, Fighter, Initiative, Landing, Obstacle};
use crate::formula::shown;
use crate::model::program::Cause;
use crate::model::{Location, PowerId, Scenario, Super, Team};
use crate::words::printable;

pub struct Narrator<'a> {
    scenario: &'a Scenario,
    /// Each member's id, after its team's key if the other team has one alike.
    names: Vec<String>,
    /// Formulas are worked out before the event that they lead to, and wait here for it.
    worked: Vec<(usize, String)>,
    considered: Vec<(Deed, String)>,
    obstacles: Vec<(PowerId, Obstacle)>,
    blow: Blow,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let supers = scenario.supers();
        let name = |(member, hero): (usize, &Super)| match supers
            .iter()
            .filter(|other| other.id == hero.id)
            .count()
        {
            1 => printable(&hero.id),
            _ => format!("{}.{}", scenario.team_of(member).key(), printable(&hero.id)),
        };
        let names = supers.iter().enumerate().map(name).collect();
        let (worked, considered, obstacles, blow) = Default::default();
        Self { scenario, names, worked, considered, obstacles, blow }
    }

    /// The lines that are due, which may be none.
    pub fn tell(&mut self, event: Event<'_>) -> Vec<String> {
        let (game, headline) = (self.scenario.game(), self.headline(event));
        match event {
            Event::Worked { working, .. } if self.blow.note(self.scenario.rules(), working) => {}
            Event::Worked { member, working } => {
                let is_idle = working.program.key().starts_with("upkeep")
                    && working.values.last() == Some(&0.0);
                self.worked.extend(
                    sums::formula(game, working).filter(|_| !is_idle).map(|line| (member, line)),
                );
            }
            Event::Considered { deed, working } => {
                self.considered.extend(sums::formula(game, working).map(|line| (deed, line)));
            }
            Event::Unusable { power, obstacle, .. } => {
                self.obstacles.push((power, obstacle));
                self.obstacles.dedup();
            }
            _ => {
                let details = self.details(event);
                (self.worked, self.considered, self.obstacles, self.blow) = Default::default();
                let is_result = matches!(
                    event,
                    Event::Moved { .. }
                        | Event::Damaged { .. }
                        | Event::Changed { .. }
                        | Event::EffectLanded { .. }
                );
                let parts = if is_result { [details, headline] } else { [headline, details] };
                return parts.concat();
            }
        }
        Vec::new()
    }

    /// The formulas and the obstacles behind an event.
    fn details(&self, event: Event<'_>) -> Vec<String> {
        let worked = self.worked.iter().map(|(member, line)| match event {
            Event::RoundBegan { .. } => format!("    {}'s {line}", self.names[*member]),
            Event::Changed { cause: Cause::Upkeep, .. } => format!("    {line}"),
            _ => format!("      {line}"),
        });
        let considered = |keep: &dyn Fn(&Deed, &str) -> bool| {
            let kept = self.considered.iter().filter(|(deed, line)| keep(deed, line));
            let mut lines =
                Vec::from_iter(kept.map(|(deed, line)| match deed.actor == deed.target {
                    true => format!("      {line}"),
                    false => format!("      for {}, {line}", self.names[deed.target]),
                }));
            lines.dedup();
            lines
        };
        let mut lines = Vec::from_iter(worked);
        match event {
            Event::Chose(chosen) | Event::Reacted(chosen) => {
                lines.extend(considered(&|deed, line| {
                    deed.power == chosen.power && (*deed == chosen || !line.starts_with("when"))
                }))
            }
            Event::Targeted { .. } => lines.extend(considered(&|_, _| true)),
            // It may come after every blow, so it gets one line for each power.
            Event::Passed { actor, can_act: true, is_reaction: true } => {
                let reasons = self.obstacles.iter().map(|&(power, obstacle)| {
                    let formula = self.considered.iter().rfind(|(deed, _)| deed.power == power);
                    let why = match (formula, obstacle) {
                        (Some((_, line)), _) => line.clone(),
                        (_, Obstacle::NoCandidate) => {
                            "its target has fallen or is out of range".into()
                        }
                        _ => format!("it {}", self.obstacle(obstacle)),
                    };
                    format!(
                        "    {} does not react with {}; {why}",
                        self.names[actor],
                        self.power_name(power)
                    )
                });
                return reasons.collect();
            }
            Event::Passed { .. } => {
                for &(power, obstacle) in &self.obstacles {
                    lines.push(format!(
                        "    {} {}",
                        self.power_name(power),
                        self.obstacle(obstacle)
                    ));
                    lines.extend(considered(&|deed, _| deed.power == power));
                }
            }
            _ => {}
        }
        lines
    }

    fn headline(&self, event: Event<'_>) -> Vec<String> {
        let name = |member: usize| &self.names[member];
        let text = match event {
            Event::Worked { .. } | Event::Considered { .. } | Event::Unusable { .. } => {
                return Vec::new();
            }
            Event::Used { .. } | Event::Passed { can_act: true, is_reaction: true, .. } => {
                return Vec::new();
            }
            Event::Changed { amount: 0, cause: Cause::Upkeep, .. } => return Vec::new(),
            Event::Began { fighters } => {
                Team::BOTH.map(|team| self.roll_call(team, fighters)).join("\n")
            }
            Event::RoundBegan { round, order } => {
                format!("\nRound {round}\n  {}", self.order(order))
            }
            Event::Passed { actor, can_act, is_reaction } => {
                let (indent, loss) =
                    if is_reaction { ("    ", "does not react") } else { ("  ", "passes") };
                let why = if can_act { "it has no usable power" } else { "`can_act` is false" };
                format!("{indent}{} {loss}, as {why}", name(actor))
            }
            Event::Chose(Deed { actor, power, target, .. }) => {
                let aim = match self.scenario.powers()[power].range {
                    _ if target == actor => "on itself".into(),
                    _ if !self.has_space() => format!("for {}", name(target)),
                    range => format!("(range {}) for {}", length(range), name(target)),
                };
                format!("  {} draws {} {aim}", name(actor), self.power_name(power))
            }
            Event::Reacted(Deed { actor, power, .. }) => {
                format!("    {} reacts with {}", name(actor), self.power_name(power))
            }
            Event::Moved { from, to, step, gap, arrived, .. } => format!(
                "    moves {} from {} to {}, {} away{}",
                length(step),
                place(from),
                place(to),
                length(gap),
                if arrived { "" } else { ": out of range, so the turn ends" }
            ),
            Event::Targeted { actor, strike, targets, .. } => {
                let targets = joined(targets.iter().map(|target| name(*target).clone()));
                match strike {
                    1 => format!("    targets: {targets}"),
                    _ => format!("    strike {strike} of {} targets: {targets}", name(actor)),
                }
            }
            Event::Rolled { deed, hit, .. } if let Some(Roll { roll, needed }) = self.blow.roll => {
                format!(
                    "    rolls {roll} against {}, needing {needed} or less: {}",
                    name(deed.target),
                    if hit { "hit" } else { "miss" }
                )
            }
            Event::Rolled { deed, hit, .. } => {
                format!(
                    "    {} {} {}",
                    name(deed.actor),
                    if hit { "hits" } else { "misses" },
                    name(deed.target)
                )
            }
            Event::Damaged { deed, amount, scores, .. } => {
                let (rules, target) = (self.scenario.rules(), name(deed.target));
                let left =
                    format!("{} {}", scores[self.scenario.game().health()], self.scenario.health());
                match self.blow.wound {
                    Wound::None => return Vec::new(),
                    Wound::BuiltIn { damage, attacker, defender } => {
                        format!(
                            "{}; {target} has {left}",
                            sums::built_in(rules, damage, attacker, defender)
                        )
                    }
                    Wound::Own { exact, carried_in, carried_out } => {
                        let rounding =
                            sums::rounding(rules, [exact, carried_in, carried_out], amount);
                        format!("      {target} takes {amount}{rounding} and has {left}")
                    }
                }
            }
            Event::Changed { member, cause, attribute, amount, scores, .. } => {
                let (member, change) = (name(member), self.change(attribute, amount, scores));
                match cause {
                    Cause::Blow => format!("      {member} gets {change}"),
                    Cause::Cost => format!("    {member} pays: {change}"),
                    Cause::Upkeep => format!("    upkeep of {member}: {change}"),
                }
            }
            Event::EffectLanded { deed, landing, moves, scores, .. } => {
                let (power, target) = (self.power_name(deed.power), name(deed.target));
                let changes =
                    joined(moves.iter().map(|&(at, by)| self.change(at, by.into(), scores)));
                match landing {
                    Landing::Restarted { until } => {
                        format!("      {power} is renewed on {target} through round {until}")
                    }
                    Landing::Timed { until } => {
                        format!("      {power} lands on {target} through round {until}: {changes}")
                    }
                    Landing::Permanent => {
                        format!("      {power} lands on {target} for good: {changes}")
                    }
                }
            }
            Event::EffectEnded { member, power } => {
                format!("  {} ends on {}", self.power_name(power), name(member))
            }
            Event::Fell { member, .. } => {
                format!("      {} no longer stands, but is not down yet", name(member))
            }
            Event::Down { member, by: Some(_) } => format!("    {} is down", name(member)),
            Event::Down { member, by: None } => format!("  {} is down", name(member)),
            Event::RoundEnded { fighters, .. } => {
                let left =
                    fighters.iter().zip(&self.names).filter(|(fighter, _)| fighter.is_standing());
                match joined(left.map(|(fighter, name)| format!("{name} {}", fighter.health()))) {
                    none if none.is_empty() => "  nobody is standing".into(),
                    left => format!("  {}: {left}", self.scenario.health()),
                }
            }
            _ => return Vec::new(),
        };
        text.split('\n').map(str::to_owned).collect()
    }

    fn has_space(&self) -> bool {
        self.scenario.rules().own.has_space()
    }

    fn power_name(&self, power: usize) -> String {
        printable(&self.scenario.powers()[power].name)
    }

    fn score(&self, attribute: usize, steps: impl Into<i64>) -> String {
        printable(&self.scenario.game().score_in_words(attribute, steps.into()))
    }

    /// `hp +4 (now 30)`.
    fn change(&self, attribute: usize, by: i64, scores: &[i32]) -> String {
        let (name, sign) =
            (&self.scenario.game().attributes()[attribute].name, if by < 0 { "" } else { "+" });
        format!(
            "{name} {sign}{} (now {})",
            self.score(attribute, by),
            self.score(attribute, scores[attribute])
        )
    }

    fn obstacle(&self, obstacle: Obstacle) -> String {
        match obstacle {
            Obstacle::UsedUp => "has no use left".into(),
            Obstacle::Cooldown { ready_in } => format!("is not ready until round {ready_in}"),
            Obstacle::Cost { attribute, needs, has } => {
                let name = &self.scenario.game().attributes()[attribute].name;
                format!(
                    "needs {} {name}, and there is {}",
                    self.score(attribute, needs),
                    self.score(attribute, has)
                )
            }
            Obstacle::NoCandidate => "has nobody to be used on".into(),
            Obstacle::NoWeight => "weighs less than 1".into(),
            Obstacle::NoRoom => "has no room in the team".into(),
        }
    }

    fn order(&self, order: &[Initiative]) -> String {
        let is_built_in = sums::has_built_in_initiative(self.scenario);
        let entries = joined(order.iter().map(|&Initiative { member, value, roll }| {
            let name = &self.names[member];
            match self.scenario.compiled().laws().initiative {
                _ if is_built_in => format!("{name} {}+{roll}={value}", value as i32 - roll),
                Some(_) => format!("{name} {}", shown(value)),
                None => name.clone(),
            }
        }));
        format!("order{}: {entries}", if is_built_in { " (speed+roll)" } else { "" })
    }

    fn roll_call(&self, team: Team, fighters: &[Fighter]) -> String {
        let line = |member: usize| {
            let (name, fighter) = (&self.names[member], &fighters[member]);
            let scores = self.scenario.attributes().zip(&fighter.current).enumerate();
            let scores = joined(
                scores.map(|(at, (name, &steps))| format!("{name} {}", self.score(at, steps))),
            );
            let at = if self.has_space() {
                format!(" at {}", place(fighter.location))
            } else {
                String::new()
            };
            format!("\n  {name}{at}: {scores}")
        };
        let members: String = self.scenario.members(team).map(line).collect();
        format!("\n{}{members}", printable(self.scenario.team_name(team)))
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn length(value: f32) -> String {
    ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string()
}

fn place(Location(coordinates): Location) -> String {
    format!("({})", coordinates.map(length).join(", "))
}
