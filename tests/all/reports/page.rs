//! `report.html`.

use super::{assert_shows, drawn};
use crate::support::Sandbox;

#[test]
fn the_page_runs_from_the_verdict_to_the_recipe_and_needs_nothing_else() {
    let sandbox = Sandbox::new();
    let command = "run duel.toml --battles 200 --seed 5 --set rules.max_rounds=20";
    let said = sandbox.ok(&format!("{command} --json --chart-format svg --out out")).json();
    let page = sandbox.read("out/report.html");
    let wins = format!("<td>{}</td>", said["summary"][0]["wins_a"]);
    let heading = format!("<h1>{}</h1>", said["verdict"].as_str().unwrap());
    let parts =
        [&heading, "<svg", "<table>", &wins, "<h2>Warnings", command, "Seed 5", "[heroes.titan]"];
    let places = parts.map(|part| page.find(part).unwrap_or_else(|| panic!("no {part}")));
    assert!(places.is_sorted(), "{places:?}");

    let page = page.replace("xmlns=\"http://www.w3.org/2000/svg\"", "").replace("href=\"#", "");
    for outside in ["//", "src=", "href=", "url(", "@import", "<script"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn markup_and_control_characters_in_names_stay_text() {
    let sandbox = Sandbox::new();
    let script = "<script>alert(1)</script>";
    let teams = "names = { a = \"<b onload='x'>&amp;\", b = \"\\\"><i>\" }";
    sandbox.write("x.toml", format!("name = \"{script}\"\n{}{teams}\n", sandbox.read("duel.toml")));
    for chart in drawn(&sandbox, "run x.toml --battles 20") {
        assert_shows(&chart, &[script, "<b onload='x'>&amp; against \"><i>"]);
    }
    assert_shows(
        &sandbox.read("out/report.html"),
        &["<title>&lt;script&gt;alert(1)&lt;/script&gt;"],
    );

    let manifest = sandbox.read("out/manifest.json");
    sandbox.write("out/manifest.json", manifest.replace("alert", "\\u0000\\u001b\\u202e\\uffff"));
    sandbox.ok("report out --chart-format svg");
    for name in ["report.html", "win_rate.svg", "members.svg"] {
        let text = sandbox.read(&format!("out/{name}"));
        let raw = ["<script", "<b ", "<i>", "\0", "\u{1b}", "\u{202e}", "\u{ffff}"];
        assert_eq!(raw.into_iter().find(|raw| text.contains(raw)), None, "{name}");
    }
}
