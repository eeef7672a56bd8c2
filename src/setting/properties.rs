//! Seeded property tests: no text makes a reader panic, and whatever is accepted stays sound.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Design;
use super::samples::{SKIRMISH, grid, skirmish};
use crate::Result;
use crate::value::parse_count;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "\"", "'", "[", "]", "{", "}", "=", ".", "..", ",", ";", ":", "+", "-", "#", "\n", "\r", "\t", " ", "\\",
    "0", "1", "9999", "0.5", "1e308", "1e-320", "nan", "true", "none", "permanent", "99999999999999999999",
    "é", "e\u{301}", "−", "“", "鳞", "\u{1b}[31m", "\u{202e}", "\0", "\u{feff}", "\"\"\"", "titan", "powers",
];

/// `text` with a few stretches replaced by awkward pieces, or by other stretches of itself.
fn mangled(text: &str, rng: &mut ChaCha8Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.random_range(1..=3) {
        let [target, source] = [(); 2].map(|()| {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            start..text.floor_char_boundary(start + rng.random_range(0..4_usize).pow(2))
        });
        let piece = if rng.random_bool(0.8) {
            PIECES.choose(rng).unwrap().to_string()
        } else {
            text[source].to_owned()
        };
        text.replace_range(target, &piece);
    }
    text
}

/// Runs `attempt` on mangled copies of `texts`. Some must be accepted, and some refused.
fn survive(texts: &[&str], cases: u64, attempt: impl Fn(&str) -> Result<()>) {
    let accepted = (0..cases).filter(|&seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let text = mangled(texts.choose(&mut rng).unwrap(), &mut rng);
        let Err(error) = attempt(&text) else { return true };
        assert!(!error.to_string().contains(['\u{1b}', '\u{202e}', '\0', '\r']), "{text:?}");
        false
    });
    assert!((1..cases).contains(&(accepted.count() as u64)));
}

fn is_sound(design: &Design) -> Result<()> {
    let scenario = design.scenario()?;
    assert_eq!(Design::parse(&design.to_toml()).unwrap().scenario().unwrap(), scenario);
    assert!(!design.warnings().concat().contains(char::is_control));
    Ok(())
}

#[test]
fn no_scenario_text_panics() {
    let study = "names = { a = 'Us' }\n[[sweep]]\npath = 'rules.hit_base'\nvalues = [1, 2]\n[[expect]]\nmetric = 'score_a'\nmin = 0.4";
    survive(&[&format!("{SKIRMISH}{study}")], 600, |text| is_sound(&Design::parse(text)?));
}

#[test]
fn no_own_rules_text_or_path_panics() {
    let games = [
        include_str!("../../tests/data/games/elements.toml"),
        include_str!("../../tests/data/games/chain-and-taunt.toml"),
        include_str!("../../tests/data/games/fine-print.toml"),
    ];
    survive(&games, 600, |text| is_sound(&Design::parse(text)?));
    let design = Design::parse(games[0]).unwrap();
    let arguments = [
        "attributes.luck.decimals=2..3",
        "attributes.def.default=level*2",
        "constants.level=1..9",
        "tables.chart.fire.water=0.5",
        "rules.target=lowest(max(b.hp,1))",
        "rules.let.base=d6+a.atk",
        "teams.b.tide.count=level//4",
        "teams.b.tide.powers.flood.cost.mana=3",
    ];
    survive(&arguments, 1000, |text| {
        if let Ok(changed) = design.with_settings([text]) {
            is_sound(&changed)?;
        }
        let grid = grid(&design, &[text], false)?;
        grid.scenario(grid.len() - 1).unwrap();
        Ok(())
    });
}

#[test]
fn no_sheet_text_panics() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, sheet) = (folder.path().join("scenario.toml"), folder.path().join("powers.csv"));
    std::fs::write(&scenario, format!("sheets.powers = 'powers.csv'{SKIRMISH}")).unwrap();
    let sheets = [
        "Powers\n\nname,str,duration,range,notes\nzap,-4,2,2.5,\"a, b\"\n",
        "Name;Range;Stacks\r\nzap;1,5;no\r\n",
    ];
    survive(&sheets, 500, |text| {
        std::fs::write(&sheet, text).unwrap();
        is_sound(&Design::load(&scenario)?)
    });
}

#[test]
fn no_path_range_or_count_panics() {
    let design = skirmish(&[]);
    let arguments = [
        "teams.a.vex.powers.drain.effect.endurance=-4..0:2",
        "teams.b.boss.at.x=0.5",
        "heroes.vex.equipment=none,sword+shield",
        "powers.drain.range=1..2:0.5",
    ];
    survive(&arguments, 1500, |text| {
        assert!(parse_count(text).is_err() || !text.contains('='));
        if let Ok(changed) = design.with_settings([text]) {
            is_sound(&changed)?;
        }
        let grid = grid(&design, &[text], false)?;
        grid.scenario(grid.len() - 1).unwrap();
        Ok(())
    });
}
