//! Charts, the page, `report` and `replay`.

mod charts;
mod extremes;
mod folders;
mod legible;
mod page;
mod replay;
mod replay_events;

use crate::support::Sandbox;

/// Runs a command with SVG charts, checks that they are all legible, and returns their text.
#[track_caller]
fn drawn(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let ran = sandbox.run(&format!("{arguments} --chart-format svg --out out --force"));
    assert!(ran.code <= 1, "{arguments}\n{}", ran.stderr);
    legible::charts_in(&sandbox.path("out"))
}

#[track_caller]
fn assert_shows(chart: &str, parts: &[&str]) {
    let missing: Vec<_> = parts.iter().filter(|part| !chart.contains(**part)).collect();
    assert!(missing.is_empty(), "{missing:?} not in {chart}");
}

/// The stems of the files in `out` with this ending.
fn stems(sandbox: &Sandbox, ending: &str) -> Vec<String> {
    sandbox
        .list("out")
        .iter()
        .filter_map(|name| name.strip_suffix(ending))
        .map(String::from)
        .collect()
}

/// Heroes of differing strength with these names, and the teams that `a` and `b` pick from them.
fn roster(names: &[String], a: &[String], b: &[String]) -> String {
    let hero = |(place, name): (usize, &String)| {
        format!(
            "[heroes.\"{name}\"]\nstrength = {}\nendurance = 20\nagility = 50\nspeed = 50\n\
             powers = [\"punch\", \"blast\"]\n",
            50 + place
        )
    };
    let heroes: String = names.iter().enumerate().map(hero).collect();
    let list = |team| serde_json::to_string(team).unwrap();
    format!(
        "[powers.punch]\n[powers.blast]\nrange = 9\ntype = \"multiple\"\n\
         {heroes}[teams]\na = {}\nb = {}\n",
        list(a),
        list(b)
    )
}
