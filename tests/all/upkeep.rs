//! Health that upkeep and costs move, which is nobody's blow.

use std::collections::BTreeMap;

use crate::support::Sandbox;

const COLUMNS: [&str; 4] =
    ["mean_damage_taken", "mean_upkeep_damage", "mean_upkeep_healing", "mean_health_paid"];

fn means(member: &BTreeMap<String, String>) -> [f64; 4] {
    COLUMNS.map(|column| member[column].parse().unwrap())
}

#[test]
fn poison_is_damage_taken_and_a_source_of_its_own() {
    let sandbox = Sandbox::with_fault("poison");
    for engine in ["scalar", "auto"] {
        let run = format!(
            "run game.toml --battles 600 --engine {engine} --chart-format svg --out out --verbose"
        );
        let said = sandbox.ok(&run).stdout;
        assert_eq!(means(&sandbox.rows("out/supers.csv")[1]), [31.0, 30.0, 0.0, 0.0]);
        assert!(said.contains("of that from upkeep") && !said.contains("pays"), "{said}");
        assert!(said.contains("Upkeep does 30.0 damage a battle"), "{said}");
    }
    assert!(sandbox.read("out/members.svg").contains("upkeep takes 30.0 hp"));
    assert!(sandbox.read("out/damage.svg").contains("Upkeep is no hit"));
    let said = sandbox.ok("replay game.toml --battle 0").stdout;
    assert!(said.contains("Damage from upkeep: 0 to"), "{said}");
    assert!(!sandbox.ok("run duel.toml --battles 20 --no-charts").stdout.contains("pkeep"));
}

#[test]
fn the_columns_account_for_all_health_and_agree_with_the_replays() {
    const BATTLES: u32 = 8;
    let sandbox = Sandbox::new();
    // Nobody falls, so no health is lost to overkill. Mana is no health.
    sandbox.write(
        "game.toml",
        "attributes = { hp = 200, mana = 9 }
        rules = { health = 'hp', max_rounds = 6, upkeep = { hp = 'd9 - 5', mana = 1 } }
        powers.rite = { damage = 'd6', cost = { hp = 2, mana = 1 } }
        powers.club = { damage = 'd4' }
        heroes = { witch = { powers = ['rite', 'club'] }, ogre = { powers = ['rite'] } }
        teams = { a = ['witch'], b = ['ogre'] }",
    );
    sandbox.ok(&format!("run game.toml --battles {BATTLES} --no-charts --out out"));
    let replay = |battle| sandbox.ok(&format!("replay game.toml --battle {battle} --json")).json();
    let replays = Vec::from_iter((0..BATTLES).map(replay));
    let mean = |of: &dyn Fn(&serde_json::Value) -> &serde_json::Value| {
        replays.iter().map(|it| of(it).as_f64().unwrap()).sum::<f64>() / f64::from(BATTLES)
    };
    for (place, member) in sandbox.rows("out/supers.csv").iter().enumerate() {
        let [taken, lost, regained, paid] = means(member);
        let totals = ["upkeep_damage", "upkeep_healing", "health_paid"]
            .map(|key| mean(&|replay| &replay[format!("{key}_{}", member["team"])]));
        assert_eq!(totals, [lost, regained, paid]);
        assert!(totals.iter().all(|&total| total > 0.0), "{member:?}");
        let left = mean(&|replay| {
            &replay["events"].as_array().unwrap().last().unwrap()["supers"][place]["scores"]["hp"]
        });
        assert_eq!(200.0 - taken - paid + regained, left);
    }
}
