//! What is decided once for a program: the code of each rule, and who can share a group.

use std::collections::HashMap;
use std::sync::Arc;

use super::columns::{ByTeam, MOST_FIGHTERS, filled};
use super::marks::{BLOCK, Marks, Reach};
use super::order::Initiative;
use super::{Fighter, Row};
use crate::engine::code::{Code, Script, Writer};
use crate::model::program::{
    Among, Area, Deal, Input, Lasting, Occasion, Operation, Party, Priority, Rule,
};
use crate::model::{Compiled, Deaths, Ranges, Side, Target, limits};
use crate::stats::Sorting;

/// Room for a block of starting scores from any seat on.
pub const STARTS: usize = limits::SUPERS + BLOCK;

pub enum Aim {
    /// The only candidate is the user, the attacker that a reaction answers, or a team of one.
    Owner,
    Attacker,
    Lone,
    Nearest,
    Random(Code),
    Lowest(Code),
}

/// A rule, ready to play. Where the teams differ in size, one that chooses among a team is a move
/// for each team that has it.
pub struct Move {
    pub number: usize,
    pub rule: Arc<Rule>,
    /// Members of the cast.
    pub users: Vec<usize>,
    pub reach: Reach,
    /// With a cooldown or few uses, its clock among those of a fighter.
    pub clock: usize,
    /// If it is choosy, where it notes whom it may be used on.
    pub list: usize,
    /// With a timed effect, its timer among those of a fighter.
    pub timer: Option<Timed>,
    /// What its effect modifies, and by how many steps.
    pub parts: Vec<(usize, i32)>,
    pub is_always_usable: bool,
    /// Whether `when` can hold for some of its candidates and not for others.
    pub is_choosy: bool,
    /// Whether no blow of a strike bears on another, so that all can be in one list.
    pub strikes_at_once: bool,
    pub when: Option<Code>,
    pub weight: Option<Code>,
    pub aim: Aim,
    /// `None` if the opening works them out.
    pub strikes: Option<u32>,
    pub payment: Script,
    pub opening: Script,
    pub blow: Script,
}

#[derive(Clone, Copy)]
pub struct Timed {
    pub timer: usize,
    pub rounds: u32,
    pub stacks: bool,
    /// Whether its timer may be that of an effect with other parts.
    pub has_versions: bool,
}

/// What members with the same moves choose from on one occasion: their numbers, in tiers from the
/// highest priority down.
pub type Kit = Vec<Vec<usize>>;

/// The different kits of one occasion. The first is empty.
pub struct Kits {
    pub all: Vec<Kit>,
    /// Those that any of them has.
    pub moves: Vec<usize>,
    /// For each member of the cast.
    pub of_member: Vec<u16>,
    /// The kit of everyone, if all have the same.
    pub common: Option<usize>,
}

pub struct Plan {
    pub scenario: Compiled,
    pub seats: usize,
    pub size_of_a: usize,
    /// For each seat, its row in the first lane, and its place and its mark in its team.
    pub rows: [Row; limits::SUPERS],
    pub places: [u8; limits::SUPERS],
    pub marks: [Marks; limits::SUPERS],
    /// The first of each team.
    pub fronts: Box<ByTeam<Fighter>>,
    pub moves: Vec<Move>,
    /// By [`Occasion`].
    pub kits: [Kits; Occasion::CHOSEN.len()],
    /// By attribute and member of the cast, padded to [`STARTS`].
    pub starts: Vec<Vec<i32>>,
    /// For each attribute, whether anything changes it.
    pub is_touched: Vec<bool>,
    /// For each attribute, whether its timed effects must be summed apart from its base.
    pub is_layered: Vec<bool>,
    /// Whether an area strikes a team whose order is drawn.
    pub needs_rows: bool,
    /// Whether anyone draws a power, or rolls the built-in die to hit.
    pub needs_action_words: bool,
    pub carries: bool,
    pub initiative: Initiative,
    pub can_act: Option<Code>,
    pub pace: Option<Code>,
    pub kept_slots: usize,
    pub clocks: usize,
    pub lists: usize,
    pub timers: usize,
}

