//! Tests of `model`'s proof that no battle can end, which are easiest to write as scenario files.

use crate::Design;

/// A hit needs a `raw` of 7 to deal any damage, and has -10.
const TANKS: &str = r#"
    teams = { a = ["wall"], b = ["rock"] }
    heroes.wall = { strength = 90, endurance = 200, agility = 0, speed = 50 }
    heroes.rock = { strength = 10, endurance = 200, agility = 0, speed = 50 }
    [powers]
    punch = {}
    rage = { effect = { strength = 10 }, duration = 2 }
    train = { effect = { strength = 1 }, duration = "permanent" }
    sap = { effect = { endurance = -10 }, duration = 2 }
    choke = { effect = { endurance = -100 }, duration = 2 }
    bleed = { effect = { endurance = -1 }, duration = "permanent" }
    mend = { effect = { endurance = 5 }, duration = "permanent" }
"#;

fn is_stalemate(settings: &[&str]) -> bool {
    let design = Design::parse(TANKS).unwrap().with_settings(settings).unwrap();
    design.scenario().unwrap().compiled().is_stalemate()
}

#[test]
fn an_effect_counts_only_for_those_whom_it_can_reach() {
    assert!(is_stalemate(&["heroes.rock.powers=punch+rage+mend"]));
    assert!(!is_stalemate(&["heroes.wall.powers=punch+rage"]));
    assert!(is_stalemate(&["heroes.rock.powers=sap"]));
    assert!(!is_stalemate(&["heroes.wall.powers=sap"]));
    assert!(is_stalemate(&["heroes.rock.powers=train"]));
    assert!(!is_stalemate(&["heroes.rock.powers=punch+train"]));
}

#[test]
fn a_once_may_read_another_target_than_the_one_that_is_struck() {
    let design = Design::parse(
        r#"
        rules.health = "hp"
        attributes = { hp = 5, armour = 0 }
        powers.arc = { type = "multiple", once.charge = "b.armour", damage = "charge - b.armour" }
        heroes = { mage = { powers = ["arc"] }, knight = { armour = 3 }, page = {} }
        teams = { a = ["mage"], b = ["knight", "page"] }
        "#,
    );
    assert!(!design.unwrap().scenario().unwrap().compiled().is_stalemate());
}

#[test]
fn only_a_timed_drain_cannot_finish_the_spared() {
    let [no_damage, spared] = ["rules.damage_base=-9999", "rules.lethal_drain=false"];
    assert!(!is_stalemate(&[no_damage, "heroes.rock.powers=choke"]));
    assert!(is_stalemate(&[no_damage, spared, "heroes.rock.powers=choke"]));
    assert!(!is_stalemate(&[no_damage, spared, "heroes.rock.powers=bleed"]));
}
