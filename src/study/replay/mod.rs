//! One battle of a batch, played again by the scalar engine and told as it goes.

mod events;
mod narration;
mod track;

use serde_json::Value;

use crate::battle::{self, Event, Observer};
use crate::config::printable;
use crate::model::{Scenario, Team};
use crate::stats::words::counted;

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
        let mut dealt = [0; 2];
        let add_damage = |event: Event<'_>| {
            if let Event::Damaged { deed, damage, .. } = event {
                dealt[scenario.team_of(deed.actor) as usize] += damage.amount as u64;
            }
        };
        let outcome = battle::play(scenario, seed, battle, &mut Watcher(add_damage));
        Self {
            scenario,
            seed,
            battle,
            winner: outcome.winner,
            rounds: outcome.rounds,
            damage: dealt,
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

    /// Tells the battle roll by roll, a line at a time. The wording may change between releases.
    pub fn narrate(&self, mut say: impl FnMut(&str)) {
        say(&format!(
            "{}: battle {}, seed {}",
            printable(self.scenario.name()),
            self.battle,
            self.seed
        ));
        let narrator = narration::Narrator::new(self.scenario);
        self.watch(|event| narrator.tell(event).split('\n').for_each(&mut say));
        say("");
        say(&self.verdict());
        let dealt =
            Team::BOTH.map(|team| format!("{} by {}", self.damage(team), self.team_name(team)));
        say(&format!("Damage dealt: {}.", dealt.join(", ")));
    }

    /// Gives each event as a JSON object.
    pub(crate) fn each_event(&self, mut take: impl FnMut(Value)) {
        let mut round = 0;
        self.watch(|event| take(events::to_json(self.scenario, &mut round, event)));
    }

    /// A battle may have millions of events, so it is played again rather than kept.
    fn watch(&self, see: impl FnMut(Event<'_>)) {
        battle::play(self.scenario, self.seed, self.battle, &mut Watcher(see));
    }

    fn team_name(&self, team: Team) -> String {
        printable(self.scenario.team_name(team))
    }

    fn verdict(&self) -> String {
        let (battle, rounds) = (self.battle, counted(self.rounds as usize, "round"));
        match self.winner {
            Some(team) => {
                format!("Battle {battle} is won by {} in {rounds}.", self.team_name(team))
            }
            None => format!("Battle {battle} is a draw after {rounds}."),
        }
    }
}
