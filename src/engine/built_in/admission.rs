//! Which programs the kernel can play, and those as the few numbers that it knows.
//!
//! Every part of a program is named here, so that a new one cannot be passed over in silence.

use std::ops::Range;
use std::sync::Arc;

use crate::model::Attribute::{self, Agility, Endurance, Speed, Strength};
use crate::model::limits::{MAX_SCORE, POWERS_A_BATTLE};
use crate::model::program::{
    Among, Amount, Area, Carried, Choice, Deal, Expression, Lasting, Laws, Member, Modifier,
    Occasion, Operation, Priority, Rule, Scale, Seats, Selection, Settings, Supplied, slot,
};
use crate::model::{
    Affects, Compiled, Deaths, Duration, Effect, Location, Order, PowerId, Scores, Side, Target,
    Team,
};

/// One battle of the built-in game, perhaps with other formulas for initiative and for attacks.
pub struct Game<'a> {
    pub settings: Settings,
    pub initiative_die: i32,
    pub max_rounds: i32,
    pub moves_by_speed: bool,
    pub lethal_drain: bool,
    pub carries: bool,
    /// For each team, whether its places are dealt anew for each battle. No blow here depends on
    /// the order of an area's targets, so that is all that a drawn order comes to.
    pub shuffles: [bool; 2],
    pub has_own_formulas: bool,
    /// Numbered as members turn out to have them.
    pub powers: Vec<Power<'a>>,
    pub supers: Vec<Super>,
    /// Each member's powers in turn, repeats included.
    choices: Vec<PowerId>,
    size_of_a: usize,
}

pub struct Power<'a> {
    pub rule: &'a Arc<Rule>,
    pub effect: Effect,
    pub duration: Duration,
    pub range: f32,
    pub affects: Affects,
    pub has_area: bool,
    /// `None` if it stacks.
    pub family: Option<usize>,
    /// Of an attack: its blow, as far as the damage.
    pub attack: &'a [Operation],
}

pub struct Super {
    pub location: Location,
    /// Its highest starting scores in any bout.
    pub scores: Scores,
    choices: Range<usize>,
}

impl<'a> Game<'a> {
    pub fn of(battle: &'a Compiled) -> Option<Self> {
        let Laws {
            ref scales,
            health,
            settings,
            ref initiative,
            initiative_die,
            reroll_initiative: true,
            can_act: None,
            ref pace,
            deaths: Deaths::AtOnce,
            max_rounds,
            timeout: None,
            order: Order::Initiative,
            tempo: None,
            actions: None,
            cover: None,
            statuses: _,
            tags: _,
            default_attributes: _,
            is_eventful: false,
        } = *battle.laws()
        else {
            return None;
        };
        let is_speed = |it: &Expression| Supplied::of(it) == Some(Supplied::Speed);
        let has_own_initiative = !initiative.as_ref().is_some_and(is_speed);
        let four = scales.get(..Attribute::ALL.len())?;
        if health != Endurance as usize
            || !four.iter().zip(Attribute::ALL).all(|(scale, it)| is_built_in(scale, it))
            || !pace.iter().all(is_speed)
            || (has_own_initiative && initiative_die != 0)
        {
            return None;
        }
        let Seats { ref places, size_of_a, deals, spare: [0, 0], room: _, fights: _ } =
            *battle.seats()
        else {
            return None;
        };
        let (mut powers, mut choices) = (Vec::<Power>::new(), Vec::new());
        let mut supers = Vec::with_capacity(places.len());
        for (member, &location) in battle.cast().iter().zip(places) {
            let (Member { team: _, kind: _, is_vital: _, start, choices: own }, first) =
                (&**member, choices.len());
            for Choice { rule, clock: _ } in own {
                let known = powers.iter().position(|it| Rule::is_same(it.rule, rule));
                choices.push(known.unwrap_or(powers.len()));
                if known.is_none() {
                    powers.push(Power::of(rule)?);
                }
            }
            supers.push(Super {
                location,
                scores: Scores::first_of(start),
                choices: first..choices.len(),
            });
        }
        let attacks = || powers.iter().map(|it| it.attack).filter(|it| !it.is_empty());
        let carries = attacks().flatten().any(|it| matches!(it, Operation::Carry(..)));
        let has_own_formulas =
            has_own_initiative || !attacks().all(|it| is_built_in_attack(it, carries));
        // `unarmed` comes on top of the limit.
        (powers.len() <= POWERS_A_BATTLE + 1 && !(carries && has_own_formulas)).then(|| Self {
            settings,
            initiative_die,
            max_rounds: max_rounds as i32,
            moves_by_speed: pace.is_some(),
            lethal_drain: !four[Endurance as usize].is_spared,
            carries,
            shuffles: deals.map(|deal| match deal {
                Deal::Nothing => false,
                Deal::Places | Deal::Order => true,
            }),
            has_own_formulas,
            powers,
            supers,
            choices,
            size_of_a,
        })
    }

    /// Makes it stand for another line-up too, which has the same powers.
    pub fn include(&mut self, roster: &Compiled, line_up: &[usize]) {
        for (seat, &member) in self.supers.iter_mut().zip(line_up) {
            for (highest, &score) in seat.scores.0.iter_mut().zip(&roster.cast()[member].start) {
                *highest = score.max(*highest);
            }
        }
    }

