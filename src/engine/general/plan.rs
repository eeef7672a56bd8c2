//! What is decided once for a scenario: the code of each step, and who can share a group.

use std::ops::Range;

use super::Row;
use crate::engine::code::{Code, Writer};
use crate::engine::tally::Slots;
use crate::model::{
    Action, Affects, Compiled, Deaths, Duration, Ranges, Rule, Side, Target, Team, limits,
};

/// A number for each member. It is as long as a byte can count, so a member needs no check.
pub type ByMember<T> = Box<[T; limits::SUPERS]>;

pub enum Aim {
    /// The only candidate is the user, the attacker that a reaction answers, or a team of one.
    Caster,
    Attacker,
    Lone,
    Nearest,
    Random(Code),
    Lowest(Code),
}

/// An action of one team, ready to play.
pub struct Move<'a> {
    pub number: usize,
    pub action: &'a Action,
    pub users: Vec<usize>,
    /// The team that it is aimed at, and that one's members.
    pub team: usize,
    pub reach: Range<usize>,
    /// Where each user's is tallied.
    pub slots: ByMember<u16>,
    /// With a cooldown or few uses, each user's clock among those of a lane.
    pub clocks: Option<ByMember<u16>>,
    /// With a timed effect, its timer among those of a fighter, and the rounds that it lasts.
    pub timer: Option<(usize, u32)>,
    pub parts: Vec<(usize, i32)>,
    pub is_always_usable: bool,
    pub when: Option<Code>,
    pub weight: Option<Code>,
    pub aim: Aim,
    pub start: Option<Code>,
    pub blow: Code,
}

/// What members with the same moves choose from, for a turn and for a reaction: their numbers, in
/// tiers from the highest priority down.
pub type Kit = [Vec<Vec<usize>>; 2];

pub struct Plan<'a> {
    pub scenario: &'a Compiled,
    pub size_of_a: usize,
    pub moves: Vec<Move<'a>>,
    pub kits: Vec<Kit>,
    pub kit_of: ByMember<u8>,
    pub reacts: ByMember<bool>,
    pub has_reactions: bool,
    /// By attribute.
    pub starts: Vec<ByMember<i32>>,
    /// For each attribute, whether anything changes it.
    pub is_touched: Vec<bool>,
    /// Everyone stands in one place, so nobody ever moves.
    pub is_flat: bool,
    /// Whether anyone draws a power, or rolls the built-in die to hit.
    pub needs_action_words: bool,
    pub initiative: Code,
    pub can_act: Option<Code>,
    pub pace: Option<Code>,
    pub upkeep: Code,
    pub once_slots: usize,
    pub clocks: usize,
    pub timers: usize,
    pub slots: Slots,
}

impl<'a> Plan<'a> {
    pub fn new(scenario: &'a Compiled) -> Self {
        let (laws, supers) = (scenario.laws(), scenario.supers());
        let (swings, slots, is_touched) =
            (scenario.swings(), Slots::of(scenario), scenario.touched());
        let size_of_a = scenario.members(Team::A).len();

        let mut moves = Vec::new();
        for (action, users) in scenario.actions() {
            for users in users.chunk_by(|&one, &next| (one < size_of_a) == (next < size_of_a)) {
                let ranges = Ranges::new(scenario, &swings, Some(action), users);
                let writer = Writer { scenario, ranges: &ranges, is_touched: &is_touched };
                moves.push(Move::new(moves.len(), &writer, action, users, &slots));
            }
        }
        let (clocks, timers) = (give_clocks(&mut moves), give_timers(&mut moves, scenario));

        let mut kits = Vec::new();
        let kit_of = by_member((0..supers.len()).map(|member| {
            let kit = kit(scenario, &moves, member);
            let place = kits.iter().position(|known| *known == kit).unwrap_or(kits.len());
            kits.extend((place == kits.len()).then_some(kit));
            place as u8
        }));
        let reacts = |&kit: &u8| !kits[usize::from(kit)][1].is_empty();

        let ranges = Ranges::new(scenario, &swings, None, &Vec::from_iter(0..supers.len()));
        let writer = Writer { scenario, ranges: &ranges, is_touched: &is_touched };
        let starts = |attribute| by_member(supers.iter().map(|member| member.start[attribute]));
        let once = moves.iter().flat_map(|it| &it.action.own.once);
        Self {
            scenario,
            size_of_a,
            reacts: by_member(kit_of[..supers.len()].iter().map(reacts)),
            has_reactions: kit_of.iter().any(reacts),
            starts: (0..laws.scales.len()).map(starts).collect(),
            is_flat: supers.iter().all(|member| member.location == supers[0].location),
            needs_action_words: kits.iter().flat_map(|kit| &kit[0]).any(|tier| tier.len() > 1)
                || moves.iter().any(|it| it.action.own.hit == Rule::BuiltIn),
            initiative: writer.initiative(),
            can_act: laws.can_act.as_ref().map(|program| writer.truth(program)),
            pace: writer.pace(),
            upkeep: writer.upkeep(),
            once_slots: once.map(|local| local.slot + 1).max().unwrap_or(0),
            clocks,
            timers,
            kits,
            kit_of,
            moves,
            is_touched,
            slots,
        }
    }

    #[inline(always)]
    pub fn team_of(&self, member: usize) -> usize {
        (member >= self.size_of_a).into()
    }

    /// The place among all lanes' clocks of one of a [`Move`]'s.
    #[inline(always)]
    pub fn clock(&self, clocks: &ByMember<u16>, row: Row) -> usize {
        row.lane() * self.clocks + usize::from(clocks[row.member(Side::A)])
    }

