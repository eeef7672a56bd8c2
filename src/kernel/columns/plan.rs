//! What is decided once for a scenario: the code of each step, and who can share a group.

use crate::dice::layout::BLOCK_WORDS;
use crate::kernel::code::{Code, Writer};
use crate::model::{Action, Affects, Compiled, Ranges, Rule, Target};
use crate::tally::Slots;

pub enum Aim {
    Nearest,
    Random(Code),
    Lowest(Code),
}

/// An action, ready to play.
pub struct Move<'a> {
    pub action: &'a Action,
    /// For each member that has it, where it is tallied, and its clock.
    pub slots: Vec<usize>,
    pub clocks: Vec<Option<usize>>,
    pub parts: Vec<(usize, i64)>,
    pub when: Option<Code>,
    pub weight: Option<Code>,
    pub aim: Aim,
    pub start: Option<Code>,
    pub blow: Code,
}

/// What members with the same powers choose from: moves, in tiers from the highest priority down.
#[derive(PartialEq)]
pub struct Kit {
    /// For a turn, and for a reaction.
    pub tiers: [Vec<Vec<usize>>; 2],
}

/// What is looked up about a member in every turn.
#[derive(Clone, Copy)]
pub struct Seat {
    /// Its bit in the sets of its team.
    pub bit: u128,
    pub team: usize,
    pub kit: usize,
    pub reacts: bool,
}

pub struct Plan<'a> {
    pub scenario: &'a Compiled,
    pub moves: Vec<Move<'a>>,
    pub kits: Vec<Kit>,
    /// As long as a byte can count, so that a member's needs no check.
    pub seats: Box<[Seat; 256]>,
    /// Each team's first member.
    pub firsts: [u8; 2],
    /// By attribute and member.
    pub starts: Vec<[f64; 256]>,
    /// For each attribute, whether anything changes it.
    pub is_touched: Vec<bool>,
    /// Everyone stands in one place, so nobody ever moves.
    pub is_flat: bool,
    pub has_reactions: bool,
    pub initiative: Code,
    pub can_act: Option<Code>,
    pub pace: Option<Code>,
    pub upkeep: Code,
    pub once_slots: usize,
    pub clocks: usize,
    pub area_blocks: usize,
    pub slots: Slots,
}

impl<'a> Plan<'a> {
    pub fn new(scenario: &'a Compiled) -> Self {
        let (laws, supers, actions) = (scenario.laws(), scenario.supers(), scenario.actions());
        let (swings, slots) = (scenario.swings(), Slots::of(scenario));
        let is_touched = scenario.touched();

        let moves = Vec::from_iter(actions.iter().map(|(action, users)| {
            let ranges = Ranges::new(scenario, &swings, Some(action), users);
            Move::new(
                &Writer { scenario, ranges: &ranges, is_touched: &is_touched },
                action,
                users,
                &slots,
            )
        }));
        let mut kits = Vec::new();
        let mut seats = Box::new([Seat { bit: 0, team: 0, kit: 0, reacts: false }; 256]);
        for (member, seat) in seats.iter_mut().enumerate().take(supers.len()) {
            let (kit, team) = (Kit::new(scenario, &actions, member), scenario.team_of(member));
            (seat.bit, seat.team) = (1 << (member - scenario.members(team).start), team as usize);
            seat.reacts = !kit.tiers[1].is_empty();
            seat.kit = kits.iter().position(|known| *known == kit).unwrap_or(kits.len());
            kits.extend((seat.kit == kits.len()).then_some(kit));
        }

        let ranges = Ranges::new(scenario, &swings, None, &Vec::from_iter(0..supers.len()));
        let writer = Writer { scenario, ranges: &ranges, is_touched: &is_touched };
        let size_of_a = seats.iter().take(supers.len()).filter(|seat| seat.team == 0).count();
        let rolls_areas =
            actions.iter().any(|(action, _)| action.has_area() && action.own.hit == Rule::BuiltIn);
        let larger_team = size_of_a.max(supers.len() - size_of_a);
        let start = |attribute: usize| {
            std::array::from_fn(|it| supers.get(it).map_or(0.0, |it| it.start[attribute].into()))
        };
        let clocks =
            supers.iter().flat_map(|member| &member.choices).filter_map(|choice| choice.clock);
        let once = actions.iter().flat_map(|(action, _)| &action.own.once);
        Self {
            scenario,
            kits,
            seats,
            firsts: [0, size_of_a as u8],
            starts: (0..laws.scales.len()).map(start).collect(),
            is_flat: supers.iter().all(|member| member.location == supers[0].location),
            has_reactions: actions.iter().any(|(action, _)| action.own.is_reaction),
            initiative: writer.initiative(),
            can_act: laws.can_act.as_ref().map(|program| writer.plain(program)),
            pace: writer.pace(),
            upkeep: writer.upkeep(),
            once_slots: once.map(|local| local.slot + 1).max().unwrap_or(0),
            clocks: clocks.map(|clock| clock + 1).max().unwrap_or(0),
            area_blocks: if rolls_areas { larger_team.div_ceil(BLOCK_WORDS) } else { 0 },
            moves,
            is_touched,
            slots,
        }
    }

