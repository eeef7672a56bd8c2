//! What is decided once for a scenario: the code of each step, and who can share a group.

use super::code::{Builder, Code, Line, Read, Register};
use crate::dice::layout::BLOCK_WORDS;
use crate::dice::site;
use crate::formula::{Keep, Op};
use crate::model::Attribute::{self, Agility, Endurance, Speed, Strength};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES};
use crate::model::{
    Action, Affects, Change, Compiled, Input, Movement, Program, Ranges, Rounding, Rule, Rules,
    Side, Target,
};
use crate::tally::Slots;

/// The outputs of a blow's code. The amounts of its changes follow.
pub mod output {
    pub const HIT: usize = 0;
    pub const DAMAGE: usize = 1;
    pub const CARRIED: usize = 2;
    pub const LANDS: usize = 3;
    pub const CHANGES: usize = 4;
}

pub enum Aim {
    Nearest,
    /// Gives the target's place among the candidates, from 1.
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
    /// Gives the strikes, and then each `once`.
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
        let mut is_touched = vec![false; laws.scales.len()];
        let touched = actions.iter().flat_map(|(action, _)| {
            let fixed = action
                .parts()
                .chain(action.own.cost.iter().copied())
                .map(|(attribute, _)| attribute);
            fixed.chain(action.own.changes.iter().map(|change| change.attribute))
        });
        let touched = touched.chain(laws.upkeep.iter().map(|change| change.attribute));
        touched.chain([laws.health]).for_each(|attribute| is_touched[attribute] = true);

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
            upkeep: writer.code(|code| changes(code, scenario, &laws.upkeep)),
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
        let weight = own.weight.as_ref().map(|weight| {
            writer.code(|code| {
                let weight = code.program(weight);
                vec![code.whole(weight, [0.0, MAX_AMOUNT])]
            })
        });
        let aim = match &own.target {
            None | Some(Target::Nearest) => Aim::Nearest,
            Some(Target::Random) => Aim::Random(writer.code(|code| {
                let operands = [code.constant(1), code.read(Read::Pending)];
                vec![code.push(Line::Dice { keep: Keep::All, site: site::TARGET, operands })]
            })),
            Some(Target::Lowest(measure)) => Aim::Lowest(writer.plain(measure)),
            Some(Target::Highest(measure)) => Aim::Lowest(writer.code(|code| {
                let measure = code.program(measure);
                vec![code.apply(Op::Negate, &[measure])]
            })),
        };
        let start = (own.strikes.is_some() || !own.once.is_empty()).then(|| {
            writer.code(|code| {
                let once = code.locals(&own.once);
                let strikes = or_one(code, own.strikes.as_ref());
                [vec![code.whole(strikes, [0.0, MAX_STRIKES.into()])], once].concat()
            })
        });
        Self {
            action,
            slots,
            clocks,
            parts: action.parts().map(|(attribute, part)| (attribute, part.into())).collect(),
            when: own.when.as_ref().map(|when| writer.plain(when)),
            weight,
            aim,
            start,
            blow: writer.code(|code| blow(code, writer.scenario, action)),
        }
    }
}

struct Writer<'a> {
    scenario: &'a Compiled,
    ranges: &'a Ranges<'a>,
    is_touched: &'a [bool],
}

impl Writer<'_> {
    fn code(&self, outputs: impl FnOnce(&mut Builder) -> Vec<Register>) -> Code {
        let mut builder = Builder::new(self.scenario, self.ranges, self.is_touched);
        let outputs = outputs(&mut builder);
        builder.finish(&outputs)
    }

    fn plain(&self, program: &Program) -> Code {
        self.code(|code| vec![code.program(program)])
    }

    fn initiative(&self) -> Code {
        self.code(|code| match &self.scenario.laws().initiative {
            Rule::Absent => vec![code.constant(0)],
            Rule::Own(program) => vec![code.program(program)],
            Rule::BuiltIn => {
                let terms = [score(code, Side::A, Speed), code.read(Read::InitiativeRoll)];
                vec![code.apply(Op::Add, &terms)]
            }
        })
    }

    fn pace(&self) -> Option<Code> {
        match (self.scenario.rules().movement, &self.scenario.laws().pace) {
            (Movement::Unlimited, _) | (_, Rule::Absent) => None,
            (_, Rule::BuiltIn) => Some(self.code(|code| vec![score(code, Side::A, Speed)])),
            (_, Rule::Own(program)) => Some(self.plain(program)),
        }
    }
}

