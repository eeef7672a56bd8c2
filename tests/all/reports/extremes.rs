//! Results that are flat, empty, huge or oddly named still make legible charts.

use super::{assert_shows, drawn, roster, stems};
use crate::support::Sandbox;

fn numbered(count: usize, stem: &str) -> Vec<String> {
    (0..count).map(|number| format!("{stem}{number:02}")).collect()
}

#[test]
fn a_curve_flat_at_either_end() {
    let sandbox = Sandbox::new();
    for (hero, score) in [("titan", "stays at 100%"), ("vex", "stays at 0%")] {
        let sweep = format!(
            "sweep duel.toml --set heroes.{hero}.agility=900 --vary powers.shock.duration=1..4"
        );
        assert_shows(
            &drawn(&sandbox, &format!("{sweep} --battles 200"))[0],
            &[score, "0% 25% 50% 75% 100%"],
        );
    }
}

#[test]
fn a_single_point_of_a_single_battle() {
    let sandbox = Sandbox::new();
    let charts = drawn(&sandbox, "sweep duel.toml --vary heroes.vex.speed=60 --battles 1");
    assert_shows(&charts[2], &["Every battle lasts", "heroes.vex.speed = 60 · 1 battle ·"]);
}

#[test]
fn all_draws_and_no_hits() {
    let sandbox = Sandbox::new();
    let harmless = "duel.toml --set rules.hit_base=-9999 --set rules.max_rounds=30 --battles 10";
    let charts = drawn(&sandbox, &format!("run {harmless}"));
    assert_shows(
        &charts.join(" "),
        &["No attack ever hit", "Every battle lasts 30 rounds", "Nobody deals any"],
    );
    let charts = drawn(
        &sandbox,
        &format!("sweep {harmless} --vary heroes.vex.speed=1..5 --vary heroes.titan.speed=1..5"),
    );
    assert_shows(
        &charts.join(" "),
        &["Mostly draws", "No attack ever hit", "30.0 rounds on average throughout"],
    );
    let curve = &drawn(&sandbox, &format!("sweep {harmless} --vary heroes.vex.speed=1..5"))[0];
    assert!(curve.contains("Drawn") && !curve.contains("Fair:"), "{curve}");
    let charts = drawn(
        &sandbox,
        "run duel.toml --set rules.damage_base=-9999 --set rules.max_rounds=9 --battles 10",
    );
    assert_shows(&charts[1], &["none deals any damage"]);
}

#[test]
fn the_hardest_hit_and_the_smallest_steps() {
    let sandbox = Sandbox::new();
    let giant = ["strength", "endurance", "speed"]
        .map(|key| format!("--set heroes.titan.{key}=9999"))
        .join(" ");
    let rules =
        "--set rules.damage_divisor=1 --set rules.damage_base=9999 --set rules.damage_offset=9999";
    assert_shows(
        &drawn(&sandbox, &format!("run duel.toml {giant} {rules} --battles 10"))[1],
        &["598M damage", "1,000,000 to a bar"],
    );
    let charts = drawn(
        &sandbox,
        "sweep duel.toml --vary powers.drain.range=0.001..0.003:0.0005 --battles 10",
    );
    assert_shows(&charts[0], &["0.0010", "0.0030", "own value, 30, is off the chart"]);
}

#[test]
fn five_thousand_points() {
    let sandbox = Sandbox::new();
    let sweep = "sweep duel.toml --set rules.damage_divisor=200 --battles 2 \
                 --tables summary,damage --format csv";
    let charts = drawn(&sandbox, &format!("{sweep} --vary heroes.vex.strength=1..5000"));
    assert_shows(&charts[0], &["5,000 variants", "each 13 neighbouring values"]);
    let charts = drawn(
        &sandbox,
        &format!("{sweep} --vary heroes.vex.strength=1..100 --vary heroes.vex.speed=1..50"),
    );
    assert_shows(&charts[0], &["5,000 variants", "averaged into one cell"]);
    assert!(sandbox.read("out/report.html").len() < 2 << 20);
}

#[test]
fn a_hundred_and_twenty_eight_a_side() {
    let (sandbox, names) = (Sandbox::new(), numbered(128, "hero"));
    sandbox.write("war.toml", roster(&names, &names, &names));
    let charts = drawn(&sandbox, "run war.toml --battles 2");
    assert_shows(&charts.join(" "), &["Team B · blast", "the 16 of 128"]);
    assert_shows(&drawn(&sandbox, "replay war.toml --battle 0")[0], &["0 of 128 stand"]);
}

