//! A battle in words. The two forms lay events out in their own ways, and share all the rest.
//!
//! | file | job |
//! | --- | --- |
//! | this one | what is asked for, the headings, and the cutting of a runaway |
//! | `phrases` | what each event is called |
//! | `brief` | a line for each action, and for each thing that it set off |
//! | `verbose` | a line for each event, with its formulas and rolls |
//! | `outline` | which lines are printed, and how far in |

mod brief;
mod outline;
mod phrases;
mod verbose;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use outline::{Line, Outline};

use super::Replay;
use super::state::{Someone, State, short_id};
use crate::diagnostic::Problem;
use crate::engine::reference::{Event, Fighter};
use crate::engine::tally::Runaway;
use crate::error::option;
use crate::model::{Happening, Team};
use crate::verdicts::replay::Ending;
use crate::words::{counted, printable};
use crate::{Error, Result};

/// How many of the turns and triggers that loop the brief form shows of a runaway.
const LOOPS_SHOWN: u32 = 12;

/// How a battle is told, and which part of it.
pub struct Telling {
    is_verbose: bool,
    /// Places in [`State::everyone`]. Empty is all of them.
    members: BTreeSet<usize>,
    rounds: RangeInclusive<u32>,
}

impl Telling {
    pub fn whole(is_verbose: bool) -> Self {
        Self { is_verbose, members: BTreeSet::new(), rounds: 1..=u32::MAX }
    }

    /// Each name is an id or else a hero that is summoned, with its team's key or without.
    pub fn of_members(mut self, replay: &Replay, names: &[String]) -> Result<Self> {
        for name in names.iter().map(|name| crate::value::name::normal(name)) {
            let called = |word: &dyn Fn(&Someone) -> String| {
                let all = replay.everyone.iter().enumerate().filter(|(_, one)| {
                    name == word(one) || name == format!("{}.{}", one.team.key(), word(one))
                });
                Some(Vec::from_iter(all.map(|(number, _)| number))).filter(|it| !it.is_empty())
            };
            let found = called(&|one| one.id.clone())
                .or_else(|| called(&|one| short_id(replay.scenario, one.member).to_owned()));
            let ids = replay.everyone.iter().map(|one| &one.id);
            let unknown = || Problem::unknown(["member", "members of this battle"], &name, ids);
            self.members.extend(found.ok_or_else(unknown)?);
        }
        Ok(self)
    }

    pub fn of_rounds(self, replay: &Replay, rounds: RangeInclusive<u32>) -> Result<Self> {
        if *rounds.start() > replay.rounds {
            return Err(Error::input(format!(
                "battle {} has only {}, so there is no round {}; give {} an earlier one",
                replay.battle,
                counted(replay.rounds, "round"),
                rounds.start(),
                option("rounds")
            )));
        }
        Ok(Self { rounds, ..self })
    }

    fn follows(&self, someone: usize) -> bool {
        self.members.is_empty() || self.members.contains(&someone)
    }
}

/// One of the two forms.
trait Form {
    /// `is_wanted` is whether the event has to do with anyone who is followed.
    fn tell(&mut self, state: &State, event: Event<'_>, is_wanted: bool, out: &mut Outline);

    /// Writes what it has held back, as a heading is coming.
    fn finish(&mut self, state: &State, out: &mut Outline);
}

pub struct Narrator<'a> {
    telling: &'a Telling,
    form: Box<dyn Form>,
    out: Outline,
    /// The latest round to have had its heading.
    round: u32,
    /// Whether the end of the present turn has had its heading.
    is_turn_ending: bool,
    /// One that is to be cut, and how much of its loop has come.
    runaway: Option<&'a Runaway>,
    loops: u32,
}

impl<'a> Narrator<'a> {
    pub fn new(replay: &'a Replay, telling: &'a Telling) -> Self {
        let form: Box<dyn Form> = match telling.is_verbose {
            true => Box::<verbose::Verbose>::default(),
            false => Box::<brief::Brief>::default(),
        };
        let runaway = match &replay.ending {
            Ending::Runaway(runaway) if !telling.is_verbose => Some(runaway),
            _ => None,
        };
        let out = Outline::new(replay.rounds);
        Self { telling, form, out, round: 0, is_turn_ending: false, runaway, loops: 0 }
    }

    /// The lines that are due, which may be none.
    pub fn tell(&mut self, state: &State, event: Event<'_>) -> Vec<String> {
        // A roll call belongs to the round that follows it.
        let round = state.round + u32::from(state.round_of_fight() == 0);
        if self.telling.rounds.contains(&round) && !self.is_cut(state, event) {
            self.head(state, event);
            let is_wanted = self.telling.members.is_empty()
                || state.parties(event).into_iter().any(|it| self.telling.follows(it));
            self.form.tell(state, event, is_wanted, &mut self.out);
        }
        self.out.take()
    }

