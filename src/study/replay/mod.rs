//! One battle of a batch, played again by the scalar engine and told as it goes.

mod events;
mod narration;
mod state;
mod sums;
mod track;

use std::convert::Infallible;

pub(crate) use narration::Telling;
use serde_json::Value;
use state::{Someone, State};

use crate::engine::reference::{self, Event, Observer, Outcome};
use crate::engine::tally::{Runaway, Uncredited};
use crate::model::{Scenario, Team};
use crate::verdicts::Verdict;
use crate::verdicts::replay::{self, Ending};
use crate::words::printable;

/// One battle: the same that a batch with this scenario and seed plays under this number.
///
/// ```
/// use fairfight::{Design, Replay};
///
/// let scenario = Design::load("configs/duel.toml")?.scenario()?;
/// let replay = Replay::new(&scenario, 0, 17);
/// replay.narrate(|line| println!("{line}"));
/// assert!(replay.rounds() >= 1);
/// # Ok::<(), fairfight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    scenario: &'a Scenario,
    seed: u64,
    battle: u64,
    winner: Option<Team>,
    rounds: u32,
    damage: [u64; 2],
    uncredited: [Uncredited; 2],
    ending: Ending,
    /// The name of the fight of a dungeon in which it ended.
    fight: Option<&'a str>,
    /// As they are at the end.
    everyone: Vec<Someone>,
}

/// Lets a closure watch a battle.
struct Watcher<F>(F);

impl<F: FnMut(Event<'_>)> Observer for Watcher<F> {
    fn see(&mut self, event: Event<'_>) {
        self.0(event);
    }
}

