//! Each kind of chart says what its tables say.

use super::legible::attribute;
use super::{assert_shows, drawn, stems};
use crate::support::Sandbox;

const DRAIN: &str = "powers.drain.effect.endurance";

fn number(sandbox: &Sandbox, table: &str, row: usize, column: &str) -> f64 {
    sandbox.rows(&format!("out/{table}.csv"))[row][column].parse().unwrap()
}

fn percent(rate: f64) -> String {
    format!("{:.1}%", rate * 100.0)
}

#[test]
fn a_run_shows_outcomes_damage_lengths_and_members() {
    let sandbox = Sandbox::new();
    let charts = drawn(&sandbox, "run duel.toml --battles 1000 --seed 7");
    assert_eq!(
        stems(&sandbox, ".svg"),
        ["damage", "health", "members", "roles", "rounds", "story", "win_rate"]
    );
    for chart in &charts {
        assert_shows(chart, &["Team A against Team B", "1,000 battles", "seed 7"]);
    }
    let figure = |table, row, column| number(&sandbox, table, row, column);
    assert_shows(&charts[0], &[&format!(" {} ", percent(figure("summary", 0, "win_rate_b")))]);
    let punch = format!("titan · punch mean {:.1}", figure("powers", 0, "mean_damage"));
    assert_shows(&charts[1], &[&punch, "titan · shock", "vex · drain"]);

    let mut seen = 0.0;
    let median = (0..).find(|row| {
        seen += ["wins_a", "wins_b", "draws"]
            .map(|column| figure("rounds", *row, column))
            .iter()
            .sum::<f64>();
        seen >= 500.0
    });
    assert_shows(&charts[2], &[&format!("median {}", figure("rounds", median.unwrap(), "rounds"))]);
    let drain = format!("vex drains {:.1} endurance", figure("supers", 1, "mean_drain"));
    assert_shows(&charts[3], &[&drain, "Survival", "Damage dealt", "Drain dealt", "Damage taken"]);
}

#[test]
fn a_curve_marks_its_crossing_and_the_files_own_value() {
    let sandbox = Sandbox::new();
    let charts =
        drawn(&sandbox, &format!("sweep duel.toml --vary {DRAIN}=0..-40:8 --battles 2000"));
    assert_eq!(stems(&sandbox, ".svg"), ["damage", "rounds", "win_rate"]);
    let [above, below] = [2, 3].map(|row| number(&sandbox, "summary", row, "score_a"));
    let crossing = format!("even at −{:.1}", 16.0 + 8.0 * (above - 0.5) / (above - below));
    assert_shows(
        &charts[0],
        &[
            crossing.trim_end_matches(".0"),
            "in the file: −20",
            "Fair",
            DRAIN,
            "6 variants of 2,000",
        ],
    );
    assert_shows(&charts[1], &["vex · drain", "The middle half"]);
    assert_shows(
        &charts[2],
        &[&format!("from {:.1} rounds (at −40)", number(&sandbox, "summary", 5, "mean_rounds"))],
    );
}

#[test]
fn named_values_are_sorted_by_win_rate() {
    let sandbox = Sandbox::new();
    let charts = drawn(
        &sandbox,
        "sweep duel.toml --vary heroes.titan.powers=focus,drain,punch+focus --battles 300",
    );
    assert_shows(&charts[0], &["drain punch+focus (in the file) focus"]);
}

#[test]
fn two_axes_make_a_heat_map_with_each_score_in_its_cell() {
    let sandbox = Sandbox::new();
    let axes = "--vary heroes.titan.equipment=none,gauntlet --vary heroes.vex.agility=44..56:4";
    let charts = drawn(&sandbox, &format!("sweep duel.toml {axes} --battles 100"));
    let cells =
        (0..8).map(|row| format!("{:.0}", 100.0 * number(&sandbox, "summary", row, "score_a")));
    assert_shows(
        &charts[0],
        &[&cells.collect::<Vec<_>>().join(" "), "Even", "favours Team B", "own values"],
    );
}

#[test]
fn more_axes_are_ranked_by_their_effect() {
    let sandbox = Sandbox::new();
    let axes = "--vary powers.drain.range=10,20 --vary rules.formation=listed,shuffled \
                --vary heroes.vex.agility=40,64 --vary heroes.titan.strength=60,80";
    let charts = drawn(&sandbox, &format!("sweep duel.toml {axes} --battles 100"));
    assert_eq!(stems(&sandbox, ".svg"), ["damage", "pairs", "rounds", "win_rate"]);
    assert_shows(
        &charts[0],
        &["heroes.vex.agility matters most", "rules.formation moves the average score by 0.0"],
    );
    assert_shows(&charts[1], &["heroes.vex.agility and heroes.titan.strength"]);
}