    fn is_cut(&mut self, state: &State, event: Event<'_>) -> bool {
        let Some(runaway) = self.runaway.filter(|it| it.round == state.round) else { return false };
        let is_of_the_loop = match event {
            Event::RoundEnded { .. } => return false,
            Event::TurnBegan { .. } => runaway.turns > 0,
            Event::Triggered { deed, .. } => {
                runaway.powers.iter().any(|it| it.0 == state.scenario.powers()[deed.power].name)
            }
            _ => false,
        };
        self.loops += u32::from(is_of_the_loop);
        if is_of_the_loop && self.loops == LOOPS_SHOWN + 1 {
            self.form.finish(state, &mut self.out);
            let text = "... and so on, until the battle is stopped";
            self.out.add(Line::new(state, 1, text), true);
        }
        self.loops > LOOPS_SHOWN
    }

    /// What both forms say alike: who is there, and which moment it is.
    fn head(&mut self, state: &State, event: Event<'_>) {
        if std::mem::replace(&mut self.round, state.round) != state.round
            && state.round_of_fight() > 0
        {
            let (round, in_all) = (state.round_of_fight(), state.round);
            let more = if round < in_all { format!(" ({in_all} in all)") } else { String::new() };
            let text = match state.fight_name() {
                Some(fight) => format!("{}, round {round}{more}", printable(fight)),
                None => format!("Round {round}"),
            };
            self.heading(state, 0, text);
            if round == 1 {
                // It is announced only after everyone has got its first statuses.
                self.heading(state, 1, "the fight starts".into());
            }
        }
        match event {
            Event::Began { .. } if state.scenario.is_dungeon() => {}
            Event::Began { fighters } | Event::FightBegan { fighters, .. } => {
                self.call_the_roll(state, fighters)
            }
            Event::FightEnded { .. } => self.form.finish(state, &mut self.out),
            Event::Announced { happening: Happening::FightStart, .. } => {}
            Event::Announced { happening, .. } => {
                self.heading(state, 1, format!("the {}", Happening::WORDS[happening as usize].2));
            }
            Event::TurnBegan { actor, .. } => {
                self.is_turn_ending = false;
                self.heading(state, 1, format!("{}'s turn starts", state.name(actor)));
            }
            Event::Triggered { cue, call, .. }
                if cue.happening == Happening::TurnEnd && !self.is_turn_ending =>
            {
                self.is_turn_ending = true;
                self.heading(state, 1, format!("{}'s turn ends", state.name(call.it)));
            }
            Event::RoundEnded { fighters, rows, .. } => {
                self.form.finish(state, &mut self.out);
                let teams = rows.iter().map(|row| self.standing(state, fighters, row));
                let teams = Vec::from_iter(teams.filter(|team| !team.is_empty()));
                let has_rows = state.scenario.compiled().laws().is_eventful;
                let between = if has_rows || !self.telling.is_verbose { " | " } else { ", " };
                let text = match teams.is_empty() {
                    true => "nobody is standing".to_owned(),
                    false => format!("{}: {}", state.scenario.health(), teams.join(between)),
                };
                let is_wanted = !teams.is_empty() || self.telling.members.is_empty();
                self.out.add(Line::new(state, 1, text), is_wanted);
            }
            _ => {}
        }
    }

    fn heading(&mut self, state: &State, depth: usize, text: String) {
        self.form.finish(state, &mut self.out);
        self.out.add(Line::new(state, depth, text), false);
    }

    fn call_the_roll(&mut self, state: &State, fighters: &[Fighter]) {
        for team in Team::BOTH {
            let (name, count) = (state.scenario.team_name(team), state.scenario.fights().len());
            let text = match (state.fight_name(), team) {
                (Some(fight), Team::A) => {
                    format!("Fight {} of {count}: {name} arrives at {fight}", state.fight + 1)
                }
                (fight, _) => fight.unwrap_or(name).to_owned(),
            };
            self.heading(state, 0, printable(&text));
            let seats =
                Vec::from_iter(state.seats_of(team).filter(|&it| fighters[it].is_standing()));
            if self.telling.is_verbose {
                for seat in seats {
                    let line =
                        Line::new(state, 1, phrases::introduction(state, seat, &fighters[seat]));
                    self.out.add(line, self.telling.follows(state.seated(seat)));
                }
            } else {
                let members = self.standing(state, fighters, &seats);
                let line = Line::new(state, 1, format!("{}: {members}", state.scenario.health()));
                self.out.add(line, !members.is_empty());
            }
        }
    }

    /// `squire 40 (burn 2), cleric 12`.
    fn standing(&self, state: &State, fighters: &[Fighter], row: &[usize]) -> String {
        let shown = row.iter().filter(|&&seat| {
            fighters[seat].is_standing() && self.telling.follows(state.seated(seat))
        });
        phrases::joined(shown.map(|&seat| {
            let statuses = phrases::statuses(state, seat);
            format!("{} {}{statuses}", state.name(seat), fighters[seat].health())
        }))
    }
}
