//! What rules 1 mean, pinned. The engines are tested against each other, so only this shows
//! when they drift together.

use std::sync::atomic::AtomicBool;

use sha2::{Digest, Sha256};

use super::{Engine, play};
use crate::engine::tally::{Detail, Tally, Winner};
use crate::model::own_samples::random_own_scenario;
use crate::model::samples::random_scenario;

/// Everything that the first release counted, by name, since tallies may gain fields.
fn numbers(tally: &Tally) -> Vec<u128> {
    let mut numbers = vec![tally.battles.into()];
    for (&rounds, endings) in &tally.lengths {
        numbers.push(rounds.into());
        for ending in endings {
            let first = if ending.count > 0 { ending.first } else { 0 };
            numbers.extend([ending.count, first].map(u128::from));
        }
    }
    numbers.extend(tally.survivals.iter().copied().map(u128::from));
    let actions = tally.actions.as_ref().unwrap();
    for power in &actions.powers {
        let counts = [power.uses, power.attempts, power.effects_landed, power.knockouts];
        numbers.extend(counts.map(u128::from));
        numbers.extend([power.damage_sum, power.drain, power.healing]);
        for (&damage, &hits) in &power.damage {
            numbers.extend([u128::from(damage), hits.into()]);
        }
    }
    numbers.extend(&actions.damage_taken);
    for record in &tally.records {
        let winner = Winner::ALL.iter().position(|&winner| winner == record.winner).unwrap();
        let [dealt_by_a, dealt_by_b] = record.damage;
        let row = [record.battle, winner as u64, record.rounds.into(), dealt_by_a, dealt_by_b];
        numbers.extend(row.map(u128::from));
        let members = 0..tally.survivals.len();
        numbers.extend(members.map(|member| u128::from(record.survivors.contains(member))));
    }
    numbers
}

/// If this fails, stored seeds and battle numbers no longer mean what they did.
#[test]
fn the_complete_tallies_of_400_scenarios_are_unchanged() {
    let (detail, go_on) = (Detail { actions: true, records: true }, AtomicBool::new(false));
    for engine in [Engine::Scalar, Engine::Auto] {
        let mut signature = Sha256::new();
        for seed in 0..400 {
            let scenario = random_scenario(seed, if seed % 40 == 1 { 128 } else { 12 });
            let first = [0, 17, (1 << 32) - 20, 999_999_999_000][seed as usize % 4];
            let (tally, _) =
                play(engine, scenario.compiled(), seed, first..first + 40, detail, &go_on).unwrap();
            numbers(&tally).iter().for_each(|number| signature.update(number.to_le_bytes()));
        }
        assert_eq!(signature.finalize()[..8], [239, 200, 16, 197, 65, 9, 74, 177], "{engine}");
    }
}

/// The same for own rules and their dice.
#[test]
fn the_complete_tallies_of_200_scenarios_with_own_rules_are_unchanged() {
    let (detail, go_on) = (Detail { actions: true, records: true }, AtomicBool::new(false));
    let mut signature = Sha256::new();
    for seed in 0..200 {
        let scenario = random_own_scenario(seed, 6);
        let (tally, _) =
            play(Engine::Scalar, scenario.compiled(), seed, 7..17, detail, &go_on).unwrap();
        numbers(&tally).iter().for_each(|number| signature.update(number.to_le_bytes()));
    }
    assert_eq!(signature.finalize()[..8], [217, 144, 105, 67, 204, 143, 81, 215]);
}
