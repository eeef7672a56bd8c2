//! Who learns, what they can choose, and how a style does in their hands.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::STYLE;
use super::writing::style_of_choices;
use crate::batch::Simulator;
use crate::batch::paired::Trace;
use crate::engine::Prepared;
use crate::engine::learner::{Playground, Weights};
use crate::engine::tally::{Bout, Detail};
use crate::model::program::{Among, Area, Input, Occasion, Party, Rule};
use crate::model::{Compiled, Features, Power, Scenario, Side, Team};
use crate::setting::Design;
use crate::study::field::Field;
use crate::{Error, Result};

/// A roster learns from this many of its matchups.
const MOST_MATCHUPS: usize = 20_000;

#[derive(Clone, Copy)]
pub(crate) enum Pupils<'a> {
    /// One team of the file's battle.
    Team(Team),
    /// Every squad of a field. Their opponents play as the file says.
    Roster(&'a Field),
}

/// A power that a pupil may use on its turn.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pick {
    pub name: String,
    /// Whether its target is the player's to choose.
    pub is_aimed: bool,
    /// Whether a style must set its `weight` aside.
    pub has_a_weight: bool,
    /// Whether a style must name no `target`, as the power has its own or affects only its user.
    pub has_a_target: bool,
}

/// Some pupils in one design.
pub(super) struct Class<'a> {
    pub design: &'a Design,
    pub pupils: Pupils<'a>,
    /// In alphabetical order, which is that of the [`Weights`].
    pub picks: Vec<Pick>,
    pub playground: Playground,
}

impl Pupils<'_> {
    pub(crate) fn team(self) -> Team {
        match self {
            Self::Team(team) => team,
            Self::Roster(field) => field.against().map_or(Team::A, Team::other),
        }
    }

    /// Their program when they play in a style of `design`, and battles in which each of them is.
    fn program(
        self,
        design: &Design,
        style: &str,
        theirs: &str,
    ) -> Result<(Compiled, Vec<Scenario>)> {
        let team = self.team();
        let styled =
            |design: Design| design.with_style(team, style)?.with_style(team.other(), theirs);
        match self {
            Self::Team(_) => {
                let scenario = styled(design.clone())?.scenario()?;
                Ok((scenario.compiled().clone(), vec![scenario]))
            }
            Self::Roster(field) => Ok(field.cast_with(design, styled)?.parts()),
        }
    }

    /// The style of their opponents.
    fn theirs(self, design: &Design) -> &str {
        match self {
            Self::Roster(field) if field.against().is_none() => design.style(Team::A),
            _ => design.style(self.team().other()),
        }
    }

    /// Likewise for a style that is given as text, under a name that the opponents don't use.
    fn program_of(self, design: &Design, tactics: &str) -> Result<(Compiled, Vec<Scenario>)> {
        let theirs = self.theirs(design);
        let name = if theirs == STYLE { "on-trial" } else { STYLE };
        self.program(&design.defining_styles(&format!("[styles.{name}]\n{tactics}"))?, name, theirs)
    }
}

impl<'a> Class<'a> {
    pub fn new(design: &'a Design, pupils: Pupils<'a>) -> Result<Self> {
        let (team, (_, battles)) = (pupils.team(), pupils.program_of(design, "")?);
        let picks = picks(&battles, team)?;
        let (program, _) = pupils.program_of(design, &style_of_choices(&picks))?;
        let line_ups = match pupils {
            Pupils::Team(_) => vec![program.line_up([None, None])],
            Pupils::Roster(field) => field.line_ups(&field.cast(design)?, MOST_MATCHUPS),
        };
        let features = Features::of(&program, team, &battles[0]);
        Ok(Self {
            design,
            pupils,
            picks,
            playground: Playground::new(program, team, line_ups, features),
        })
    }

    /// With which every move is as likely as any other.
    pub fn blank_weights(&self) -> Weights {
        let Features { general, aimed } = &self.playground.features;
        let width = |pick: &Pick| general.len() + if pick.is_aimed { aimed.len() } else { 0 };
        self.picks.iter().map(|pick| vec![0.0; width(pick)]).collect()
    }

