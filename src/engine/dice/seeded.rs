//! The dice of a seeded battle, drawn from `rand_chacha`.

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::{self, BLOCK_WORDS, HIT_DIE, split};
use super::own::{Keys, site};
use super::{Dice, InitiativeRoll, Moment, share};

pub struct SeededDice {
    /// Reads the rounds' usual words in order, since seeking costs whole blocks.
    usual: ChaCha8Rng,
    seeker: ChaCha8Rng,
    supers: usize,
    fight: u32,
    round: u32,
    round_words: Vec<u32>,
    sought_block: Option<u32>,
    sought_words: [u32; BLOCK_WORDS],
    keys: Keys,
    /// This fight's, once own rules have asked for it.
    key: Option<[u32; 2]>,
}

impl SeededDice {
    /// The dice of battle 0 among `supers` supers.
    pub fn new(seed: u64, supers: usize) -> Self {
        let generator = ChaCha8Rng::from_seed(layout::key(seed));
        Self {
            usual: generator.clone(),
            seeker: generator,
            supers,
            fight: 0,
            round: 0,
            round_words: vec![0; layout::words_a_round(supers)],
            sought_block: None,
            sought_words: [0; BLOCK_WORDS],
            keys: Keys::new(seed),
            key: None,
        }
    }

    pub fn turn_to(&mut self, battle: u64) {
        self.usual.set_stream(battle);
        self.begin_fight(0);
    }

    /// The place in the stream of a block of this fight.
    fn word_position(&self, block: u32) -> u128 {
        (u128::from(self.fight) * layout::BLOCKS_A_FIGHT + u128::from(block)) * BLOCK_WORDS as u128
    }

    fn word_after(&mut self, first_block: u32, offset: usize) -> u32 {
        let block = first_block + (offset / BLOCK_WORDS) as u32;
        if self.sought_block.replace(block) != Some(block) {
            if self.seeker.get_stream() != self.usual.get_stream() {
                self.seeker.set_stream(self.usual.get_stream());
            }
            self.seeker.set_word_pos(self.word_position(block));
            self.sought_words.fill_with(|| self.seeker.next_u32());
        }
        self.sought_words[offset % BLOCK_WORDS]
    }

    /// That of this fight's own dice.
    #[inline(always)]
    pub fn key(&mut self) -> [u32; 2] {
        match self.key {
            Some(key) => key,
            None => self.draw_the_key(),
        }
    }

    #[cold]
    fn draw_the_key(&mut self) -> [u32; 2] {
        *self.key.insert(match (self.keys.of(self.usual.get_stream()), self.fight) {
            (key, 0) => key,
            (key, fight) => Moment::turn(fight, 0).words(key, site::FIGHT, 0),
        })
    }

    #[inline(always)]
    fn action(&self, member: usize) -> (u32, u32) {
        split(self.round_words[layout::action_word(member)], HIT_DIE)
    }
}

impl Dice for SeededDice {
    fn place(&mut self, member: usize, among: usize) -> usize {
        split(self.word_after(layout::FORMATION_BLOCK, member), among as u32).0 as usize
    }

    fn begin_fight(&mut self, fight: usize) {
        (self.fight, self.sought_block, self.key) = (fight as u32, None, None);
        self.usual.set_word_pos(self.word_position(0));
    }

    fn begin_round(&mut self, round: u32) {
        self.round = round;
        self.usual.fill(&mut self.round_words[..]);
    }

    #[inline(always)]
    fn initiative(&mut self, member: usize, die: i32) -> InitiativeRoll {
        let words = [self.round_words[0], self.round_words[layout::initiative_word(member)]];
        InitiativeRoll::new(words, member, die)
    }

    #[inline(always)]
    fn power(&mut self, member: usize, total: f64) -> f64 {
        share(self.action(member).1, total)
    }

    #[inline(always)]
    fn to_hit(&mut self, attacker: usize) -> i32 {
        self.action(attacker).0 as i32 + 1
    }

    fn to_hit_further(&mut self, attacker: usize, position: usize) -> i32 {
        let first_block = layout::area_block(self.round, self.supers, attacker);
        split(self.word_after(first_block, position), HIT_DIE).0 as i32 + 1
    }