#[test]
fn zipped_axes_count_as_one() {
    let sandbox = Sandbox::new();
    let zipped = |first| {
        drawn(
            &sandbox,
            &format!(
                "sweep duel.toml --zip --vary {first} --vary heroes.vex.speed=50,54 --battles 20"
            ),
        )
    };
    assert_shows(
        &zipped("heroes.vex.agility=52,56")[0],
        &["heroes.vex.agility (with heroes.vex.speed)"],
    );
    assert_shows(&zipped("powers.drain.stacks=true,false")[0], &["true, 50", "false, 54"]);
}

#[test]
fn each_question_has_its_charts() {
    let sandbox = Sandbox::new();
    sandbox.write("new.toml", sandbox.read("duel.toml").replace("strength = 70", "strength = 90"));
    let tune = format!("tune duel.toml --vary {DRAIN}=-30..-10");
    for (command, files, shown) in [
        (
            "compare duel.toml new.toml",
            &["differences"][..],
            "Survival of titan (Team A) Survival of vex (Team B)",
        ),
        ("compare duel.toml squad.toml", &["differences"], "Rounds"),
        ("robustness duel.toml", &["readings"], "Too few battles to tell whether the result holds"),
        ("weights duel.toml", &["kit", "weights"], "vex’s drain titan’s gauntlet"),
        (&tune, &["tune"], "300 battles a value, and 3,000 to confirm"),
        (&tune, &["tune"], "Target: 50% ± 1"),
        ("tournament squad.toml", &["heroes", "matchups", "ratings"], "herald golem"),
        (
            "tournament duel.toml --slot teams.a.titan --also vex",
            &["heroes", "matchups", "ratings"],
            "Against Team B",
        ),
    ] {
        let charts = drawn(&sandbox, &format!("{command} --battles 300"));
        assert_eq!(stems(&sandbox, ".svg"), files);
        assert_shows(&charts.join(" "), &[shown, "300 battles", "seed 0"]);
    }
}

#[test]
fn the_even_zone_of_robustness_lies_around_half_and_not_around_the_files_score() {
    let sandbox = Sandbox::new();
    let charts =
        drawn(&sandbox, "robustness duel.toml --set heroes.titan.strength=90 --battles 300");
    assert_shows(&charts[0], &["Even: 45% to 55%"]);
    assert!(number(&sandbox, "readings", 0, "file_score_a") > 0.6);

    let svg = sandbox.read("out/readings.svg");
    let tag_before = |end: &str| svg.rsplit_once(end).unwrap().0.rsplit('<').next().unwrap();
    let measure = |tag, name| attribute(tag, name).unwrap().parse::<f64>().unwrap();
    let (zone, tick_of_zero) = (tag_before("fill=\"#E0F2EC\""), tag_before(">\n0\n<"));
    assert!(measure(zone, "x") + measure(zone, "width") < measure(tick_of_zero, "x"));
}

