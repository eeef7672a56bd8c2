//! What is decided once for a program: the code of each rule, and who can share a group.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::Row;
use crate::engine::code::{Code, Script, Writer};
use crate::model::program::{
    Among, Area, Deal, Input, Lasting, Occasion, Operation, Priority, Rule,
};
use crate::model::{Compiled, Deaths, Ranges, Target};

pub enum Aim {
    /// The only candidate is the user, the attacker that a reaction answers, or a team of one.
    Owner,
    Attacker,
    Lone,
    Nearest,
    Random(Code),
    Lowest(Code),
}

/// A rule, ready to play. One that chooses among a team is a move for each team that has it.
pub struct Move {
    pub number: usize,
    pub rule: Arc<Rule>,
    /// Members of the cast.
    pub users: Vec<usize>,
    /// The team that it chooses among, and the seats that it can reach.
    pub team: usize,
    pub reach: Range<usize>,
    /// With a cooldown or few uses, its clock among those of a fighter.
    pub clock: usize,
    /// With a timed effect, its timer among those of a fighter.
    pub timer: Option<Timed>,
    pub is_always_usable: bool,
    pub when: Option<Code>,
    pub weight: Option<Code>,
    pub aim: Aim,
    pub payment: Script,
    pub opening: Script,
    pub blow: Script,
}

#[derive(Clone, Copy)]
pub struct Timed {
    pub timer: usize,
    pub rounds: u32,
    pub stacks: bool,
}

/// What members with the same moves choose from on one occasion: their numbers, in tiers from the
/// highest priority down.
pub type Kit = Vec<Vec<usize>>;

/// The different kits of one occasion. The first is empty.
pub struct Kits {
    pub all: Vec<Kit>,
    /// For each member of the cast.
    pub of_member: Vec<u16>,
    /// The kit of everyone, if all have the same.
    pub common: Option<usize>,
}

pub struct Plan {
    pub scenario: Compiled,
    pub seats: usize,
    pub size_of_a: usize,
    pub moves: Vec<Move>,
    /// By [`Occasion`].
    pub kits: [Kits; Occasion::CHOSEN.len()],
    /// For each attribute, whether anything changes it.
    pub is_touched: Vec<bool>,
    /// Everyone stands in one place, so nobody ever moves.
    pub is_flat: bool,
    /// Whether an area strikes a team whose order is drawn.
    pub needs_rows: bool,
    /// Whether anyone draws a power, or rolls the built-in die to hit.
    pub needs_action_words: bool,
    pub carries: bool,
    pub initiative: Code,
    pub can_act: Option<Code>,
    pub pace: Option<Code>,
    pub kept_slots: usize,
    pub clocks: usize,
    pub timers: usize,
}

impl Plan {
    pub fn new(scenario: &Compiled) -> Self {
        let (laws, cast) = (scenario.laws(), scenario.cast());
        let (swings, is_touched) = (scenario.swings(), scenario.touched());

        let mut moves = Vec::new();
        for (rule, users) in scenario.rules() {
            let picks = matches!(rule.selection.among, Among::Enemies | Among::Allies);
            for users in users.chunk_by(|&one, &next| !picks || cast[one].team == cast[next].team) {
                let ranges = Ranges::new(scenario, &swings, Some(rule), users);
                let writer = Writer { scenario, ranges: &ranges, is_touched: &is_touched };
                moves.push(Move::new(moves.len(), &writer, rule, users));
            }
        }
        let clocks = give_clocks(&mut moves, cast.len());
        let timers = give_timers(&mut moves, laws.max_rounds);
        let kits = Occasion::CHOSEN.map(|occasion| Kits::new(scenario, &moves, occasion));

        let ranges = Ranges::new(scenario, &swings, None, &Vec::from_iter(0..cast.len()));
        let writer = Writer { scenario, ranges: &ranges, is_touched: &is_touched };
        let mut tiers = kits[Occasion::Turn as usize].all.iter().flatten();
        let carries = (moves.iter().flat_map(|it| &it.rule.blow))
            .any(|operation| matches!(operation, Operation::Carry(..)));
        Self {
            scenario: scenario.clone(),
            seats: scenario.seat_count(),
            size_of_a: scenario.seats().size_of_a,
            is_flat: scenario.seats().are_flat(),
            needs_rows: scenario.seats().deals.contains(&Deal::Order)
                && moves.iter().any(|it| it.rule.selection.area != Area::None),
            needs_action_words: tiers.any(|tier| tier.len() > 1)
                || moves.iter().any(Move::rolls_to_hit),
            carries,
            initiative: writer.real(laws.initiative.as_ref()),
            can_act: laws.can_act.as_ref().map(|it| writer.truth(it)),
            pace: laws.pace.as_ref().map(|it| writer.real(Some(it))),
            kept_slots: moves.iter().flat_map(|it| it.rule.kept()).max().map_or(0, |it| it + 1),
            clocks,
            timers,
            kits,
            moves,
            is_touched,
        }
    }

    #[inline(always)]
    pub fn team_of(&self, seat: usize) -> usize {
        (seat >= self.size_of_a).into()
    }

    /// Whether anyone has a rule for it.
    pub fn has(&self, occasion: Occasion) -> bool {
        self.kits[occasion as usize].all.len() > 1
    }

    pub fn most_registers(&self) -> usize {
        let of_moves = self.moves.iter().flat_map(|it| {
            let aim =
                if let Aim::Random(code) | Aim::Lowest(code) = &it.aim { Some(code) } else { None };
            let scripts = [&it.payment, &it.opening, &it.blow].map(|script| Some(&script.code));
            [it.when.as_ref(), it.weight.as_ref(), aim].into_iter().chain(scripts)
        });
        let of_laws = [Some(&self.initiative), self.can_act.as_ref(), self.pace.as_ref()];
        of_moves.chain(of_laws).flatten().map(|code| code.registers).max().unwrap_or(0)
    }
}

