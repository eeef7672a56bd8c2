//! Whose turn it is.

use super::{Board, Crowd, Luck, Occurrence};
use crate::engine::dice::{InitiativeRoll, Moment, salt, site};
use crate::formula::Throw;
use crate::model::limits::{MAX_AMOUNT, SUPERS};
use crate::model::{Happening, Order};

/// A meter within this of another, or of a full one, is its equal.
pub const METER_SLACK: f64 = 1e-9;
pub const FULL_METER: f64 = 100.0;
/// Arrivals are ranked after the order, and those who were down after all arrivals.
pub const RANK_OF_THE_DOWN: u32 = 1 << 23;

/// One super's initiative in one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Initiative {
    pub member: usize,
    pub value: f64,
    /// The part of it that is the built-in die's.
    pub roll: i32,
}

#[derive(Default)]
pub(super) struct TurnOrder {
    /// Those who rolled for this round's order, the highest first.
    rolled: Vec<Initiative>,
    /// The turns of this round that are still to come, the next last: seats, or under `"alternate"`
    /// teams.
    to_come: Vec<usize>,
    /// Those who have arrived since it was made.
    late: Crowd,
    is_made: bool,
    opener: Option<usize>,
    pub acted_last: [Option<usize>; 2],
    time_left: f64,
}

impl TurnOrder {
    pub fn begin(&mut self) {
        (self.is_made, self.opener, self.acted_last) = Default::default();
    }
}