#[test]
fn a_png_has_the_teams_colours_in_the_shares_that_they_won() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("run duel.toml --set heroes.vex.agility=48 --battles 500 --tables summary --out out");
    let file = std::io::Cursor::new(std::fs::read(sandbox.path("out/win_rate.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 1600);
    let [blue, orange] = [[0x18, 0x68, 0xb0], [0xe0, 0x77, 0x1a]]
        .map(|color| pixels.chunks(3).filter(|pixel| *pixel == color).count() as f64);
    let won = number(&sandbox, "summary", 0, "win_rate_a");
    assert!(won > 0.6 && (blue / (blue + orange) - won).abs() < 0.01, "{blue} {orange} {won}");
}

#[test]
fn a_long_tail_of_battles_gets_one_bar_of_its_own() {
    let sandbox = Sandbox::new();
    let mut rounds = "point,rounds,wins_a,wins_b,draws\n".to_owned();
    rounds.extend((3..=12).map(|length| format!("0,{length},5,4,0\n")));
    sandbox.ok("run duel.toml --battles 100 --tables rounds --format csv --no-charts --out out");
    let mut manifest = sandbox.manifest("out");
    manifest["checksums"] = serde_json::json!({});
    sandbox.write("out/manifest.json", manifest.to_string());
    sandbox.write("out/rounds.csv", rounds + "0,1000,0,0,10\n");
    sandbox.ok("report out --chart-format svg");
    let chart = super::legible::charts_in(&sandbox.path("out")).remove(0);
    assert_shows(&chart, &["over 12: 10.0%", "up to 1,000 rounds"]);
    assert!(!chart.contains("to a bar"), "{chart}");
}

#[test]
fn prices_across_the_field_are_grids_of_the_tables_figures() {
    let sandbox = Sandbox::new();
    let charts = drawn(&sandbox, "weights duel.toml --size 1 --battles 2000");
    assert_eq!(stems(&sandbox, ".svg"), ["attributes", "items"]);
    let row = sandbox
        .rows("out/hero_weights.csv")
        .iter()
        .position(|row| row["held"] == "true" && row["kind"] == "equipment");
    let price = 100.0 * number(&sandbox, "hero_weights", row.unwrap(), "change");
    assert_shows(
        &charts[0],
        &[&format!("+{price:.1}"), "gauntlet", "Has it in the file", "2,000 battles a comparison"],
    );
}

#[test]
fn attacks_that_tie_above_the_rest_are_called_the_hardest() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.toml",
        "powers = { axe.damage = 9, maul.damage = 9, jab.damage = 1 }\n\
         attributes.hp = 30\nrules.health = 'hp'\n\
         heroes = { x.powers = ['axe', 'maul'], y.powers = ['jab'] }\n\
         teams = { a = ['x'], b = ['y'] }",
    );
    let charts = drawn(&sandbox, "run game.toml --battles 50").join(" ");
    assert_shows(&charts, &["x’s axe and x’s maul hit hardest, for"]);
}

#[test]
fn no_title_picks_one_of_two_that_tie() {
    let sandbox = Sandbox::new();
    let names = ["x", "y"].map(String::from);
    sandbox.write("twins.toml", super::roster(&names, &names[..1], &names[..1]));
    let charts = drawn(&sandbox, "run twins.toml --battles 2000").join(" ");
    assert_shows(&charts, &["hit about equally hard", "2 members deal between"]);
    assert_shows(
        &drawn(&sandbox, "weights twins.toml --battles 4000")[0],
        &["No one attribute matters most"],
    );
}

#[test]
fn a_change_is_coloured_only_as_its_table_judges_it() {
    let sandbox = Sandbox::new();
    drawn(
        &sandbox,
        "compare duel.toml duel.toml --set-new heroes.vex.agility=58 --tolerance 0.05 --battles 2000",
    );
    let rows = sandbox.rows("out/differences.csv");
    let is_clear_but_unsure = |row: usize| {
        rows[row]["judgement"] == "unsure"
            && number(&sandbox, "differences", row, "difference_high") < 0.0
    };
    assert!((0..rows.len()).any(is_clear_but_unsure), "{rows:?}");
    let svg = sandbox.read("out/differences.svg");
    for (judgement, color) in [("higher", "#00805E"), ("lower", "#5B2A86")] {
        let dots = svg
            .split("<circle")
            .skip(1)
            .filter(|tag| tag.split('>').next().unwrap().contains(color));
        // One more is in the key.
        assert_eq!(
            dots.count(),
            1 + rows.iter().filter(|row| row["judgement"] == judgement).count()
        );
    }
}

#[test]
fn a_sweep_names_one_attack_as_changing_most_only_if_it_does() {
    let sandbox = Sandbox::new();
    let game = "attributes = { hp = 60 }\nconstants = { x = 1, y = 1 }\nrules.health = 'hp'\n\
        powers = { cut.damage = 'd4 + x', jab.damage = 'd4 + x + y' }\n\
        heroes = { elk.powers = ['cut'], ox.powers = ['jab'] }\nteams = { a = ['elk'], b = ['ox'] }";
    sandbox.write("game.toml", game);
    for (axis, title) in [
        ("constants.x=1,4", "about equally for elk · cut and ox · jab"),
        ("constants.y=1,4", "changes most for ox · jab"),
        ("attributes.hp.default=60,70", "shows no clear change"),
    ] {
        let charts = drawn(&sandbox, &format!("sweep game.toml --vary {axis} --battles 100"));
        assert_shows(&charts[1], &[title]);
    }
}
