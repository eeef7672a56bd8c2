//! The bookkeeping of one battle: who sits where, who is down, statuses, the queue of events and
//! whose turn it is. It works out no formula and holds no score.
//!
//! | file | keeps |
//! | --- | --- |
//! | this one | who is in the battle, and how it ends |
//! | `rows` | each team's order from the front, and arrivals and falls |
//! | `statuses` | landings |
//! | `queue` | events, and the triggers that answer them |
//! | `turns` | whose turn it is |
//! | `player` | nothing: it says how someone else can make a team's choices |
//! | `fights` | the step from one fight of a dungeon to the next |

mod crowd;
mod fights;
mod player;
mod queue;
mod rows;
mod statuses;
mod turns;

use std::collections::VecDeque;

pub use crowd::Crowd;
pub use player::{Ending, Opening, Player, Sight, as_seen};
pub use queue::{Call, Cause, Listeners, Occurrence};
pub use rows::Settling;
pub use statuses::Landing;
pub use turns::{FULL_METER, Initiative, METER_SLACK, RANK_OF_THE_DOWN};

use crate::engine::dice::Moment;
use crate::model::program::{Among, Input, Occasion, Rule, Trait};
use crate::model::{Compiled, Happening, Team};

/// The first word of the dice at a moment and a site.
pub trait Luck: FnMut(Moment, u32) -> u32 {}

impl<F: FnMut(Moment, u32) -> u32> Luck for F {}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Team>,
    pub rounds: u32,
    pub is_runaway: bool,
}

/// Whoever has a seat.
#[derive(Clone, Debug, Default)]
pub struct Seat {
    /// Of the cast.
    pub member: usize,
    pub team: usize,
    /// Whether it has gone down since its latest action began.
    pub went_down: bool,
    pub meter: f64,
    pub tempo: f64,
    slot: u8,
    start_slot: u8,
    /// How many of its turns have started: in all, and in this round.
    turns: u32,
    turns_in_round: u32,
    initiative: Option<(Initiative, u32)>,
    /// Its place in this round's order.
    rank: u32,
    /// Oldest first.
    landings: Vec<Landing>,
}

/// The use that is under way at one [`Occasion::depth`].
#[derive(Clone, Debug, Default)]
pub struct Use {
    pub candidates: Crowd,
    pub struck: Crowd,
    /// Of its latest strike, the main one first.
    pub targets: Vec<usize>,
    pub main: usize,
}

/// What a board counts over all its battles, for each member of the cast.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Presence {
    /// As a summon: how many arrived, and how many were lost for want of room.
    pub arrived: u64,
    pub lost: u64,
    /// How many of its turns started.
    pub turns: u64,
    /// For each status: how often it landed, and in how many of those turns it was on.
    pub statuses: Vec<[u64; 2]>,
}

pub struct Board<'a> {
    scenario: &'a Compiled,
    listeners: &'a Listeners,
    pub seats: Vec<Seat>,
    /// For each team: who stands, who is not down, and who has a seat at all.
    pub standing: [Crowd; 2],
    pub up: [Crowd; 2],
    pub seated: [Crowd; 2],
    /// Those who are down, and still hear the events that they are a party to.
    lingering: Crowd,
    /// Those who no longer stand and are not yet down.
    fallen: Vec<(usize, Cause)>,
    vital: [Crowd; 2],
    /// Each team's seats from the front, with those who are down.
    rows: [Vec<usize>; 2],
    /// For each seat, and then each status.
    stacks: Vec<u32>,
    /// Those who have not yet been given the statuses that they start with.
    pub newcomers: Vec<usize>,
    pub uses: [Use; 2],

    /// For each kind of event, who can answer it without being a party.
    onlookers: [Crowd; Happening::WORDS.len()],
    queue: VecDeque<Occurrence>,
    answering: queue::Answering,
    /// The trigger that is being used.
    pub call: Call,

    /// Which fight of a dungeon it is, from 0, and how many members it began with.
    pub fight: usize,
    pub listed: usize,
    room: [usize; 2],
    pub round: u32,
    /// Whose turn it is, and which action of it.
    actor: Option<usize>,
    pub action: u32,
    order: turns::TurnOrder,
    /// In this round: the turns and triggers, the events of each kind, and the arrivals.
    deeds: usize,
    coins: [u32; Happening::WORDS.len()],
    arrivals: u32,
    /// Nothing more happens.
    pub is_decided: bool,
    is_runaway: bool,
    /// Empty unless it is asked for.
    pub presence: Vec<Presence>,
}