    pub fn most_registers(&self) -> usize {
        let of_moves = self.moves.iter().flat_map(|it| {
            let aim =
                if let Aim::Random(code) | Aim::Lowest(code) = &it.aim { Some(code) } else { None };
            [it.when.as_ref(), it.weight.as_ref(), it.start.as_ref(), aim, Some(&it.blow)]
        });
        let of_rules =
            [Some(&self.initiative), self.can_act.as_ref(), self.pace.as_ref(), Some(&self.upkeep)];
        of_moves.chain(of_rules).flatten().map(|code| code.registers).max().unwrap_or(0)
    }
}

fn by_member<T: Copy + Default>(values: impl IntoIterator<Item = T>) -> ByMember<T> {
    let mut all = Box::new([T::default(); limits::SUPERS]);
    all.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    all
}

/// Says how many it gave, here and below.
fn give_clocks(moves: &mut [Move]) -> usize {
    let mut count = 0;
    for it in moves.iter_mut().filter(|it| it.is_limited()) {
        let clocks = it.clocks.insert(by_member([]));
        it.users.iter().zip(count..).for_each(|(&user, clock)| clocks[user] = clock as u16);
        count += it.users.len();
    }
    count
}

/// A family has one timer, and so has each move that stacks.
fn give_timers(moves: &mut [Move], scenario: &Compiled) -> usize {
    let mut families = Vec::new();
    for it in moves.iter_mut().filter(|it| !it.parts.is_empty()) {
        let (family, Duration::Rounds(rounds)) = (it.action.family, it.action.duration) else {
            continue;
        };
        let known = families.iter().position(|&known| family.is_some() && known == family);
        let rounds = rounds.min(scenario.rules().max_rounds as u32);
        it.timer = Some((known.unwrap_or(families.len()), rounds));
        families.extend(known.is_none().then_some(family));
    }
    families.len()
}

fn kit(scenario: &Compiled, moves: &[Move], member: usize) -> Kit {
    let own = Vec::from_iter(moves.iter().filter(|it| it.users.binary_search(&member).is_ok()));
    let find = |power| own.iter().find(|it| it.action.id.0 == power);
    let mut listed = Vec::from_iter(scenario.choices(member).filter_map(find));
    // A reaction's candidate is never an ally.
    listed.retain(|it| !(it.action.own.is_reaction && it.action.affects == Affects::Allies));
    listed.sort_by_key(|it| std::cmp::Reverse(it.action.own.priority));
    [false, true].map(|is_reaction| {
        let moves =
            Vec::from_iter(listed.iter().filter(|it| it.action.own.is_reaction == is_reaction));
        let tiers = moves.chunk_by(|one, next| one.action.own.priority == next.action.own.priority);
        tiers.map(|tier| tier.iter().map(|it| it.number).collect()).collect()
    })
}

impl<'a> Move<'a> {
    fn new(
        number: usize,
        writer: &Writer,
        action: &'a Action,
        users: &[usize],
        all_slots: &Slots,
    ) -> Self {
        let (own, scenario) = (&action.own, writer.scenario);
        let ours = scenario.team_of(users[0]);
        let team = if action.is_attack() { ours.other() } else { ours };
        let mut slots = by_member([]);
        users.iter().for_each(|&user| slots[user] = all_slots.find(user, action.id.0) as u16);
        let aim = match &own.target {
            _ if action.affects == Affects::Caster => Aim::Caster,
            _ if own.is_reaction => Aim::Attacker,
            _ if scenario.members(team).len() == 1 => Aim::Lone,
            None | Some(Target::Nearest) => Aim::Nearest,
            Some(Target::Random) => Aim::Random(writer.random_target()),
            Some(Target::Lowest(measure)) => Aim::Lowest(writer.measure(measure, 1.0)),
            Some(Target::Highest(measure)) => Aim::Lowest(writer.measure(measure, -1.0)),
        };
        let has_conditions = own.is_reaction
            || own.cooldown > 0
            || own.uses.is_some()
            || own.when.is_some()
            || !own.cost.is_empty();
        Self {
            number,
            action,
            users: users.into(),
            team: team as usize,
            reach: scenario.members(team),
            slots,
            clocks: None,
            timer: None,
            parts: action.parts().collect(),
            is_always_usable: scenario.laws().deaths == Deaths::AtOnce && !has_conditions,
            when: own.when.as_ref().map(|when| writer.truth(when)),
            weight: own.weight.as_ref().map(|weight| writer.weight(weight)),
            aim,
            start: writer.start(action),
            blow: writer.blow(action),
        }
    }

    fn is_limited(&self) -> bool {
        self.action.own.cooldown > 0 || self.action.own.uses.is_some()
    }

    /// The fighters of the team that it is aimed at, in a row's lane.
    #[inline(always)]
    pub fn reach_of(&self, row: Row) -> Range<usize> {
        let first = row.fighter_of(self.reach.start);
        first..first + self.reach.len()
    }

    pub fn has_one_candidate(&self) -> bool {
        matches!(self.aim, Aim::Caster | Aim::Attacker | Aim::Lone)
    }

    /// Whether it must remember whom it has struck.
    pub fn spreads(&self) -> bool {
        self.action.own.spread && !self.has_one_candidate()
    }

    /// Whether `when` can hold for some of its candidates and not for others.
    pub fn is_choosy(&self) -> bool {
        !self.has_one_candidate() && self.when.as_ref().is_some_and(Code::reads_b)
    }
}
