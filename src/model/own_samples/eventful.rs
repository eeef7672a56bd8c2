//! Random scenarios with triggers, statuses, auras, summons and every order of turns.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Draw, declarations, random_own_scenario};
use crate::formula::Formula;
use crate::model::own::{Changes, OwnRules, Status, Summon, Timeout};
use crate::model::samples::assemble;
use crate::model::*;

const STATUSES: [&str; 3] = ["burn", "ward", "mark"];

/// One of [`random_own_scenario`]'s, with each of the further keys here and there.
pub fn random_eventful_scenario(seed: u64, most_a_side: usize) -> Scenario {
    let (base, extreme) = (random_own_scenario(seed, most_a_side), seed.is_multiple_of(3));
    let mut rng = ChaCha8Rng::seed_from_u64(seed ^ 0x5eed);
    let mut declared = declarations(base.game().is_blank(), extreme);
    declared.attributes[1].is_team = rng.random_ratio(1, 4);
    let tags = [vec!["bad".into()], vec![], vec!["bad".into()]];
    declared.statuses = STATUSES.map(String::from).into_iter().zip(tags).collect();
    let game = Game::new(declared);
    let mut draw = Draw { rng, game: &game, extreme, names: Vec::new(), dice: false };

    let order = draw.pick(&[Order::Initiative, Order::Sides, Order::Alternate, Order::Clock]);
    let mut powers =
        Vec::from_iter(base.powers().iter().map(|it| draw.with_further_keys(it, order)));
    let first_passive = powers.len();
    powers.extend((0..6).map(|number| draw.passive(number, order, false)));
    let passives = Vec::from_iter(first_passive..powers.len());
    let statuses = Vec::from_iter((0..STATUSES.len()).map(|number| {
        powers.push(draw.passive(6 + number, order, true));
        let own = draw.pick(&[vec![], vec![powers.len() - 1], vec![powers.len() - 1, 0]]);
        Status { powers: own, ..draw.status() }
    }));
    let mut of_everyone = Vec::from_iter(draw.maybe(3, |draw| draw.pick(&passives)));
    if seed % 30 == 7 {
        of_everyone.push(powers.len());
        powers.push(endless(&game));
    }
    let mut member = |hero: &Super| draw.member(hero, &passives);
    let teams =
        Team::BOTH.map(|team| base.supers()[base.members(team)].iter().map(&mut member).collect());
    let summons = [("imp", base.supers().first()), ("egg", base.supers().last())]
        .map(|(id, like)| Super { id: id.into(), ..member(like.unwrap()) });
    let own = OwnRules {
        statuses,
        summons: summons.into(),
        powers: of_everyone,
        ..draw.further_rules(&base.rules().own, order)
    };
    let own = OwnRules { styles: [(); 2].map(|()| draw.style(&powers)), ..own };
    let max_rounds = base.rules().max_rounds.min(8);
    let own = OwnRules { game: game.into(), ..own };
    assemble(Rules { own, max_rounds, ..base.rules().clone() }, powers, teams)
}

/// The party of a [`random_eventful_scenario`], and one to five fights that are drawn from all
/// its members. Most monsters are frail, so that later fights are reached.
pub fn random_dungeon(seed: u64, most_a_side: usize) -> Scenario {
    let base = random_eventful_scenario(seed, most_a_side);
    let (game, rng) = (base.game(), ChaCha8Rng::seed_from_u64(seed ^ 0xd00d));
    let mut draw = Draw { rng, game, extreme: false, names: Vec::new(), dice: false };
    let (mut rules, mut powers) = (base.rules().clone(), base.powers().to_vec());
    rules.own.timeout = draw.pick(&[rules.own.timeout, Timeout::A]);

    let mut rest = draw.passive(20, rules.own.order, false);
    if rest.own.aura.is_empty() {
        rest.own.on = Cue::all().filter(|cue| cue.happening == Happening::FightEnd).collect();
        rest.own.when = draw.maybe(2, |draw| draw.one_of(&["fight != 2", "chance(40 * fight)"]));
    }
    rules.own.powers.push(powers.len());
    powers.push(rest);

    let mut monsters = Vec::new();
    for number in 1..=draw.rng.random_range(1..=5) {
        let size = draw.rng.random_range(1..=most_a_side);
        rules.own.fights.push(Fight { name: format!("fight-{number}"), size });
        for position in 0..size {
            let mut monster = draw.pick(&Vec::from_iter(base.supers())).clone();
            let place = rules.default_place(Team::B, position);
            monster.location = draw.pick(&[monster.location, place]);
            if monster.equipment.is_empty() && draw.rng.random_ratio(3, 4) {
                monster.own.formulas.insert(game.health(), draw.one_of(&["1", "5"]));
            }
            monsters.push(monster);
        }
    }
    assemble(rules, powers, [base.supers()[base.members(Team::A)].to_vec(), monsters])
}