impl<'a> Board<'a> {
    pub fn new(scenario: &'a Compiled, listeners: &'a Listeners, counts: bool) -> Self {
        let (seats, statuses) = (scenario.seats(), scenario.laws().statuses.len());
        let seat = |seat| Seat { team: seats.team_of(seat) as usize, ..Seat::default() };
        Self {
            scenario,
            listeners,
            seats: (0..seats.count()).map(seat).collect(),
            standing: Default::default(),
            up: Default::default(),
            seated: Default::default(),
            lingering: Crowd::default(),
            fallen: Vec::new(),
            vital: Default::default(),
            rows: Default::default(),
            stacks: vec![0; seats.count() * statuses],
            newcomers: Vec::new(),
            uses: Default::default(),
            onlookers: Default::default(),
            queue: VecDeque::new(),
            answering: Default::default(),
            call: Call::default(),
            fight: 0,
            listed: 0,
            room: seats.room,
            round: 0,
            actor: None,
            action: 1,
            order: Default::default(),
            deeds: 0,
            coins: Default::default(),
            arrivals: 0,
            is_decided: false,
            is_runaway: false,
            presence: if counts { Presence::blank(scenario) } else { Vec::new() },
        }
    }

    /// Puts these members in the listed seats, in that order from the front.
    pub fn begin(&mut self, line_up: impl Iterator<Item = usize>) {
        (self.round, self.is_decided, self.is_runaway, self.actor) = (0, false, false, None);
        (self.seated, self.vital, self.lingering) = Default::default();
        self.rows.iter_mut().for_each(Vec::clear);
        self.fallen.clear();
        self.newcomers.clear();
        self.queue.clear();
        self.answering.clear();
        self.call = Call::default();
        self.uses.iter_mut().for_each(|it| it.targets.clear());
        self.order.begin();
        (self.fight, self.room) = (0, self.scenario.seats().room_in(0));
        for (seat, member) in line_up.enumerate() {
            self.seat(seat, member);
            let team = self.seats[seat].team;
            self.rows[team].push(seat);
            self.seats[seat].slot = self.rows[team].len() as u8;
            self.seats[seat].start_slot = self.seats[seat].slot;
            if self.scenario.cast()[member].is_vital {
                self.vital[team].add(seat);
            }
        }
        self.newcomers.reverse();
        self.listed = self.rows[0].len() + self.rows[1].len();
        (self.standing, self.up) = (self.seated, self.seated);
    }

    fn seat(&mut self, seat: usize, member: usize) {
        self.clear_statuses(seat);
        self.start_listening(seat, member);
        let it = &mut self.seats[seat];
        (it.member, it.turns, it.meter, it.initiative, it.went_down) =
            (member, 0, 0.0, None, false);
        self.seated[it.team].add(seat);
        self.newcomers.extend(self.listeners.has_a_start[member].then_some(seat));
    }

    #[inline]
    pub fn stands(&self, seat: usize) -> bool {
        self.standing[self.seats[seat].team].has(seat)
    }

    /// Whether it is not down.
    #[inline]
    pub fn is_up(&self, seat: usize) -> bool {
        self.up[self.seats[seat].team].has(seat)
    }

    /// The group that an input counts, as `a` sees it.
    #[inline]
    pub fn group(&self, group: Input, a: usize) -> Crowd {
        let ours = self.seats[a].team;
        match group {
            Input::Allies => self.standing[ours],
            Input::Enemies => self.standing[ours ^ 1],
            _ => self.seated[ours].but(self.up[ours]).those(|it| it < self.scenario.seat_count()),
        }
    }

    /// Whether the team that a rule of `a` brings someone to has room.
    #[inline]
    pub fn has_room_for(&self, rule: &Rule, a: usize) -> bool {
        self.has_room(
            self.seats[a].team ^ usize::from(rule.selection.are_down && rule.is_hostile()),
        )
    }

