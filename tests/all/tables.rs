//! What the tables of `run` and `sweep` hold.

use std::collections::BTreeMap;
use std::fs::File;

use polars::prelude::{DataType, ParquetReader, SerReader};

use crate::support::Sandbox;

type Row = BTreeMap<String, String>;

fn total(rows: &[Row], value: impl Fn(&dyn Fn(&str) -> f64) -> f64) -> f64 {
    rows.iter().map(|row| value(&|column| row[column].parse().unwrap())).sum::<f64>().round()
}

/// The hunter goes first and always hits. Its first hit deals (100 + 200 - 100) * 10 / 50 = 40 and
/// drains 30. The prey heals 5, to 35, so the second hit deals 53 and puts it down.
const FORESEEABLE: &str = r#"
rules = { initiative_die = 0, hit_base = 200, damage_base = 100, damage_offset = 0, damage_divisor = 50, start_distance = 1 }
powers.sap = { effect = { endurance = -30 }, duration = 5 }
powers.mend = { effect = { endurance = 5 }, duration = "permanent" }
heroes.-hunter = { strength = 199, endurance = 10, agility = 0, speed = 1, powers = ["sap"] }
heroes.prey = { strength = 0, endurance = 100, agility = 0, speed = 0, powers = ["mend"] }
teams = { a = ["-hunter"], b = ["prey"] }
"#;

#[test]
fn a_battle_worked_by_hand_gives_these_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("hunt.toml", FORESEEABLE);
    sandbox.ok("run hunt.toml --battles 3 --per-battle --no-charts --out hunt");
    let rows = |table: &str| {
        Vec::from_iter(sandbox.read(&format!("hunt/{table}.csv")).lines().skip(1).map(String::from))
    };
    assert_eq!(
        rows("supers"),
        [
            "0,a,'-hunter,1.0,93.0,0.0,1.0,30.0,0.0,0.0,0.0,0.0",
            "0,b,prey,0.0,0.0,93.0,0.0,0.0,5.0,0.0,0.0,0.0"
        ]
    );
    assert_eq!(
        rows("powers"),
        [
            "0,a,'-hunter,sap,6,6,6,1.0,46.5,3,3,30.0,0.0,40,40,40,40,53,53,53",
            "0,b,prey,mend,3,0,0,,,3,0,0.0,5.0,,,,,,,"
        ]
    );
    assert_eq!(rows("damage"), ["0,a,'-hunter,sap,40,3", "0,a,'-hunter,sap,53,3"]);
    assert_eq!(rows("rounds"), ["0,2,3,0,0"]);
    assert_eq!(rows("battles"), ["0,0,a,2,93,0,1,0", "0,1,a,2,93,0,1,0", "0,2,a,2,93,0,1,0"]);
}

#[test]
fn the_tables_of_a_run_agree_with_each_other() {
    let sandbox = Sandbox::new();
    // Enough battles for the records to be written in several pieces.
    sandbox.ok(
        "run duel.toml --battles 150k --set rules.max_rounds=35 --per-battle --no-charts --out run",
    );
    let [summary, supers, powers, damage, rounds, battles] =
        ["summary", "supers", "powers", "damage", "rounds", "battles"]
            .map(|name| sandbox.rows(&format!("run/{name}.csv")));

    assert!(battles.iter().map(|row| row["battle"].parse::<u32>().unwrap()).eq(0..150_000));
    for (column, winner) in [("wins_a", "a"), ("wins_b", "b"), ("draws", "draw")] {
        let count = battles.iter().filter(|row| row["winner"] == winner).count() as f64;
        assert!(count > 0.0);
        assert_eq!([&summary, &rounds].map(|rows| total(rows, |cell| cell(column))), [count; 2]);
    }
    assert_eq!(
        total(&summary, |cell| cell("mean_rounds") * 150e3),
        total(&battles, |cell| cell("rounds"))
    );
    assert_eq!(
        total(&summary, |cell| cell("score_a") * 300e3),
        total(&summary, |cell| 2.0 * cell("wins_a") + cell("draws"))
    );
    assert_eq!(total(&powers, |cell| cell("hits")), total(&damage, |cell| cell("hits")));
    assert_eq!(
        total(&powers, |cell| cell("knockouts")),
        total(&supers, |cell| (1.0 - cell("survival_rate")) * 150e3)
    );
    let dealt = total(&battles, |cell| cell("damage_a") + cell("damage_b"));
    assert_eq!(total(&damage, |cell| cell("damage") * cell("hits")), dealt);
    assert_eq!(total(&supers, |cell| cell("mean_damage_dealt") * 150e3), dealt);
    assert_eq!(total(&supers, |cell| cell("mean_damage_taken") * 150e3), dealt);
}