impl<'a> Replay<'a> {
    /// Plays battle number `battle`, counted from 0.
    pub fn new(scenario: &'a Scenario, seed: u64, battle: u64) -> Self {
        let (mut dealt, mut uncredited) = ([0_u64; 2], [Uncredited::default(); 2]);
        let (compiled, mut state) = (scenario.compiled(), State::new(scenario));
        // Those who came earlier in a dungeon are gone, but for the party.
        let mut first_summon = 0;
        let see = |event: Event<'_>| {
            state.follow(event, |_| {});
            match event {
                Event::FightBegan { .. } => first_summon = state.everyone.len(),
                Event::Damaged { deed, is_dealt: true, amount, .. } => {
                    let dealt = &mut dealt[compiled.team_of(deed.target).other() as usize];
                    *dealt = dealt.saturating_add(amount as u64);
                }
                Event::Changed { member, by: None, cause, attribute, amount, .. }
                    if attribute == compiled.laws().health =>
                {
                    uncredited[compiled.team_of(member) as usize].add(cause, amount);
                }
                _ => {}
            }
        };
        let Outcome { winner, rounds, is_runaway } =
            reference::play(compiled, seed, battle, &mut Watcher(see));
        let ending = match is_runaway {
            true => Ending::Runaway(Runaway::of(scenario, seed, battle)),
            false => ending(&state, first_summon, winner),
        };
        let (fight, everyone) = (state.fight_name(), state.everyone);
        Self {
            scenario,
            seed,
            battle,
            winner,
            rounds,
            damage: dealt,
            uncredited,
            ending,
            fight,
            everyone,
        }
    }

    /// `None` is a draw.
    pub fn winner(&self) -> Option<Team> {
        self.winner
    }

    /// The round in which the battle ended.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// All the damage that a team dealt, overkill included.
    pub fn damage(&self, team: Team) -> u64 {
        self.damage[team as usize]
    }

    /// What upkeep took from a team's health and gave to it, and what its costs took.
    pub(crate) fn uncredited(&self, team: Team) -> [u128; 3] {
        let Uncredited { upkeep_damage, upkeep_healing, paid } = self.uncredited[team as usize];
        [upkeep_damage, upkeep_healing, paid]
    }

    pub(crate) fn ending(&self) -> &Ending {
        &self.ending
    }

    /// Tells the battle roll by roll, a line at a time. The wording may change between releases.
    pub fn narrate(&self, mut say: impl FnMut(&str)) {
        let Ok(()) = self.try_narrate(&Telling::whole(true), |line| {
            say(line);
            Ok::<(), Infallible>(())
        });
    }

    pub(crate) fn try_narrate<E>(
        &self,
        telling: &Telling,
        mut say: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let name = printable(self.scenario.name());
        say(&format!("{name}: battle {}, seed {}", self.battle, self.seed))?;
        let mut narrator = narration::Narrator::new(self, telling);
        self.try_watch(|state, event| {
            narrator.tell(state, event).iter().try_for_each(|line| say(line))
        })?;
        ["", &*self.verdict()].into_iter().try_for_each(&mut say)?;
        replay::explanation(&self.ending).map_or(Ok(()), |why| say(&printable(&why)))?;
        let dealt =
            Team::BOTH.map(|team| format!("{} by {}", self.damage(team), self.team_name(team)));
        say(&format!("Damage dealt: {}.", dealt.join(", ")))?;
        let kinds = [
            ("Damage from upkeep", "to"),
            ("Healing from upkeep", "to"),
            ("Health paid as costs", "by"),
        ];
        for (kind, (what, to)) in kinds.into_iter().enumerate() {
            let [a, b] = Team::BOTH.map(|team| self.uncredited(team)[kind]);
            let [team_a, team_b] = Team::BOTH.map(|team| self.team_name(team));
            if a + b > 0 {
                say(&format!("{what}: {a} {to} {team_a}, {b} {to} {team_b}."))?;
            }
        }
        Ok(())
    }

    /// Gives each event as a JSON object.
    pub(crate) fn each_event<E>(
        &self,
        mut take: impl FnMut(Value) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut scribe = events::Scribe::new(self.scenario);
        self.try_watch(|state, event| scribe.write(state, event).map_or(Ok(()), &mut take))
    }

    /// A battle may have millions of events, so it is played again rather than kept.
    fn watch(&self, mut see: impl FnMut(&State, Event<'_>)) {
        let mut state = State::new(self.scenario);
        let see = |event: Event<'_>| state.follow(event, |state| see(state, event));
        reference::play(self.scenario.compiled(), self.seed, self.battle, &mut Watcher(see));
    }

    /// Looks away after the first error.
    fn try_watch<E>(
        &self,
        mut see: impl FnMut(&State, Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut result = Ok(());
        self.watch(|state, event| {
            if result.is_ok() {
                result = see(state, event);
            }
        });
        result
    }

    fn team_name(&self, team: Team) -> String {
        printable(self.scenario.team_name(team))
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let winner = self.winner.map(|team| self.team_name(team));
        let fight = self.fight.filter(|_| self.winner != Some(Team::A)).map(printable);
        replay::verdict(self.battle, winner, self.rounds, fight, &self.ending)
    }
}

/// Of a battle that is over, and was no runaway.
fn ending(state: &State, first_summon: usize, winner: Option<Team>) -> Ending {
    let (compiled, cast) = (state.scenario.compiled(), state.scenario.compiled().cast());
    let listed =
        Team::BOTH.into_iter().flat_map(|team| compiled.seats().members(team, state.fight));
    let summons = first_summon.max(compiled.listed_count())..state.everyone.len();
    let everyone = Vec::from_iter(listed.chain(summons).map(|it| &state.everyone[it]));
    let stands = |team| everyone.iter().any(|it| it.team == team && it.down_in.is_none());
    let vital = everyone
        .iter()
        .filter(|it| cast[it.member].is_vital && it.down_in.is_some() && stands(it.team));
    let vital = Vec::from_iter(vital.map(|it| state.name(it.seat).to_owned()));
    match winner {
        _ if !vital.is_empty() => Ending::Vital(vital),
        Some(winner) if stands(winner.other()) => Ending::Timeout,
        _ => Ending::Usual,
    }
}
