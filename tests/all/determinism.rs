//! A battle is a pure function of the scenario, the seed and its number.

use fairfight::Engine;
use sha2::{Digest, Sha256};

use crate::support::Sandbox;

const SWEEP: &str = "sweep squad.toml --vary powers.drain.effect.endurance=-30..-10:10 \
                     --vary rules.formation=listed,shuffled --battles 1501 --per-battle --no-charts";

#[test]
fn csv_files_are_the_same_for_any_threads_and_engine() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SWEEP} --threads 1 --engine scalar --out scalar"));
    let expected = sandbox.csv_files("scalar");
    assert_eq!(expected.len(), 6);
    for engine in [Engine::Auto, Engine::Portable, Engine::Avx2, Engine::Avx512] {
        for threads in [1, 2, 7] {
            let command =
                format!("{SWEEP} --threads {threads} --engine {engine} --out vector --verbose");
            if !engine.is_available() {
                sandbox.fails(&command, 2, &format!("this CPU cannot run the {engine} engine"));
                continue;
            }
            let said = sandbox.ok(&command).stdout;
            assert!(
                engine == Engine::Auto || said.contains(&format!("the {engine} engine")),
                "{said}"
            );
            assert!(sandbox.csv_files("vector") == expected, "{command}");
        }
    }
}

#[test]
fn a_point_of_a_sweep_equals_a_run_with_its_values() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SWEEP} --tables all,story,story_supers,story_health --out sweep"));
    sandbox.ok(
        "run squad.toml --set rules.formation=shuffled --set powers.drain.effect.endurance=-10 \
                --battles 1501 --per-battle --no-charts --out run",
    );
    for (name, run) in sandbox.csv_files("run") {
        let sweep = sandbox.read(&format!("sweep/{name}"));
        let of_sweep: Vec<_> =
            sweep.lines().filter_map(|row| row.strip_prefix("5,-10,shuffled,")).collect();
        let of_run: Vec<_> = run.lines().filter_map(|row| row.strip_prefix("0,")).collect();
        assert!(!of_run.is_empty() && of_run == of_sweep, "{name}");
    }
}

/// If this fails, stored seeds and battle numbers no longer mean what they did.
#[test]
fn the_signature_of_a_fixed_workload_is_unchanged() {
    let (sandbox, mut signature) = (Sandbox::new(), Sha256::new());
    for case in
        ["duel", "squad", "war", "boost-runs-out", "range-and-movement", "no-initiative-roll"]
    {
        sandbox.add_case(case);
        sandbox.ok(&format!(
            "sweep {case}.toml --zip --vary rules.formation=listed,shuffled,listed,shuffled \
             --vary rules.damage_rounding=down,carry,nearest,up \
             --vary rules.lethal_drain=true,false,false,true \
             --vary rules.movement=speed,speed,unlimited,speed --vary rules.min_damage=0,0,0,4 \
             --battles 200 --seed 2026 --tables damage,battles --no-charts --out {case}"
        ));
        // By name, since tables may gain columns.
        for (table, columns) in [
            ("battles", "point battle winner rounds damage_a damage_b"),
            ("damage", "point team id power damage hits"),
        ] {
            for row in sandbox.rows(&format!("{case}/{table}.csv")) {
                columns.split(' ').for_each(|column| signature.update(format!("{},", row[column])));
            }
        }
    }
    assert_eq!(signature.finalize()[..6], [66, 176, 127, 185, 118, 184]);
}

#[track_caller]
fn assert_engines_agree(command: &str, scenario: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", scenario);
    for engine in ["scalar", "auto"] {
        sandbox.ok(&format!("{command} game.toml --no-charts --engine {engine} --out {engine}"));
    }
    assert!(sandbox.csv_files("scalar") == sandbox.csv_files("auto"));
}

/// In some battles the swarm outgrows the ids of the eventful engine, which then hands them on.
#[test]
fn a_battle_with_too_many_summons_is_the_same_on_every_engine() {
    let swarm = "attributes = { hp = {} }
        rules = { health = 'hp', damage = 1, team_size = 100, max_rounds = 3 }
        powers.hatch = { summon = { hero = 'grub', count = 'random(1, 40)' } }
        heroes = { queen = { hp = 9, powers = ['hatch'] }, grub = { hp = 1 }, knight = { hp = 30 } }
        teams = { a = ['queen'], b = ['knight'] }";
    assert_engines_agree("run --battles 300 --per-battle", swarm);
}

#[test]
fn two_givers_who_are_nobody_are_equal_on_every_engine() {
    let game = "attributes = { hp = 20 }
        rules = { health = 'hp' }
        statuses = { mark = {} }
        powers.hex = { once.mine = 'a.mark.giver', damage = 'mine == b.mark.giver ? d8 : 1' }
        heroes.witch.powers = ['hex']
        teams = { a = ['witch'], b = ['witch'] }";
    assert_engines_agree("run --battles 50", game);
}

/// Nobody in the drummer's battle with the mender hears its thousands of heals.
#[test]
fn a_hero_who_sits_out_makes_no_battle_a_runaway() {
    let roster = "attributes = { hp = 9000 }
        rules = { health = 'hp', max_rounds = 3, timeout = 'a' }
        [powers]
        drum = { on = 'round starts', affects = 'enemies', strikes = 32, damage = 100 }
        mend = { on = 'is hurt', strikes = 32, change = { a.hp = 1 } }
        glad = { on = 'is healed', when = 'a.hp < 1', change = { a.hp = 1 } }
        [heroes]
        drummer.powers = ['drum']
        mender.powers = ['mend', 'mend', 'mend']
        bystander.powers = ['glad']";
    assert_engines_agree("tournament --battles 10", roster);
}

#[test]
fn the_coach_learns_the_same_from_runaways_on_every_engine() {
    let game = "attributes = { hp = 30, mad = 0 }
        rules = { health = 'hp', max_rounds = 8 }
        teams = { a = ['caller'], b = ['brute'] }
        [powers]
        hit = { damage = 'd6' }
        swing = { damage = 'd12 - 3' }
        call = { summon = { hero = 'imp' } }
        snap = { on = 'anyone falls', when = 'it.start.hp == 3 and chance(60)', change = { a.mad = 1, a.hp = -1 } }
        rave = { on = ['is hurt', 'is healed'], when = 'a.mad > 0', change = { a.hp = 'a.hp % 2 == 0 ? -1 : 1' } }
        [heroes]
        caller.powers = ['hit', 'swing', 'call']
        brute.powers = ['hit', 'snap', 'rave']
        imp = { hp = 3, powers = ['hit'] }";
    assert_engines_agree("coach --style-only --battles 1000", game);
}