    /// Whether a line-up's first members can hurt one another as they start, by the built-in
    /// formulas. That is far quicker to see than that it is no stalemate.
    pub fn has_teeth(&self, roster: &Compiled, line_up: &[usize]) -> bool {
        let (rules, first_of_b) = (&self.settings, self.size_of_a);
        let hurts = |attacker: usize, defender: usize| {
            let [a, b] = [attacker, defender]
                .map(|seat| Scores::first_of(&roster.cast()[line_up[seat]].start));
            let raw = rules.damage_base + a[Strength] + a[Speed] - b[Agility] - b[Endurance];
            self.choices(attacker).any(|power| self.powers[power].affects == Affects::Enemies)
                && rules.hit_base + a[Speed] + a[Agility] > b[Speed] + b[Agility]
                && raw.max(0) * (rules.damage_offset + a[Endurance]) >= rules.damage_divisor
        };
        !self.has_own_formulas && (hurts(0, first_of_b) || hurts(first_of_b, 0))
    }

    pub fn members(&self, team: Team) -> Range<usize> {
        if team == Team::A { 0..self.size_of_a } else { self.size_of_a..self.supers.len() }
    }

    pub fn team_of(&self, member: usize) -> Team {
        if member < self.size_of_a { Team::A } else { Team::B }
    }

    /// The powers that a member draws from, repeats included.
    pub fn choices(&self, member: usize) -> impl Iterator<Item = PowerId> {
        self.choices[self.supers[member].choices.clone()].iter().copied()
    }
}

fn is_built_in(scale: &Scale, attribute: Attribute) -> bool {
    let is_health = attribute == Endurance;
    let is_spared = is_health && scale.is_spared;
    *scale
        == Scale {
            min: 0,
            max: MAX_SCORE,
            unit: 1.0,
            is_pool: is_health,
            is_team: false,
            is_health,
            is_spared,
        }
}

fn is_built_in_attack(attack: &[Operation], carries: bool) -> bool {
    use Operation::{Carry, Damage, Let, Test};
    let are = |expressions: &[(&Expression, Supplied)]| {
        expressions.iter().all(|&(expression, it)| Supplied::of(expression) == Some(it))
    };
    let [
        Test(Some(hit)),
        Let { slot: slot::EXACT, value: dividend },
        Let { slot: slot::DAMAGE, value: quotient },
        rest @ ..,
    ] = attack
    else {
        return false;
    };
    are(&[(hit, Supplied::Hit), (quotient, Supplied::Quotient)])
        && match rest {
            [Damage(Amount::Slot(slot::DAMAGE))] => {
                !carries && are(&[(dividend, Supplied::Dividend)])
            }
            [
                Let { slot: slot::CARRIED, value: left },
                Damage(Amount::Slot(slot::DAMAGE)),
                Carry(Carried::Remainder, slot::CARRIED),
            ] => are(&[(dividend, Supplied::CarryingDividend), (left, Supplied::Remainder)]),
            _ => false,
        }
}

impl<'a> Power<'a> {
    fn of(rule: &'a Arc<Rule>) -> Option<Self> {
        use Operation::{Carry, Damage, Judge, Let, Modify, Test};
        // Where no rule answers a blow or an event, being an attack changes nothing.
        let Rule {
            power: _,
            on: Occasion::Turn,
            cues: _,
            luck: _,
            status: None,
            attributes: _,
            priority: Priority::Fixed(0.0),
            weight: None,
            needs,
            selection:
                Selection {
                    among,
                    are_down: false,
                    when: None,
                    can_target: None,
                    main: Target::Nearest,
                    range,
                    area,
                    spreads: false,
                    retargets: false,
                },
            payment,
            opening,
            blow,
            is_attack: _,
        } = &**rule
        else {
            return None;
        };
        let affects = match among {
            Among::Enemies => Affects::Enemies,
            Among::Allies => Affects::Allies,
            Among::Owner => Affects::Caster,
            Among::Attacker | Among::It | Among::Other => return None,
        };
        let (attack, landing) = match affects {
            Affects::Enemies => {
                let judged = blow.iter().position(|it| *it == Judge(Side::B))?;
                (&blow[..judged], &blow[judged + 1..])
            }
            _ => blow.split_at(0),
        };
        let is_an_attack =
            attack.iter().all(|it| matches!(it, Let { .. } | Test(_) | Damage(_) | Carry(..)))
                && attack.iter().filter(|it| matches!(it, Damage(_))).count() == 1;
        let (mut effect, mut duration, mut family) = (Effect::NONE, Duration::Rounds(0), None);
        let mut rest = landing;
        if let [Modify { when: None, modifier: Modifier { parts, lasting } }, later @ ..] = landing
        {
            for &(attribute, part) in parts {
                *effect.0.get_mut(attribute)? = part;
            }
            (duration, family, rest) = match *lasting {
                Lasting::Permanent => (Duration::Permanent, None, later),
                Lasting::Timed { rounds, family } => (Duration::Rounds(rounds), family, later),
            };
        }
        let judging: &[_] = if effect[Endurance] == 0 { &[] } else { &[Judge(Side::B)] };
        let is_plain = needs.is_empty()
            && payment.is_empty()
            && opening.is_empty()
            && (affects != Affects::Enemies || is_an_attack)
            && [Area::None, Area::Around(Side::A, *range)].contains(area)
            && effect.0.iter().all(|part| part.abs() <= MAX_SCORE)
            && rest == judging;
        let (range, has_area) = (*range, *area != Area::None);
        is_plain.then_some(Self {
            rule,
            effect,
            duration,
            range,
            affects,
            has_area,
            family,
            attack,
        })
    }
}