impl Plan {
    pub fn new(scenario: &Compiled) -> Self {
        let (laws, cast) = (scenario.laws(), scenario.cast());
        let (swings, is_touched) = (scenario.swings(), scenario.touched());

        let mut moves = Vec::new();
        let (rules, is_even) =
            (scenario.rules(), 2 * scenario.seats().size_of_a == scenario.seat_count());
        let anyone_reacts = rules.iter().any(|(rule, _)| rule.on == Occasion::Struck);
        for (rule, users) in rules {
            let is_shared =
                is_even || !matches!(rule.selection.among, Among::Enemies | Among::Allies);
            for users in
                users.chunk_by(|&one, &next| is_shared || cast[one].team == cast[next].team)
            {
                let ranges = Ranges::new(scenario, &swings, Some(rule), users);
                let writer = Writer {
                    scenario,
                    ranges: &ranges,
                    is_touched: &is_touched,
                    is_for_kernel: false,
                };
                moves.push(Move::new(moves.len(), &writer, rule, users, anyone_reacts));
            }
        }
        let clocks =
            share_out(&mut moves, cast.len(), |it| it.rule.is_limited().then_some(&mut it.clock));
        let lists = share_out(&mut moves, cast.len(), |it| it.is_choosy.then_some(&mut it.list));
        let timers = give_timers(&mut moves, laws.max_rounds);
        let kits = Occasion::CHOSEN.map(|occasion| Kits::new(scenario, &moves, occasion));

        let ranges = Ranges::new(scenario, &swings, None, &Vec::from_iter(0..cast.len()));
        let writer =
            Writer { scenario, ranges: &ranges, is_touched: &is_touched, is_for_kernel: false };
        let mut tiers = kits[Occasion::Turn as usize].all.iter().flatten();
        let carries = (moves.iter().flat_map(|it| &it.rule.blow))
            .any(|operation| matches!(operation, Operation::Carry(..)));
        let is_layered = swings.iter().enumerate().map(|(attribute, swing)| {
            let times =
                |it: &Move| it.timer.is_some() && it.parts.iter().any(|it| it.0 == attribute);
            moves.iter().any(times) && meets_a_limit(scenario, attribute, swing.current)
        });
        let starts = (0..laws.scales.len()).map(|attribute| {
            let mut starts = Vec::from_iter(cast.iter().map(|member| member.start[attribute]));
            starts.resize(cast.len().max(STARTS), 0);
            starts
        });
        let (seats, size_of_a) = (scenario.seat_count(), scenario.seats().size_of_a);
        let team_of = |seat: usize| usize::from(seat >= size_of_a);
        let places = std::array::from_fn(|seat| (seat - team_of(seat) * size_of_a) as u8);
        let mut fronts: Box<ByTeam<_>> = filled();
        for (team, front) in fronts.iter_mut().enumerate().take(2 * (MOST_FIGHTERS / seats)) {
            *front = Fighter::new(team / 2 * seats, team, team % 2 * size_of_a);
        }
        Self {
            is_layered: is_layered.collect(),
            starts: starts.collect(),
            scenario: scenario.clone(),
            seats,
            size_of_a,
            rows: std::array::from_fn(|seat| Row::of(Fighter::new(0, team_of(seat), seat))),
            places,
            marks: places.map(|place| Marks::unbounded_shl(1, place.into())),
            fronts,
            needs_rows: scenario.seats().deals.contains(&Deal::Order)
                && moves
                    .iter()
                    .any(|it| it.rule.selection.area != Area::None && !it.strikes_at_once),
            needs_action_words: tiers.any(|tier| tier.len() > 1)
                || moves.iter().any(Move::rolls_to_hit),
            carries,
            initiative: Initiative::new(&writer),
            can_act: laws.can_act.as_ref().map(|it| writer.truth(it)),
            pace: laws.pace.as_ref().map(|it| writer.real(Some(it))),
            kept_slots: moves.iter().flat_map(|it| it.rule.kept()).max().map_or(0, |it| it + 1),
            clocks,
            lists,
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

    /// Aims each row at the first of the team that it chooses among.
    #[inline(never)]
    pub fn aim_at_the_front(&self, reach: Reach, rows: &mut [Row]) {
        let fronts = &*self.fronts;
        rows.iter_mut().for_each(|row| *row = row.aimed_at(fronts[reach.team(*row)]));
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
        let of_laws = [Some(self.initiative.code()), self.can_act.as_ref(), self.pace.as_ref()];
        of_moves.chain(of_laws).flatten().map(|code| code.registers).max().unwrap_or(0)
    }
}

/// Whether a score that can fall and rise this far may be held back. If not, a timed effect can be
/// added to it and taken off again.
fn meets_a_limit(scenario: &Compiled, attribute: usize, [fall, rise]: [f64; 2]) -> bool {
    let scale = scenario.laws().scales[attribute];
    let mut starts = scenario.cast().iter().map(|member| f64::from(member.start[attribute]));
    scale.is_pool
        || starts.any(|start| start - fall < scale.min.into() || start + rise > scale.max.into())
}

/// Numbers the moves that want something, so that those which nobody has together may share it.
/// Says how many it gave, here and below.
fn share_out(
    moves: &mut [Move],
    cast: usize,
    wanted: fn(&mut Move) -> Option<&mut usize>,
) -> usize {
    let mut given = vec![0; cast];
    for it in moves {
        let first_free = it.users.iter().map(|&user| given[user]).max().unwrap_or(0);
        if let Some(number) = wanted(it) {
            *number = first_free;
            it.users.iter().for_each(|&user| given[user] = first_free + 1);
        }
    }
    given.into_iter().max().unwrap_or(0)
}

/// A family has one timer, and so has each move that stacks.
fn give_timers(moves: &mut [Move], max_rounds: u32) -> usize {
    let (mut timers, mut has_versions) = (HashMap::new(), vec![false; moves.len()]);
    for it in &mut *moves {
        if let Some(Lasting::Timed { rounds, family }) = it.rule.modifier().map(|it| it.lasting) {
            let next = timers.len();
            let (timer, ref parts) =
                *timers.entry(family.ok_or(it.number)).or_insert((next, it.parts.clone()));
            has_versions[timer] |= *parts != it.parts;
            it.timer = Some(Timed {
                timer,
                rounds: rounds.min(max_rounds),
                stacks: family.is_none(),
                has_versions: false,
            });
        }
    }
    for timed in moves.iter_mut().flat_map(|it| &mut it.timer) {
        timed.has_versions = has_versions[timed.timer];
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
            listed.sort_as(|one, other| priority(other).total_cmp(&priority(one)));
            let tiers = listed.chunk_by(|one, next| one.rule.priority == next.rule.priority);
            let kit: Kit = tiers.map(|tier| tier.iter().map(|it| it.number).collect()).collect();
            *places.entry(kit).or_insert_with_key(|kit| {
                all.push(kit.clone());
                all.len() as u16 - 1
            })
        });
        let of_member = Vec::from_iter(of_member);
        let common = of_member.iter().all(|&it| it == of_member[0]).then(|| of_member[0].into());
        let moves = moves.iter().filter(|it| it.rule.on == occasion).map(|it| it.number).collect();
        Self { all, moves, of_member, common }
    }
}

