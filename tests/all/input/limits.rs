//! Everything at a limit works, and one step past it is refused.

use fairfight::Design;

use super::assert_says;
use crate::support::Sandbox;

const MIB: usize = 1 << 20;

/// Teams of `size`, whose members share out `powers` different powers, `each` at a time.
fn army(size: usize, powers: usize, each: usize) -> fairfight::Result<fairfight::model::Scenario> {
    let definitions: String =
        (0..powers).map(|power| format!("powers.p{power} = {{}}\n")).collect();
    let member = |member: usize| {
        let powers: Vec<_> =
            (0..each).map(|power| format!("p{}", (member * each + power) % powers)).collect();
        format!("{{ hero = 'imp', powers = {powers:?} }},")
    };
    let team: String = (0..size).map(member).collect();
    let imp = "heroes.imp = { strength = 9999, endurance = 9999, agility = 0, speed = 9999 }";
    Design::parse(&format!("{definitions}{imp}\nteams = {{ a = [{team}], b = ['imp'] }}"))?
        .scenario()
}

#[test]
fn teams_and_powers() {
    assert_eq!(army(128, 256, 64).unwrap().supers().len(), 129);
    assert_says(army(129, 1, 1), "team a has 129 members");
    assert_says(army(1, 1, 65), "lists more than 64 names");
    assert_says(army(5, 257, 64), "257 different powers");
    let sandbox = Sandbox::new();
    let set = |count| {
        format!("check duel.toml --set heroes.titan.powers={}", vec!["punch"; count].join("+"))
    };
    sandbox.ok(&set(63));
    sandbox.fails(&set(64), 2, "`titan` of team a has 65 powers");
}

#[test]
fn numbers() {
    let design = Design::load(crate::support::case("duel")).unwrap();
    for (path, last, past) in [
        ("teams.a.titan.at.z", "-10000", "-10000.001"),
        ("rules.start_distance", "1e4", "inf"),
        ("powers.drain.range", "0", "-0.001"),
        ("powers.drain.range", "10000", "NaN"),
        ("powers.drain.effect.speed", "-9999", "-10000"),
        ("powers.drain.duration", "500", "501"),
        ("heroes.vex.speed", "9999", "4294967296"),
    ] {
        design.with_settings([format!("{path}={last}")]).unwrap().scenario().unwrap();
        assert_says(design.with_settings([format!("{path}={past}")]), &format!("not `{past}`"));
    }
    for number in ["nan", "-inf", "1e999", "99999999999999999999"] {
        assert_says(
            Design::parse(&format!("powers.zap.range = {number}")),
            "must be a number from 0 to 10000",
        );
    }
}

#[test]
fn file_size() {
    let sandbox = Sandbox::new();
    let duel = sandbox.read("duel.toml");
    sandbox.write("full.toml", "#".repeat(16 * MIB - duel.len()) + &duel);
    sandbox.ok("check full.toml");
    let file = std::fs::File::options().write(true).open(sandbox.path("full.toml")).unwrap();
    for size in [16 * MIB + 1, 1024 * MIB] {
        file.set_len(size as u64).unwrap();
        sandbox.fails("check full.toml", 2, "larger than 16 MiB");
    }
}

#[test]
fn nesting_and_sheer_numbers_of_tables() {
    assert_says(Design::parse(&format!("a = {}", "[".repeat(MIB / 8))), "nested too deep");
    assert_says(Design::parse(&format!("a = {}", "{a=".repeat(MIB / 8))), "nested too deep");
    assert_says(Design::parse(&format!("{}a = 1", "a.".repeat(10_000))), "nested too deep");
    assert_says(Design::parse(&format!("a = [{}]", "{},".repeat(2 * MIB))), "too many tables");
    let sandbox = Sandbox::new();
    (0..40).for_each(|link| {
        sandbox.write(&format!("{link}.toml"), format!("include = ['{}.toml']", link + 1))
    });
    assert_says(Design::load(sandbox.path("0.toml")), "includes are nested more than 32 deep");
}

#[test]
fn a_grid_of_a_trillion_points() {
    let axes = ["hit_base", "damage_base", "damage_offset"]
        .map(|rule| format!("--vary rules.{rule}=0..9999"));
    Sandbox::new().fails(
        &format!("sweep duel.toml {}", axes.join(" ")),
        2,
        "1000000000000 variants",
    );
}

#[test]
fn a_file_full_of_mistakes_gets_a_bounded_report() {
    let keys: String = (0..5000).map(|key| format!("key{key} = 1\n")).collect();
    let report = Design::parse(&keys).unwrap_err().to_string();
    assert_eq!(report.matches("unknown key").count(), 30);
    assert!(report.ends_with("stopped after 30 errors"));
}

#[test]
fn the_largest_healths_play_alike_on_every_engine() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "giants.toml",
        "attributes.hp = { max = 1000000000 }
        rules = { health = 'hp', damage_rounding = 'carry', upkeep = { hp = 1000000000 } }
        powers.smash = { damage = 'a.hp * random(1, 3) + 0.5', change = { a.hp = 'damage' } }
        powers.swell = { effect = { hp = 1000000000 }, duration = 3, affects = 'self' }
        heroes.giant = { hp = 1000000000, powers = ['smash', 'swell'] }
        heroes.mite = { hp = 20000001 }
        teams = { a = [{ hero = 'giant', count = 40 }], b = ['mite', 'mite', 'mite'] }",
    );
    let [scalar, usual] = ["scalar", "auto"].map(|engine| {
        let options = format!("--tables all,story --engine {engine} --out {engine}");
        sandbox.ok(&format!("run giants.toml --battles 600 --format csv --no-charts {options}"));
        sandbox.csv_files(engine)
    });
    assert_eq!(scalar, usual);
    let said = sandbox.ok("run giants.toml --battles 10 --no-charts --verbose").stdout;
    assert!(said.contains("100% of its health left"), "{said}");
}
