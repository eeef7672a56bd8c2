//! The general engine, on both sides of each point where it changes its method.

use super::{EVERYTHING, assert_engines_agree};
use crate::engine::tally::Detail;
use crate::formula::Formula;
use crate::model::samples::{assemble, hero};
use crate::model::*;

fn assert_agree_on(sizes: [usize; 2], change: impl Fn(&mut Rules)) {
    assert_agree_in(5 + 300 / (sizes[0] + sizes[1]) as u64, sizes, change);
}

fn assert_agree_in(battles: u64, sizes: [usize; 2], change: impl Fn(&mut Rules)) {
    let mut rules = Rules { max_rounds: 6, ..Rules::default() };
    // This keeps it out of the kernel.
    rules.own.can_act = Some(formula("d9 > 1"));
    change(&mut rules);
    let member = |place: usize| {
        let place = place as i32;
        hero([90, 20 + place % 7, 40 + place % 3, 50 + place % 4], (place % 5) as f32, &[])
    };
    let scenario = assemble(rules, Vec::new(), sizes.map(|size| (0..size).map(member).collect()));
    for detail in [EVERYTHING, Detail { actions: true, records: false }] {
        assert_engines_agree(&scenario, 3, 0..battles, detail);
    }
}

fn formula(text: &str) -> Formula {
    Formula::parse(text).unwrap()
}

#[test]
fn every_aim_agrees_on_teams_that_end_at_or_after_a_block() {
    let targets = [
        Target::Nearest,
        Target::Random,
        Target::Lowest(formula("b.endurance")),
        Target::Highest(formula("b.endurance / 3 - distance")),
    ];
    for sizes in [[4, 5], [8, 8], [9, 9], [1, 17], [64, 65], [128, 128]] {
        for target in &targets {
            assert_agree_on(sizes, |rules| rules.own.attacks.target = Some(target.clone()));
        }
    }
}

#[test]
fn the_last_lane_and_the_last_fighter_agree_in_their_second_battle() {
    for (battles, sizes) in [(2100, [4, 4]), (66, [128, 128])] {
        assert_agree_in(battles, sizes, |rules| rules.own.attacks.target = Some(Target::Random));
    }
}

#[test]
fn a_measure_agrees_on_both_sides_of_16_bits() {
    for most in [32_767, 32_768, 65_536] {
        let measure = formula(&format!("clamp((b.agility - 41) * 99999, -{most}, {most})"));
        for target in [Target::Lowest(measure.clone()), Target::Highest(measure)] {
            assert_agree_on([5, 5], |rules| rules.own.attacks.target = Some(target.clone()));
        }
    }
}

#[test]
fn initiative_agrees_on_both_sides_of_what_fits_one_key() {
    let spans = [14_381, 14_382, 20_000].map(|span| format!("(d2 - 1) * {span} - 9000"));
    for initiative in spans.iter().map(String::as_str).chain(["1000000000 * 1000000000"]) {
        assert_agree_on([4, 4], |rules| {
            rules.initiative_die = 1000;
            rules.own.initiative = Some(formula(initiative));
        });
    }
}

#[test]
fn kept_dice_agree_whether_their_count_is_odd_even_or_0() {
    for damage in ["3d6kl1", "4d6kl1", "3d6kh1", "4d6kh2", "dice(d6 - 1, d8)"] {
        assert_agree_on([2, 2], |rules| rules.own.attacks.damage = Some(formula(damage)));
    }
}