fn or_one(code: &mut Builder, program: Option<&Program>) -> Register {
    match program {
        Some(program) => code.program(program),
        None => code.constant(1),
    }
}

fn score(code: &mut Builder, side: Side, attribute: Attribute) -> Register {
    code.input(Input::Current(side, attribute as usize))
}

/// `base`, plus two of a's scores, less two of b's.
fn contest(code: &mut Builder, base: i32, sides: [[Attribute; 2]; 2]) -> Register {
    let [ours, theirs] = [Side::A, Side::B].map(|side| {
        let terms = sides[side as usize].map(|attribute| score(code, side, attribute));
        code.apply(Op::Add, &terms)
    });
    let lead = code.apply(Op::Subtract, &[ours, theirs]);
    code.with(Op::Add, lead, base)
}

/// In the order of [`output`].
fn blow(code: &mut Builder, scenario: &Compiled, action: &Action) -> Vec<Register> {
    let (rules, own) = (scenario.rules(), &action.own);
    code.locals(&own.lets);
    let hit = match &own.hit {
        Rule::BuiltIn => {
            let terms =
                [code.read(Read::HitRoll), contest(code, rules.hit_base, [[Speed, Agility]; 2])];
            code.apply(Op::AtMost, &terms)
        }
        rule => or_one(code, rule.program()),
    };
    let [damage, carried] = match &own.damage {
        Rule::Absent => [code.constant(0); 2],
        Rule::BuiltIn => built_in_damage(code, rules),
        Rule::Own(program) => own_damage(code, rules, program),
    };
    code.provide(Input::Damage, damage);
    let lands = or_one(code, own.effect_when.as_ref());
    [vec![hit, damage, carried, lands], changes(code, scenario, &own.changes)].concat()
}

/// [`Rules::damage`]. Its whole numbers are all exact as floats.
fn built_in_damage(code: &mut Builder, rules: &Rules) -> [Register; 2] {
    let carries = rules.damage_rounding == Rounding::Carry;
    let raw = contest(code, rules.damage_base, [[Strength, Speed], [Agility, Endurance]]);
    let endurance = score(code, Side::A, Endurance);
    let factors = [code.with(Op::Max, raw, 0), code.with(Op::Add, endurance, rules.damage_offset)];
    let extra =
        if carries { code.read(Read::Remainder) } else { code.constant(rules.rounding_bias()) };
    let product = code.apply(Op::Multiply, &factors);
    let dividend = code.apply(Op::Add, &[product, extra]);
    let quotient = code.with(Op::Quotient, dividend, rules.damage_divisor);
    let left = if carries {
        code.with(Op::Remainder, dividend, rules.damage_divisor)
    } else {
        code.constant(0)
    };
    [code.with(Op::Max, quotient, rules.min_damage), left]
}

/// [`Rules::round_damage`].
fn own_damage(code: &mut Builder, rules: &Rules, program: &Program) -> [Register; 2] {
    let carries = rules.damage_rounding == Rounding::Carry;
    let exact = code.program(program);
    let held = code.clamp(exact, [0.0, MAX_AMOUNT]);
    let carried = if carries { code.read(Read::Fraction) } else { code.constant(0) };
    let total = code.apply(Op::Add, &[held, carried]);
    let rounding = match rules.damage_rounding {
        Rounding::Down | Rounding::Carry => Op::Floor,
        Rounding::Nearest => Op::Round,
        Rounding::Up => Op::Ceil,
    };
    let rounded = code.apply(rounding, &[total]);
    let left = if carries { code.apply(Op::Subtract, &[total, rounded]) } else { code.constant(0) };
    [code.clamp(rounded, [rules.min_damage.into(), MAX_AMOUNT]), left]
}

/// Each amount in steps, as `Scale::change` gives it.
fn changes(code: &mut Builder, scenario: &Compiled, changes: &[Change]) -> Vec<Register> {
    let in_steps = |change: &Change| {
        let (unit, amount) =
            (scenario.laws().scales[change.attribute].unit, code.program(&change.amount));
        let held = code.clamp(amount, [-MAX_AMOUNT, MAX_AMOUNT]);
        let steps = code.with(Op::Multiply, held, unit);
        code.apply(if unit == 1.0 { Op::Floor } else { Op::Round }, &[steps])
    };
    changes.iter().map(in_steps).collect()
}