/// A trigger that answers its own deed, from round 2 on.
fn endless(game: &Game) -> Power {
    let mut power = Power { affects: Affects::Caster, ..Power::plain("endless") };
    let health = &game.attributes()[game.health()].name;
    let swing = formula(&format!("a.{health} < a.start.{health} ? 1 : -1"));
    power.own.on =
        Cue::all().filter(|it| ["is hurt", "is healed"].contains(&&*it.words())).collect();
    power.own.when = Some(formula("round > 1"));
    power.own.change.insert((Side::B, Changed::Score(game.health())), swing);
    power
}

fn formula(text: &str) -> Formula {
    Formula::parse(text).unwrap()
}

impl Draw<'_> {
    fn one_of(&mut self, texts: &[&str]) -> Formula {
        formula(self.pick(texts))
    }

    /// `a`, the groups, and whoever else is named.
    fn read_parties(&mut self, dice: bool, others: &[&str]) {
        self.start_reading(dice);
        self.read_too(&["action", "count(allies, each != a)", "count(fallen, true)"]);
        self.read_too(&[
            "sum(enemies, each.slot * each.luck)",
            "least(allies, each.hp + each.bad)",
        ]);
        self.read_too(&["greatest(enemies, each.start.mood - a.mood)"]);
        for party in ["a"].iter().chain(others) {
            let parts = ["hp", "mood", "slot", "start.slot", "start.hp", "burn", "ward", "bad"];
            self.names.extend(parts.map(|part| format!("{party}.{part}")));
            self.names.push(format!("if({party}.mark.giver == a, 1, 4)"));
        }
    }

    /// Of a score that is each member's own.
    fn modifiers(&mut self) -> ByAttribute<Formula> {
        let (attribute, amount) = (self.attribute(), format!("{} % 9 - 3", self.number(2)));
        let is_own = !self.game.attributes()[attribute].is_team;
        [(if is_own { attribute } else { self.game.health() }, formula(&amount))].into()
    }

    fn changes(&mut self, order: Order) -> Changes {
        let entry = |_| {
            let (status, health) = (self.rng.random_range(0..STATUSES.len()), self.game.health());
            let meter = if order == Order::Clock { Changed::Meter } else { Changed::Slot };
            let changed = [Changed::Start(health), Changed::Slot, meter, Changed::Tag(0)];
            let score = Changed::Score(self.attribute());
            let changed =
                self.pick(&[&changed[..], &[score; 2], &[Changed::Status(status); 5]].concat());
            let any = format!("{} % 7 - 2", self.number(1));
            let amount = match changed {
                Changed::Meter => self.one_of(&["-40", "33.3", "100", &any]),
                Changed::Tag(_) => self.one_of(&["-1", "-99"]),
                _ => self.one_of(&["1", "2", "-1", &any]),
            };
            ((self.pick(&[Side::A, Side::B, Side::B]), changed), amount)
        };
        (0..2).map(entry).collect()
    }

    /// Those that any power may have, for the formulas that can now be read.
    fn add_deeds(&mut self, power: &mut Power, order: Order) {
        let own = &mut power.own;
        own.change.extend(self.maybe(2, |draw| draw.changes(order)).into_iter().flatten());
        own.revive = self.maybe(9, |draw| draw.one_of(&["b.start.hp / 2", "0", "1e9"]));
        own.summon = self.maybe(6, |draw| Summon {
            hero: draw.pick(&["imp", "egg"]).into(),
            count: draw.maybe(2, |draw| draw.one_of(&["2", "a.slot", "d3 - 1", "40"])),
            scores: draw.maybe(2, Self::modifiers).unwrap_or_default(),
        });
        own.effect.retain(|&attribute, _| !self.game.attributes()[attribute].is_team);
    }

    fn with_further_keys(&mut self, plain: &Power, order: Order) -> Power {
        let mut power = plain.clone();
        self.read_parties(false, &["b"]);
        power.own.overrides.can_target = self.maybe(5, Self::condition);
        power.own.priority = self.maybe(4, Self::amount).or(power.own.priority);
        power.own.retarget = self.rng.random_ratio(1, 4);
        self.read_parties(false, &["b", "main"]);
        power.own.area = self.maybe(2, Self::condition);
        self.dice = true;
        self.add_deeds(&mut power, order);
        power
    }

    /// A trigger, or now and then an aura.
    fn passive(&mut self, number: usize, order: Order, is_of_a_status: bool) -> Power {
        let mut power = Power::plain(&format!("passive-{number}"));
        power.kind = self.pick(&[PowerType::Single, PowerType::Multiple]);
        power.affects = self.pick(&[Affects::Caster, Affects::Allies, Affects::Enemies]);
        if self.rng.random_ratio(1, 4) {
            self.read_parties(false, &["b"]);
            (power.own.when, power.own.aura) = (self.maybe(2, Self::condition), self.modifiers());
            return power;
        }
        power.affects = self.pick(&[power.affects, power.affects, Affects::It, Affects::Other]);
        let cues = Vec::from_iter(Cue::all());
        let of_its_own = Vec::from_iter(Cue::all().filter(|cue| cue.whose == Whose::Own));
        power.own.on = vec![self.pick(&cues), self.pick(&of_its_own)];
        self.read_parties(false, &["b", "it", "other"]);
        self.read_too(&["amount", "with.might", "chart[with.kind, it.kind]"]);
        self.read_too(if is_of_a_status { &["stacks", "potency", "potency"] } else { &[] });
        power.own.overrides.target = self.maybe(3, |draw| Target::Lowest(draw.amount()));
        self.dice = true;
        let own = &mut power.own;
        own.when = self.maybe(3, Self::condition);
        // Most are kept from answering each other without end.
        (own.uses, own.cooldown) = self.pick(&[(None, 0), (None, 1), (Some(2), 0), (Some(9), 0)]);
        own.cost = self.maybe(5, |draw| draw.amounts([0, 4])).unwrap_or_default();
        own.strikes = self.maybe(5, |draw| draw.one_of(&["2", "d3"]));
        (own.spread, own.retarget) = (self.rng.random(), self.rng.random());
        own.as_attack = self.maybe(6, |_| true);
        own.overrides.hit = self.maybe(5, Self::condition);
        own.overrides.damage = self.maybe(2, |draw| formula(&format!("{} % 9", draw.number(2))));
        own.effect = self.amounts([-5, 5]);
        own.effect.retain(|&at, _| self.game.is_blank() || at >= Attribute::ALL.len());
        self.add_deeds(&mut power, order);
        power
    }

    fn status(&mut self) -> Status {
        let (turns, rounds) = self.pick(&[
            (None, None),
            (Some(1), None),
            (Some(2), None),
            (None, Some(0)),
            (None, Some(2)),
        ]);
        self.read_parties(false, &[]);
        let effect = self.maybe(2, Self::modifiers).unwrap_or_default();
        self.read_parties(true, &["b"]);
        Status {
            turns,
            rounds,
            max: self.pick(&[1, 3, limits::MAX_STACKS]),
            is_separate: self.rng.random(),
            when: self.maybe(4, Self::condition),
            potency: self.maybe(2, Self::amount),
            effect,
            powers: Vec::new(),
        }
    }

    fn member(&mut self, plain: &Super, passives: &[PowerId]) -> Super {
        let mut hero = plain.clone();
        hero.powers.truncate(8);
        hero.powers.extend(passives.iter().filter(|_| self.rng.random_ratio(1, 3)));
        for (number, _) in self.game.attributes().iter().enumerate().filter(|(_, it)| it.is_team) {
            hero.own.scores.insert(number, 20.0);
        }
        self.read_parties(false, &["b"]);
        hero.own.can_target = self.maybe(8, Self::condition);
        hero.own.is_vital = self.rng.random_ratio(1, 10);
        hero.own.statuses.extend(self.maybe(3, |draw| (draw.pick(&[0, 1, 2]), 2)));
        hero
    }

    fn style(&mut self, powers: &[Power]) -> Style {
        let target = self.maybe(2, Self::target);
        let mut tactic = |power: &Power| {
            self.maybe(2, |draw| {
                let target = draw.maybe(3, Self::target);
                draw.read_parties(false, &[]);
                let weight = draw.maybe(3, Self::amount);
                draw.read_parties(false, &["b"]);
                let (when, priority) =
                    (draw.maybe(3, Self::condition), draw.maybe(2, Self::amount));
                (power.name.clone(), Tactic { when, priority, weight, target })
            })
        };
        let own = Style::Own { target, tactics: powers.iter().filter_map(&mut tactic).collect() };
        self.pick(&[Style::Written, Style::Written, Style::Random, own])
    }

    fn further_rules(&mut self, plain: &OwnRules, order: Order) -> OwnRules {
        let mut rules = OwnRules { order, ..plain.clone() };
        rules.deaths = self.pick(&[Deaths::AtOnce, Deaths::Strike, Deaths::Turn, Deaths::Round]);
        rules.timeout = self.pick(&[Timeout::Draw, Timeout::A, Timeout::B]);
        rules.team_size = self.maybe(2, |draw| draw.pick(&[3, 5]));
        rules.actions = self.maybe(4, |draw| draw.one_of(&["2", "d3 - 1", "a.slot"]));
        let tempo = self.one_of(&["100", "60 + a.hp % 90", "a.mood % 200", "250 / a.slot"]);
        rules.tempo = (order == Order::Clock).then_some(tempo);
        self.read_parties(false, &["b"]);
        let front = self.one_of(&["b.slot <= 2", "b.ward == 0"]);
        rules.attacks.can_target = self.maybe(3, |_| front);
        rules.change = self.maybe(4, |draw| draw.changes(order)).unwrap_or_default();
        let guard = self.one_of(&["each.hp > b.hp", "chance(40) and each.slot != a.slot"]);
        rules.cover = self.maybe(3, |_| guard);
        rules
    }
}