#[test]
fn forty_entrants_are_all_named_and_sixty_keep_their_leaders_or_their_ends() {
    let sandbox = Sandbox::new();
    for (count, shown) in [(40, 40), (60, 48)] {
        let names = numbered(count, "hero");
        sandbox.write("roster.toml", roster(&names, &names[..1], &names[1..2]));
        for chart in drawn(&sandbox, "tournament roster.toml --battles 4") {
            if count == 60 && chart.contains("The leading 8 of 60 heroes") {
                assert_eq!(names.iter().filter(|name| chart.contains(*name)).count(), 8);
                continue;
            }
            assert_eq!(chart.contains("12 more left out"), count == 60);
            assert_eq!(names.iter().filter(|name| chart.contains(*name)).count().min(48), shown);
            assert_eq!(chart.contains("the last 24 of 60"), count == 60);
        }
    }
}

#[test]
fn names_of_sixty_characters() {
    let sandbox = Sandbox::new();
    let names =
        [numbered(3, &"W".repeat(58)), numbered(3, &"Captain-of-the-watch-".repeat(3)[..58])]
            .concat();
    let teams = format!("names = {{ a = \"{}\", b = \"{}\" }}\n", names[0], names[3]);
    sandbox.write(
        "long.toml",
        format!("name = \"{}\"\n{}{teams}", names[1], roster(&names, &names[..3], &names[3..])),
    );
    let [first, second] = [("a", 0), ("b", 3)].map(|(team, place)| {
        format!("--vary teams.{team}.{}.hero={}", names[place], names.join(","))
    });
    let strength = format!("--vary heroes.{}.strength=40..60:10", names[1]);
    for command in [
        "run long.toml".to_owned(),
        format!("sweep long.toml {strength}"),
        format!("sweep long.toml {first}"),
        format!("sweep long.toml {first} {second}"),
        format!("sweep long.toml {first} {second} {strength}"),
        format!("tune long.toml {strength}"),
        "compare long.toml long.toml".to_owned(),
        "weights long.toml".to_owned(),
        "tournament long.toml".to_owned(),
    ] {
        assert_shows(&drawn(&sandbox, &format!("{command} --battles 10"))[0], &["seed 0"]);
    }
    assert_shows(&drawn(&sandbox, "replay long.toml --battle 0")[0], &["W02", "02"]);
}

#[test]
fn accents_and_cyrillic_are_drawn_and_right_to_left_scripts_bring_a_warning() {
    let sandbox = Sandbox::new();
    let with_names = |names: [&str; 2]| {
        let names = names.map(String::from);
        sandbox.write("names.toml", roster(&names, &names[..1], &names[1..]));
        sandbox.ok("run names.toml --battles 10 --tables supers --out out --force").stderr
    };
    assert!(!with_names(["Éloïse Ångström", "Илья Муромец"]).contains("font"));
    assert_eq!(stems(&sandbox, ".png"), ["members"]);
    assert_shows(
        &super::legible::charts_in(&sandbox.path("out"))[0],
        &["Éloïse Ångström", "Илья Муромец"],
    );
    assert_shows(&with_names(["Éloïse", "דן"]), &["cannot show `ד` and `ן`", "--chart-format svg"]);
    assert_eq!(sandbox.ok("report out --chart-format svg").stderr, "");
}

/// Only on Linux can a test say which fonts are installed.
#[cfg(target_os = "linux")]
#[test]
fn a_glyph_that_the_embedded_font_lacks_comes_from_an_installed_one() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("fonts");
    sandbox
        .write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", folder.display()));
    let draw = |name: &str| {
        let names = [name, "plain"].map(String::from);
        sandbox.write("names.toml", roster(&names, &names[..1], &names[1..]));
        let mut run =
            sandbox.command("run names.toml --battles 10 --tables supers --out o --force");
        let ran = crate::support::Ran::of(run.env("FONTCONFIG_FILE", sandbox.path("fonts.conf")));
        (ran.stderr, std::fs::read(sandbox.path("o/members.png")).unwrap())
    };
    // Of the DejaVu fonts, only the monospaced ones have these signs.
    let (plain, boxes) = (draw("imp"), draw("imp ⍋⍒"));
    assert_shows(&boxes.0, &["cannot show `⍋` and `⍒`"]);
    assert!(boxes.1 == draw("imp ⍒⍋").1);

    sandbox.write("fonts/broken.ttf", "no font");
    sandbox.write("fonts/mono.ttf", dejavu::sans_mono::regular());
    let signs = draw("imp ⍋⍒");
    assert!(!signs.0.contains("cannot show"), "{}", signs.0);
    assert!(signs.1 != boxes.1 && signs.1 != draw("imp ⍒⍋").1);
    assert!(plain.1 == draw("imp").1);
    assert_shows(&draw("imp ⍋悟").0, &["cannot show `悟`,"]);
}