    #[inline(always)]
    pub fn seat(&self, member: u8) -> Seat {
        self.seats[usize::from(member)]
    }

    /// The team that a member's power is aimed at.
    #[inline(always)]
    pub fn aimed_team(&self, member: u8, action: &Action) -> usize {
        (self.seat(member).team ^ usize::from(action.affects == Affects::Enemies)) & 1
    }

    pub fn longest_code(&self) -> usize {
        let of_moves = self.moves.iter().flat_map(|it| {
            let aim =
                if let Aim::Random(code) | Aim::Lowest(code) = &it.aim { Some(code) } else { None };
            [it.when.as_ref(), it.weight.as_ref(), it.start.as_ref(), aim, Some(&it.blow)]
        });
        let of_rules =
            [Some(&self.initiative), self.can_act.as_ref(), self.pace.as_ref(), Some(&self.upkeep)];
        of_moves.chain(of_rules).flatten().map(|code| code.lines.len()).max().unwrap_or(0)
    }
}

impl Kit {
    fn new(scenario: &Compiled, actions: &[(&Action, Vec<usize>)], member: usize) -> Self {
        let find = |power| {
            actions.iter().position(|(it, users)| it.id.0 == power && users.contains(&member))
        };
        let mut listed = Vec::from_iter(scenario.choices(member).filter_map(find));
        let own = |index: usize| &actions[index].0.own;
        listed.sort_by_key(|&index| std::cmp::Reverse(own(index).priority));
        let tiers = [false, true].map(|is_reaction| {
            let moves = Vec::from_iter(
                listed.iter().copied().filter(|&it| own(it).is_reaction == is_reaction),
            );
            moves
                .chunk_by(|&one, &other| own(one).priority == own(other).priority)
                .map(Vec::from)
                .collect()
        });
        Self { tiers }
    }
}

impl<'a> Move<'a> {
    fn new(writer: &Writer, action: &'a Action, users: &[usize], all_slots: &Slots) -> Self {
        let (own, supers) = (&action.own, writer.scenario.supers());
        let (mut slots, mut clocks) = (vec![0; supers.len()], vec![None; supers.len()]);
        for &user in users {
            slots[user] = all_slots.find(user, action.id.0);
            clocks[user] = supers[user]
                .choices
                .iter()
                .find(|it| it.power() == action.id.0)
                .and_then(|it| it.clock);
        }
        let aim = match &own.target {
            None | Some(Target::Nearest) => Aim::Nearest,
            Some(Target::Random) => Aim::Random(writer.random_target()),
            Some(Target::Lowest(measure)) => Aim::Lowest(writer.plain(measure)),
            Some(Target::Highest(measure)) => Aim::Lowest(writer.negated(measure)),
        };
        Self {
            action,
            slots,
            clocks,
            parts: action.parts().map(|(attribute, part)| (attribute, part.into())).collect(),
            when: own.when.as_ref().map(|when| writer.plain(when)),
            weight: own.weight.as_ref().map(|weight| writer.weight(weight)),
            aim,
            start: writer.start(action),
            blow: writer.blow(action),
        }
    }
}