impl Board<'_> {
    pub fn begin_round(&mut self) {
        self.round += 1;
        (self.deeds, self.coins, self.arrivals, self.action) = (0, Default::default(), 0, 1);
        if self.scenario.laws().is_eventful {
            self.seats.iter_mut().for_each(|seat| seat.turns_in_round = 0);
        }
    }

    /// Queues an event that is about nobody.
    #[inline]
    pub fn announce(&mut self, happening: Happening) {
        self.actor = None;
        self.answering.begin_stretch(happening as u32);
        self.raise(Occurrence::of_nobody(happening));
    }

    /// Those who must be given an initiative before [`Self::make_order`].
    pub fn rollers(&self) -> Crowd {
        let (laws, everyone) = (self.scenario.laws(), self.up[0].and(self.up[1]));
        match laws.order {
            Order::Initiative if laws.reroll_initiative => everyone,
            Order::Initiative => everyone.those(|seat| self.seats[seat].initiative.is_none()),
            Order::Sides | Order::Alternate
                if laws.reroll_initiative || self.order.opener.is_none() =>
            {
                self.fronts().collect()
            }
            _ => Crowd::default(),
        }
    }

    fn fronts(&self) -> impl Iterator<Item = usize> {
        (0..2).filter_map(|team| self.row(team, self.up[team]).next())
    }

    /// The dice of initiative of one who has no place in the battle's stream.
    pub fn roll_for_a_summon(&self, seat: usize, mut luck: impl Luck) -> InitiativeRoll {
        let word = luck(Moment::turn(self.round, seat), site::ORDER);
        InitiativeRoll::new([word, word], seat, self.scenario.laws().initiative_die)
    }

    /// `value` is without the die.
    #[inline]
    pub fn set_initiative(&mut self, seat: usize, value: f64, luck: InitiativeRoll) {
        // Even adding zero turns -0 into 0, which sorts as its equal.
        let (value, roll) = (value + f64::from(luck.roll), luck.roll);
        self.seats[seat].initiative =
            Some((Initiative { member: seat, value, roll }, luck.tie_break));
    }

    /// Gives those whose initiative counted, the highest first.
    pub fn make_order(&mut self) -> &[Initiative] {
        let (order, mut made) =
            (self.scenario.laws().order, std::mem::take(&mut self.order.rolled));
        let counted =
            if order == Order::Initiative { self.up[0].and(self.up[1]) } else { self.rollers() };
        made.clear();
        made.extend(counted.filter_map(|seat| Some(self.seats[seat].initiative?.0)));
        let tie_break =
            |it: &Initiative| (self.seats[it.member].initiative.map(|it| it.1), it.member);
        made.sort_unstable_by(|one, other| {
            other.value.total_cmp(&one.value).then_with(|| tie_break(other).cmp(&tie_break(one)))
        });
        let opener = made.first().map(|first| self.seats[first.member].team).or(self.order.opener);
        let (mut to_come, first) = (std::mem::take(&mut self.order.to_come), opener.unwrap_or(0));
        to_come.clear();
        match order {
            Order::Initiative => {
                to_come.extend(made.iter().rev().map(|it| it.member));
                made.iter().zip(0..).for_each(|(it, rank)| self.seats[it.member].rank = rank);
                for team in (0..2).filter(|_| self.scenario.laws().is_eventful) {
                    let ranked = self.rows[team].iter().zip(RANK_OF_THE_DOWN..);
                    let down = ranked.filter(|(seat, _)| !self.up[team].has(**seat));
                    down.for_each(|(&seat, rank)| self.seats[seat].rank = rank);
                }
            }
            Order::Sides => [first ^ 1, first]
                .into_iter()
                .for_each(|it| to_come.extend(self.row(it, self.up[it]).rev())),
            Order::Alternate => to_come.extend([first ^ 1, first]),
            Order::Clock => {}
        }
        let (late, acted_last) = (Crowd::default(), self.order.acted_last);
        self.order = TurnOrder {
            rolled: made,
            to_come,
            late,
            is_made: true,
            opener,
            acted_last,
            time_left: 1.0,
        };
        &self.order.rolled
    }

    pub(super) fn come_last(&mut self, seat: usize) {
        self.order.late.add(seat);
        self.seats[seat].rank = (SUPERS as u32 + self.arrivals).min(RANK_OF_THE_DOWN - 1);
    }

    /// Among targets that are otherwise tied, the one with the least is chosen. It ends in the seat.
    /// `moment` is that of asking about this one.
    #[inline]
    pub fn tie_key(&self, seat: usize, moment: Moment, mut luck: impl Luck) -> u32 {
        let has_ranks = self.scenario.laws().order == Order::Initiative && self.order.is_made;
        let rank =
            if has_ranks { self.seats[seat].rank } else { luck(moment, site::TIE) >> u8::BITS };
        rank << u8::BITS | seat as u32
    }

    /// What a cooldown counts in.
    #[inline]
    pub fn now(&self, seat: usize) -> u32 {
        match self.scenario.laws().order {
            Order::Initiative | Order::Sides => self.round,
            Order::Alternate | Order::Clock => self.seats[seat].turns,
        }
    }

    /// Whether a turn rolls the dice that the battle's stream has for its super and round.
    #[inline]
    pub fn uses_the_stream(&self, seat: usize) -> bool {
        let laws = self.scenario.laws();
        laws.order == Order::Initiative && self.action == 1 && seat < self.scenario.seat_count()
    }

    /// How much of the round has passed on the clock.
    pub fn elapsed(&self) -> f64 {
        1.0 - self.order.time_left
    }

    /// Adds to a meter.
    pub fn charge(&mut self, seat: usize, amount: f64) {
        self.seats[seat].meter += amount.clamp(-MAX_AMOUNT, MAX_AMOUNT);
    }

    /// Starts the next turn of the round, if there is one. On the clock, everyone who is not down
    /// has just been given a `tempo`.
    pub fn next_turn(&mut self, luck: impl Luck) -> Option<usize> {
        let actor = match self.scenario.laws().order {
            _ if self.is_decided => None,
            Order::Initiative | Order::Sides => loop {
                let seat = self.order.to_come.pop()?;
                if self.is_up(seat) && !self.order.late.has(seat) {
                    break Some(seat);
                }
            },
            Order::Alternate => {
                let team = self.order.to_come.pop()?;
                let last = self.order.acted_last[team];
                let behind =
                    self.row(team, self.up[team]).skip_while(|&seat| Some(seat) != last).nth(1);
                self.order.acted_last[team] =
                    behind.or_else(|| self.row(team, self.up[team]).next());
                self.order.acted_last[team]
            }
            Order::Clock => self.run_the_clock(luck),
        }?;
        (self.actor, self.action) = (Some(actor), 1);
        if self.scenario.laws().is_eventful {
            self.count_a_deed();
            let it = &mut self.seats[actor];
            (it.turns, it.turns_in_round) = (it.turns + 1, it.turns_in_round + 1);
            self.answering.begin_stretch(salt(&[actor as u32, it.turns_in_round]));
            self.count_a_turn(actor);
            self.raise(Occurrence::of(Happening::TurnStart, actor, Default::default(), 0));
        }
        Some(actor).filter(|_| !self.is_decided)
    }

    fn run_the_clock(&mut self, mut luck: impl Luck) -> Option<usize> {
        let everyone = self.up[0].and(self.up[1]);
        let wait = |seat: usize| match &self.seats[seat] {
            it if it.meter >= FULL_METER - METER_SLACK => 0.0,
            it => (FULL_METER - it.meter) / it.tempo.max(0.0).abs(),
        };
        let time = everyone.map(wait).fold(self.order.time_left, f64::min);
        self.order.time_left -= time;
        for seat in everyone {
            let it = &mut self.seats[seat];
            it.meter += it.tempo.max(0.0) * time;
        }
        let fullest = everyone.map(|seat| self.seats[seat].meter).fold(f64::MIN, f64::max);
        let least = (fullest - METER_SLACK).max(FULL_METER - METER_SLACK);
        let mut tied = everyone.those(|seat| self.seats[seat].meter >= least);
        let drawn = match tied.size() {
            ..=1 => 1,
            count => {
                let moment = Moment::turn(self.round, 0).salted(salt(&[self
                    .seats
                    .iter()
                    .map(|it| it.turns_in_round)
                    .sum()]));
                Throw::face(luck(moment, site::ORDER), count as u32)
            }
        };
        let actor = tied.nth(drawn as usize - 1)?;
        self.seats[actor].meter -= FULL_METER;
        Some(actor)
    }
}