    /// The pupils' results in one of the design's styles.
    pub fn play_style(
        &self,
        name: &str,
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Trace> {
        let theirs = self.pupils.theirs(self.design);
        self.play(&self.pupils.program(self.design, name, theirs)?.0, battles, simulator)
    }

    /// The same in a style whose lines these are.
    pub fn play_tactics(
        &self,
        tactics: &str,
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Trace> {
        self.play(&self.pupils.program_of(self.design, tactics)?.0, battles, simulator)
    }

    fn play(
        &self,
        program: &Compiled,
        battles: Range<u64>,
        simulator: &Simulator,
    ) -> Result<Trace> {
        let (prepared, ground) = (Prepared::new(program), &self.playground);
        simulator.expect(battles.end - battles.start);
        let play = |part: Range<u64>| {
            let tallies = match self.pupils {
                Pupils::Team(_) => {
                    let detail = Detail { actions: false, records: true };
                    vec![simulator.play_prepared(&prepared, part, detail)?]
                }
                // With a line-up of its own for each battle, the battles are a plain sample.
                Pupils::Roster(_) => {
                    let bout =
                        |it| Bout { line_up: ground.line_up(it).to_vec(), battles: it..it + 1 };
                    simulator.play_bouts(&prepared, &Vec::from_iter(part.map(bout)), true)?
                }
            };
            let records = Vec::from_iter(tallies.into_iter().flat_map(|tally| tally.records));
            Ok(Trace::of(&records, ground.team))
        };
        let traces: Result<Vec<_>> = parts(battles).into_par_iter().map(play).collect();
        Ok(traces?.into_iter().fold(Trace::default(), Trace::then))
    }
}

/// They don't depend on the threads, as sums of fractions depend on their order.
pub(super) fn parts(battles: Range<u64>) -> Vec<Range<u64>> {
    let size = (battles.end - battles.start).div_ceil(32).clamp(1, 4096);
    battles
        .clone()
        .step_by(size as usize)
        .map(|first| first..battles.end.min(first + size))
        .collect()
}

fn picks(battles: &[Scenario], team: Team) -> Result<Vec<Pick>> {
    let mut picks = BTreeMap::new();
    for battle in battles {
        let members = battle.compiled().cast().iter().filter(|member| member.team == team);
        let rules = members.flat_map(|member| member.rules());
        for rule in rules.filter(|rule| rule.on == Occasion::Turn) {
            let Some(Power { name, own, .. }) = rule.power.0.map(|id| &battle.powers()[id]) else {
                continue;
            };
            let blank = Pick {
                name: name.clone(),
                is_aimed: false,
                has_a_weight: false,
                has_a_target: false,
            };
            let pick = picks.entry(name).or_insert(blank);
            pick.has_a_weight |= own.weight.is_some();
            pick.has_a_target |=
                own.overrides.target.is_some() || rule.selection.among == Among::Owner;
            pick.is_aimed = (pick.is_aimed || !reaches_all(rule, battle)) && !pick.has_a_target;
        }
    }
    if picks.keys().any(|name| *name == "target") {
        return Err(Error::input(
            "a style cannot name the power `target`, as that word is its own key; rename the power",
        ));
    }
    Ok(picks.into_values().collect())
}

/// Whether it strikes the same members, in the same way, whoever is its main target.
fn reaches_all(rule: &Rule, battle: &Scenario) -> bool {
    use Input::{Current, Of, Start};
    let reads_main =
        |it| matches!(it, Current(Party::Main, _) | Start(Party::Main, _) | Of(Party::Main, _));
    matches!(rule.selection.area, Area::Around(Side::A | Side::B, _))
        && battle.compiled().seats().are_flat()
        && !rule.expressions().flat_map(|it| it.inputs()).any(reads_main)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::engine::Engine;
    use crate::engine::learner::Manner;

    #[test]
    fn practice_is_the_same_on_every_engine() {
        for game in ["chapel", "emberwake", "heroes-with-tactics", "small-print-ranks"] {
            let path = format!("{}/tests/data/games/{game}.toml", env!("CARGO_MANIFEST_DIR"));
            let design = Design::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
            let class = Class::new(&design, Pupils::Team(Team::A)).unwrap();
            let mut weights = class.blank_weights();
            let each = weights.iter_mut().flatten().zip(0..);
            each.for_each(|(weight, place)| *weight = (place % 7 - 3) as f32 / 100.0);
            for (without, explores) in [(None, None), (Some(0), Some(3000))] {
                let (manner, stop) =
                    (Manner { weights: &weights, without, explores }, AtomicBool::new(false));
                let [slow, quick] = [Engine::Scalar, Engine::Auto].map(|engine| {
                    class.playground.play(manner, (engine, 3), 5..15, &stop).unwrap()
                });
                assert!(slow == quick && slow.usage.iter().any(|it| it.uses > 0), "{game}");
            }
        }
    }
}