/// Moves that nobody has together may share a clock. Says how many it gave, here and below.
fn give_clocks(moves: &mut [Move], cast: usize) -> usize {
    let mut given = vec![0; cast];
    for it in moves.iter_mut().filter(|it| it.rule.is_limited()) {
        it.clock = it.users.iter().map(|&user| given[user]).max().unwrap_or(0);
        it.users.iter().for_each(|&user| given[user] = it.clock + 1);
    }
    given.into_iter().max().unwrap_or(0)
}

/// A family has one timer, and so has each move that stacks.
fn give_timers(moves: &mut [Move], max_rounds: u32) -> usize {
    let mut timers = HashMap::new();
    for it in moves {
        if let Some(Lasting::Timed { rounds, family }) = it.rule.modifier().map(|it| it.lasting) {
            let next = timers.len();
            let timer = *timers.entry(family.ok_or(it.number)).or_insert(next);
            it.timer =
                Some(Timed { timer, rounds: rounds.min(max_rounds), stacks: family.is_none() });
        }
    }
    timers.len()
}

impl Kits {
    fn new(scenario: &Compiled, moves: &[Move], occasion: Occasion) -> Self {
        let mut by_member = vec![Vec::new(); scenario.cast().len()];
        for it in moves.iter().filter(|it| it.rule.on == occasion) {
            it.users.iter().for_each(|&user| by_member[user].push(it));
        }
        let (mut all, mut places) = (vec![Kit::new()], HashMap::from([(Kit::new(), 0)]));
        let of_member = scenario.cast().iter().zip(by_member).map(|(member, own)| {
            let find = |rule: &Rule| own.iter().find(|it| it.rule.power.0 == rule.power.0);
            let mut listed = Vec::from_iter(member.rules().filter_map(find));
            let priority = |it: &Move| match it.rule.priority {
                Priority::Fixed(priority) => priority + 0.0,
                Priority::Highest(_) => unreachable!("only eventful rules have this"),
            };
            listed.sort_by(|one, other| priority(other).total_cmp(&priority(one)));
            let tiers = listed.chunk_by(|one, next| one.rule.priority == next.rule.priority);
            let kit: Kit = tiers.map(|tier| tier.iter().map(|it| it.number).collect()).collect();
            *places.entry(kit).or_insert_with_key(|kit| {
                all.push(kit.clone());
                all.len() as u16 - 1
            })
        });
        let of_member = Vec::from_iter(of_member);
        let common = of_member.iter().all(|&it| it == of_member[0]).then(|| of_member[0].into());
        Self { all, of_member, common }
    }
}

impl Move {
    fn new(number: usize, writer: &Writer, rule: &Arc<Rule>, users: &[usize]) -> Self {
        let (selection, scenario) = (&rule.selection, writer.scenario);
        let team = selection.among.team(scenario.cast()[users[0]].team);
        let aim = match &selection.main {
            _ if selection.among == Among::Owner => Aim::Owner,
            _ if selection.among == Among::Attacker => Aim::Attacker,
            _ if scenario.seats_of(team).len() == 1 => Aim::Lone,
            Target::Nearest => Aim::Nearest,
            Target::Random => Aim::Random(writer.random_target()),
            Target::Lowest(measure) => Aim::Lowest(writer.measure(measure, 1.0)),
            Target::Highest(measure) => Aim::Lowest(writer.measure(measure, -1.0)),
        };
        let has_conditions =
            rule.on == Occasion::Struck || !rule.needs.is_empty() || selection.when.is_some();
        Self {
            number,
            rule: rule.clone(),
            users: users.into(),
            team: team as usize,
            reach: match aim {
                Aim::Owner | Aim::Attacker => 0..scenario.seat_count(),
                _ => scenario.seats_of(team),
            },
            clock: 0,
            timer: None,
            is_always_usable: scenario.laws().deaths == Deaths::AtOnce && !has_conditions,
            when: selection.when.as_ref().map(|when| writer.truth(when)),
            weight: rule.weight.as_ref().map(|weight| writer.weight(weight)),
            aim,
            payment: writer.script(&rule.payment, &[]),
            opening: writer.script(&rule.opening, &Vec::from_iter(rule.kept())),
            blow: writer.script(&rule.blow, &[]),
        }
    }

    /// The fighters that it can reach, in a row's lane.
    #[inline(always)]
    pub fn reach_of(&self, row: Row) -> Range<usize> {
        let first = row.fighter_of(self.reach.start);
        first..first + self.reach.len()
    }

    /// What its effect modifies, and by how many steps.
    pub fn parts(&self) -> &[(usize, i32)] {
        self.rule.modifier().map_or(&[], |modifier| &modifier.parts)
    }

    pub fn rolls_to_hit(&self) -> bool {
        self.blow.code.reads.iter().any(|&(_, input)| input == Input::HitRoll)
    }

    pub fn has_one_candidate(&self) -> bool {
        matches!(self.aim, Aim::Owner | Aim::Attacker | Aim::Lone)
    }

    /// Whether it must remember whom it has struck.
    pub fn spreads(&self) -> bool {
        self.rule.selection.spreads && !self.has_one_candidate()
    }

    /// Whether `when` can hold for some of its candidates and not for others.
    pub fn is_choosy(&self) -> bool {
        !self.has_one_candidate() && self.when.as_ref().is_some_and(Code::reads_b)
    }
}
