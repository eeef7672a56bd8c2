//! `--precision` and `[[expect]]`.

use crate::support::Sandbox;

#[test]
fn each_point_stops_once_it_is_precise_whatever_the_threads() {
    let sandbox = Sandbox::new();
    let sweep = "sweep duel.toml --vary heroes.vex.speed=30,52,60 --precision 0.008 --no-charts";
    sandbox.ok(&format!("{sweep} --threads 1 --out one"));
    sandbox.ok(&format!("{sweep} --threads 5 --out five"));
    assert!(sandbox.csv_files("one") == sandbox.csv_files("five"));

    let rows = sandbox.rows("one/summary.csv");
    let cell = |point: usize, column: &str| rows[point][column].parse::<f64>().unwrap();
    for point in 0..3 {
        let [low, rate, high] =
            ["win_rate_a_low", "win_rate_a", "win_rate_a_high"].map(|name| cell(point, name));
        assert!(rate - low <= 0.008 && high - rate <= 0.008);
    }
    // An even battle needs a few more than 15,000, and the next look is at 19,000.
    assert_eq!((cell(0, "battles"), cell(1, "battles")), (1000.0, 19_000.0));
}

#[test]
fn reaching_the_cap_first_is_said() {
    let sandbox = Sandbox::new();
    let ran = sandbox.ok("run duel.toml --precision 0.001 --battles 2500 --no-charts --out run");
    assert!(ran.stderr.contains("reached the cap of 2,500 battles"), "{ran:?}");
    assert_eq!(sandbox.rows("run/summary.csv")[0]["battles"], "2500");
    sandbox.fails("run duel.toml --precision 1", 2, "write 0.01");
}

#[test]
fn a_failed_expectation_names_its_point_and_bound_and_keeps_the_results() {
    let sandbox = Sandbox::new();
    let expect = "\n[[expect]]\nmetric = \"score_a\"\nmin = 0.45\nmax = 0.55\n";
    sandbox.write("ci.toml", sandbox.read("duel.toml") + expect);
    let sure = sandbox.ok("run ci.toml --battles 20k --no-charts");
    assert!(sure.stdout.contains("goal on score_a is met") && sure.stderr.is_empty());

    let sweep = "sweep ci.toml --vary powers.drain.effect.endurance=-30..-10:10 --battles 20k --no-charts --out ci";
    let said = sandbox
        .fails(
            sweep,
            1,
            "at variant 0 (powers.drain.effect.endurance = -30): the score of team a is 2",
        )
        .stderr;
    assert!(said.matches("and should be 45% to 55%").count() == 2, "{said}");
    assert!(!said.contains("point 1") && !said.contains("more battles"), "{said}");
    assert_eq!(sandbox.manifest("ci")["complete"], true);

    assert!(
        sandbox
            .run("run ci.toml --battles 50 --no-charts")
            .stderr
            .contains("more battles are needed")
    );
}