    /// Whether `a` has a rule now. A trigger's status is looked at when it is called.
    #[inline]
    pub fn has(&self, rule: &Rule, a: usize) -> bool {
        rule.status.is_none_or(|status| rule.on == Occasion::Event || self.stacks(a, status) > 0)
    }

    /// Whether a listed target still gets its blow. A friendly strike reaches all its targets.
    #[inline]
    pub fn gets_a_blow(&self, rule: &Rule, a: usize, b: usize) -> bool {
        let is_fit = match rule.selection.are_down {
            true => !self.is_up(b),
            false => {
                self.stands(b)
                    || (rule.on == Occasion::Event && rule.selection.among == Among::Owner)
            }
        };
        is_fit && !(rule.on == Occasion::Turn && rule.is_hostile() && self.seats[a].went_down)
    }

    /// Whether a use by `a` is cut short.
    #[inline]
    pub fn must_stop(&self, occasion: Occasion, a: usize) -> bool {
        match occasion {
            Occasion::Turn => self.seats[a].went_down || self.is_decided,
            Occasion::Struck => !self.is_up(a) || self.is_beaten(),
            _ => false,
        }
    }

    /// Whom a rule of `a` may be used on, before its `when` is asked and its range measured. In a
    /// reaction, `b` is the attacker.
    #[inline(always)]
    pub fn among(&self, rule: &Rule, a: usize, b: usize) -> Crowd {
        let (selection, ours) = (&rule.selection, self.seats[a].team);
        let of = |team: usize| match selection.are_down {
            true => self.seated[team].but(self.up[team]),
            false => self.standing[team],
        };
        let only = |seat: usize| of(self.seats[seat].team).only(seat);
        match selection.among {
            Among::Enemies => of(ours ^ 1),
            Among::Allies => of(ours),
            Among::Owner if rule.on == Occasion::Event && !selection.are_down => {
                Crowd::from_iter([a])
            }
            Among::Owner => only(a),
            Among::Attacker => only(b),
            Among::It => only(self.call.it),
            Among::Other => only(self.call.other),
        }
    }

    #[inline]
    pub fn read(&self, seat: usize, wanted: Trait) -> f64 {
        let it = &self.seats[seat];
        match wanted {
            Trait::Seat => seat as f64,
            Trait::Slot => it.slot.into(),
            Trait::StartSlot => it.start_slot.into(),
            Trait::Meter => it.meter,
            Trait::Stacks(status) => self.stacks(seat, status).into(),
            Trait::Tagged(tag) => {
                let statuses = self.scenario.laws().tags[tag].iter();
                statuses.map(|&status| self.stacks(seat, status)).sum::<u32>().into()
            }
            Trait::Giver(status) => {
                let newest = it.landings.iter().rfind(|landing| landing.status == status);
                newest.and_then(|landing| landing.giver).map_or(-1.0, |giver| giver as f64)
            }
        }
    }

    /// Whether a whole team is down, or a vital member.
    #[inline]
    pub fn is_beaten(&self) -> bool {
        self.has_lost(0) || self.has_lost(1)
    }

    #[inline]
    fn has_lost(&self, team: usize) -> bool {
        self.up[team].is_empty() || !self.vital[team].but(self.up[team]).is_empty()
    }

    /// At the close of a round. `None` if the fight goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let winner = match [self.has_lost(0), self.has_lost(1)] {
            _ if self.is_runaway => None,
            [true, true] => None,
            [false, true] => Some(Team::A),
            [true, false] => Some(Team::B),
            _ if self.round >= self.scenario.laws().max_rounds => self.scenario.laws().timeout,
            _ => return None,
        };
        Some(Outcome { winner, rounds: self.round, is_runaway: self.is_runaway })
    }
}

impl Presence {
    /// For each member of the cast. Nothing is counted where nothing eventful can happen.
    pub fn blank(scenario: &Compiled) -> Vec<Self> {
        let blank =
            Self { statuses: vec![[0; 2]; scenario.laws().statuses.len()], ..Self::default() };
        vec![blank; if scenario.laws().is_eventful { scenario.cast().len() } else { 0 }]
    }

    pub fn merge(&mut self, other: &Self) {
        self.arrived += other.arrived;
        self.lost += other.lost;
        self.turns += other.turns;
        let more = other.statuses.as_flattened();
        self.statuses.as_flattened_mut().iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
    }
}