#[test]
fn parquet_files_have_typed_axes_and_say_where_they_come_from() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "sweep duel.toml --zip --vary heroes.vex.speed=50,51 --vary powers.drain.range=1,2.5 \
                --vary rules.lethal_drain=true,false --vary powers.focus.duration=2,permanent \
                --battles 10 --seed 77 --format parquet --no-charts --out sweep",
    );
    assert!(sandbox.csv_files("sweep").is_empty());
    let mut reader = ParquetReader::new(File::open(sandbox.path("sweep/summary.parquet")).unwrap());
    let pairs = reader.get_metadata().unwrap().key_value_metadata.clone().unwrap();
    let said =
        |key: &str| pairs.iter().find(|pair| pair.key == key).unwrap().value.clone().unwrap();
    assert_eq!(
        ["fairfight.seed", "fairfight.format_version", "fairfight.rules_version"].map(said),
        ["77", "3", "1"]
    );
    assert_eq!(said("fairfight.study_hash"), sandbox.manifest("sweep")["study_hash"]);

    use DataType::{Boolean, Float64, Int64, String};
    assert_eq!(
        reader.finish().unwrap().dtypes()[..6],
        [Int64, Int64, Float64, Boolean, String, Int64]
    );
}

#[test]
fn json_holds_the_rows_of_the_csv_files() {
    let sandbox = Sandbox::new();
    for format in ["csv", "parquet"] {
        let json = sandbox
            .ok(&format!(
                "run duel.toml --battles 500 --json --no-charts --format {format} --out {format}"
            ))
            .json();
        assert_eq!(
            json["summary"][0]["wins_a"].to_string(),
            sandbox.rows("csv/summary.csv")[0]["wins_a"]
        );
        assert_eq!(
            (&json["powers"][1]["power"], &json["powers"][1]["hit_rate"]),
            (&"focus".into(), &().into())
        );
    }
}

#[test]
fn tables_can_be_chosen_and_a_huge_sweep_keeps_to_its_summary() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("run duel.toml --battles 9 --tables rounds,supers --format csv --no-charts --out some");
    assert_eq!(sandbox.list("some"), ["manifest.json", "rounds.csv", "supers.csv"]);
    sandbox.fails("run duel.toml --tables sumary", 2, "choose from summary, supers");
    sandbox.fails("run duel.toml --per-battle --battles 101M", 2, "the limit is 10^8");

    let ran = sandbox
        .ok("sweep duel.toml --vary powers.drain.range=0..10000 --set rules.max_rounds=1 \
                          --battles 1 --format csv --no-charts --out huge");
    assert!(ran.stdout.contains("only the summary is written"));
    assert_eq!(sandbox.list("huge"), ["manifest.json", "summary.csv"]);
    assert_eq!(sandbox.rows("huge/summary.csv").len(), 10_001);
}

#[test]
fn many_draws_bring_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.add_case("stalemate");
    assert!(
        sandbox
            .ok("run stalemate.toml --battles 99 --no-charts")
            .stderr
            .contains("100% of battles are draws")
    );
    assert_eq!(sandbox.ok("run duel.toml --battles 99 --no-charts").stderr, "");
}

#[test]
fn a_csv_file_is_marked_if_any_row_needs_it_however_it_was_played() {
    let sandbox = Sandbox::new();
    let hero = "[heroes.'Zoë']\nstrength = 9\nendurance = 9\nagility = 9\nspeed = 9\n";
    sandbox.write("game.toml", sandbox.read("duel.toml") + hero);
    // The name first comes long after the first rows are on disk.
    let sweep = "sweep game.toml --vary teams.b.vex.hero=vex,Zoë --battles 40k --per-battle \
                 --set rules.max_rounds=1 --tables summary --format csv --no-charts";
    sandbox.ok(&format!("{sweep} --threads 1 --out whole"));
    (1..=2).for_each(|shard| drop(sandbox.ok(&format!("{sweep} --shard {shard}/2 --out {shard}"))));
    sandbox.ok("merge 1 2 --format csv --chart-format svg --out merged");
    assert!(sandbox.csv_files("merged") == sandbox.csv_files("whole"));
    let mut kinds = std::collections::BTreeSet::new();
    for text in ["whole", "1", "2"].iter().flat_map(|it| sandbox.csv_files(it).into_values()) {
        let marks = usize::from(text.contains('ë'));
        assert!(text.matches('\u{feff}').count() == marks && text.find("point") == Some(3 * marks));
        kinds.insert(marks);
    }
    assert_eq!(kinds.len(), 2);
}