    #[inline(always)]
    fn words(&mut self, moment: Moment, site: u32, pair: u32) -> [u32; 2] {
        moment.words(self.key(), site, pair)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_round(seed: u64, battle: u64) -> SeededDice {
        let mut dice = SeededDice::new(seed, 3);
        dice.turn_to(battle);
        dice.begin_round(1);
        dice
    }

    /// Fails if outcomes in `0..cells` are unevenly frequent, by chi-squared at about 4.5 sigma.
    fn assert_even(cells: usize, mut outcome: impl FnMut(&mut SeededDice) -> usize) {
        let (mut counts, mut dice) = (vec![0.0; cells], first_round(5, 0));
        for round in 1..=60_000 {
            dice.begin_round(round);
            counts[outcome(&mut dice)] += 1.0;
        }
        let (mean, freedom) = (60_000.0 / cells as f64, cells as f64 - 1.0);
        let statistic: f64 = counts.iter().map(|n| (n - mean) * (n - mean) / mean).sum();
        assert!(statistic < freedom + 4.5 * (2.0 * freedom).sqrt() + 8.0, "{statistic}");
    }

    #[test]
    fn the_generator_is_chacha8() {
        // The first words of the published keystream for an all-zero key and nonce.
        assert_eq!(first_round(0, 0).round_words[..2], [0x2fef_003e, 0xd640_5f89]);
    }

    #[test]
    fn seeds_and_battles_share_no_dice() {
        let words = [(1, 2), (2, 1), (1, 1), (1, 2 + (1 << 32))].map(|(s, b)| first_round(s, b));
        assert!(words[1..].iter().all(|other| other.round_words != words[0].round_words));
    }

    #[test]
    fn a_roll_does_not_depend_on_what_was_rolled_before() {
        let mut used = first_round(9, 3);
        used.to_hit_further(2, 0);
        used.begin_round(2);
        used.turn_to(4);
        used.place(1, 2);
        used.begin_round(1);
        let rolls = |dice: &mut SeededDice| [dice.to_hit_further(2, 0), dice.to_hit(1)];
        assert_eq!(rolls(&mut used), rolls(&mut first_round(9, 4)));
    }

    #[test]
    fn rolls_that_share_a_word_are_even_and_independent() {
        assert_even(300, |dice| (dice.to_hit(1) as usize - 1) * 3 + dice.power(1, 3.0) as usize);
        assert_even(100, |dice| dice.to_hit_further(0, 17) as usize - 1);
        assert_even(80, |dice| {
            let InitiativeRoll { roll, tie_break } = dice.initiative(0, 20);
            (roll as usize - 1) * 4 + (tie_break as usize >> 17) * 2 + (tie_break as usize & 1)
        });
    }

    #[test]
    fn own_dice_at_neighbouring_addresses_are_independent() {
        type Neighbour = fn(Moment) -> (Moment, u32, u32);
        let neighbours: [Neighbour; 6] = [
            |turn| (turn.salted(1), 0, 0),
            |turn| (turn, 1, 0),
            |turn| (turn, 0, 1),
            |turn| (turn.blow(1, 0), 0, 0),
            |turn| (Moment { place: [turn.place[0] + 1, 0], salt: 0 }, 0, 0),
            |turn| (Moment { place: [turn.place[0] + 256, 0], salt: 0 }, 0, 0),
        ];
        for neighbour in neighbours {
            assert_even(216, |dice| {
                let turn = Moment::turn(2 * dice.round, 0);
                let (moment, site, pair) = neighbour(turn);
                let [first, second] = dice.words(turn, 0, 0);
                let faces = [first, second, dice.words(moment, site, pair)[0]];
                faces.into_iter().fold(0, |cell, word| 6 * cell + split(word, 6).0 as usize)
            });
        }
    }

    #[test]
    fn with_no_die_every_order_is_equally_likely() {
        assert_even(6, |dice| {
            let [a, b, c] = [0, 1, 2].map(|member| dice.initiative(member, 0));
            assert_eq!(a.roll, 0);
            let above_a = [b, c].iter().filter(|other| other.tie_break > a.tie_break).count();
            above_a * 2 + usize::from(b.tie_break > c.tie_break)
        });
    }
}