impl Move {
    fn new(
        number: usize,
        writer: &Writer,
        rule: &Arc<Rule>,
        users: &[usize],
        anyone_reacts: bool,
    ) -> Self {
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
        let when = selection.when.as_ref().map(|when| writer.truth(when));
        let has_several = !matches!(aim, Aim::Owner | Aim::Attacker | Aim::Lone);
        let blow = writer.script(&rule.blow, &[]);
        let (mut opening, mut strikes) =
            (writer.script(&rule.opening, &Vec::from_iter(rule.kept())), Some(1));
        opening.steps.retain(|(operation, output)| {
            let Operation::Repeat(_) = operation else { return true };
            strikes = opening.code.constant(*output).map(|it| it as u32);
            strikes.is_none()
        });
        Self {
            number,
            rule: rule.clone(),
            users: users.into(),
            reach: Reach { size: scenario.seats_of(team).len(), is_hostile: rule.is_hostile() },
            clock: 0,
            list: 0,
            timer: None,
            parts: rule.modifier().map_or(Vec::new(), |it| it.parts.clone()),
            is_always_usable: scenario.laws().deaths == Deaths::AtOnce && !has_conditions,
            is_choosy: has_several && when.as_ref().is_some_and(Code::reads_b),
            strikes_at_once: !(anyone_reacts && rule.provokes()) && stands_alone(rule, &blow.code),
            when,
            weight: rule.weight.as_ref().map(|weight| writer.weight(weight)),
            aim,
            payment: writer.script(&rule.payment, &[]),
            strikes,
            opening,
            blow,
        }
    }

    pub fn rolls_to_hit(&self) -> bool {
        self.blow.code.reads_any(|input| input == Input::HitRoll)
    }

    pub fn has_one_candidate(&self) -> bool {
        matches!(self.aim, Aim::Owner | Aim::Attacker | Aim::Lone)
    }

    /// Whether it must remember whom it has struck.
    pub fn spreads(&self) -> bool {
        self.rule.selection.spreads && !self.has_one_candidate()
    }
}

/// Whether a blow changes only its target, and reads nothing that a blow on another can change.
fn stands_alone(rule: &Rule, blow: &Code) -> bool {
    let changes_a = |it: &Operation| matches!(it, Operation::Shift { side: Side::A, .. });
    !rule.blow.iter().any(changes_a)
        && !blow.reads_any(|input| match input {
            Input::Allies | Input::Enemies => true,
            Input::Current(Party::A, _) => !rule.is_hostile(),
            _ => false,
        })
}
