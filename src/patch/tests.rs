//! Copies of files as people write them load back as the patched design.

use std::fs;

use encoding_rs::{GB18030, WINDOWS_1252};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value as Json, json};

use super::*;

type Files = Vec<(String, Vec<u8>)>;

fn load(files: &Files) -> (Design, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let design = Design::load(folder.path().join(&files[0].0));
    (design.unwrap_or_else(|error| panic!("{error}\n{}", shown(files))), folder)
}

fn shown(files: &Files) -> String {
    let show =
        |(name, bytes): &(_, Vec<u8>)| format!("{name}:\n{}\n", String::from_utf8_lossy(bytes));
    files.iter().map(show).collect()
}

/// The copies with these settings, which must load back as the design that has them.
#[track_caller]
fn patched(files: &Files, settings: &[impl AsRef<str> + std::fmt::Debug]) -> Files {
    let (design, _folder) = load(files);
    let design = design.with_settings(settings).unwrap();
    let copies = design.copies(&[]);
    let context = format!("{settings:?}\n{}", shown(files));
    assert!(copies.why_none.is_none(), "{:?}: {context}", copies.why_none);
    assert!(copies.by_hand.is_empty(), "{context}");
    let (loaded, _folder) = load(&copies.files);
    assert_eq!(loaded.to_json(), design.to_json(), "{context}");
    assert_eq!(loaded.scenario().ok(), design.scenario().ok(), "{context}");
    copies.files
}

const POWERS: &str = "heroes.imp = { strength = 9, endurance = 9, agility = 9, speed = 9 }\n";
const HEROES: &str = "attributes.hp = {}\nrules = { health = 'hp', damage = 'd6' }\n\
                      powers = { p = {}, q = {}, r = {} }\n";

fn with_sheet(section: &str, sheet: &[u8], options: &str) -> Files {
    let rest = if section == "powers" { POWERS } else { HEROES };
    let game = format!("sheets.{section} = {{ file = 'sheet'{options} }}\n{rest}");
    vec![("game.toml".into(), game.into()), ("sheet".into(), sheet.into())]
}

#[test]
fn only_the_cell_changes_and_it_keeps_its_style() {
    for (sheet, setting, expected) in [
        (
            "\u{feff}\r\nname,range\r\n\r\nx, 5 \r\n",
            "range=7",
            "\u{feff}\r\nname,range\r\n\r\nx, 7 \r\n",
        ),
        ("name,#,str\nx,5\" blade,\"+5\"", "effect.strength=7", "name,#,str\nx,5\" blade,\"+7\""),
        ("name;range\rx;2\r", "range=2.5", "name;range\rx;2,5\r"),
        ("name;range\nx;1.5", "range=1.125", "name;range\nx;1.1250"),
        ("name\trange\nx\t15%", "range=0.12125", "name\trange\nx\t12.1250%"),
        ("name,range\nx\n", "range=3", "name,range\nx,3\n"),
        ("name;#;range\ny;1,5;2.5\nx;;2", "range=0.5", "name;#;range\ny;1,5;2.5\nx;;0.5"),
        ("name,range\ny,\"2,5\"\nx,2", "range=0.5", "name,range\ny,\"2,5\"\nx,\"0,5\""),
        ("name|#|range\nx|1,500|2", "range=0.5", "name|#|range\nx|1,500|0.5"),
        ("name;x;y\nrange;2;1.5\nstr;4,0;1", "range=0.5", "name;x;y\nrange;0.5;1.5\nstr;4,0;1"),
        ("name,damage\nx,d6", "damage=-1 + d6", "name,damage\nx, -1 + d6"),
        ("name,range\nx,2\ny,3\n", "duration=4", "name,range,duration\nx,2,4\ny,3,\n"),
    ] {
        let files = with_sheet("powers", sheet.as_bytes(), "");
        let copies = patched(&files, &[format!("powers.x.{setting}")]);
        assert_eq!(str::from_utf8(&copies[1].1).unwrap(), expected);
    }
}

#[test]
fn a_list_is_spread_over_its_columns() {
    let columns = ", columns.powers = ['One', 'Two']";
    for (list, cells) in [("q", "q,"), ("none", "none,"), ("r+q+p", "r,q+p")] {
        let files = with_sheet("heroes", b"name,hp,One,Two\nx,9,p,q\n", columns);
        let copies = patched(&files, &[format!("heroes.x.powers={list}")]);
        assert_eq!(copies[1].1, format!("name,hp,One,Two\nx,9,{cells}\n").as_bytes());
    }
}

#[test]
fn a_name_that_only_gb18030_has_keeps_its_bytes() {
    let sheet =
        |hp| GB18030.encode(&format!("name,hp\n孙悟空•齐天大圣,5\n猪八戒,{hp}\n")).0.into_owned();
    let files = with_sheet("heroes", &sheet(5), ", encoding = 'gbk'");
    assert_eq!(patched(&files, &["heroes.猪八戒.hp=7"])[1].1, sheet(7));
}

#[test]
fn a_rule_is_changed_in_the_file_that_decides_it() {
    let files = |game: &str, stage: &str| -> Files {
        let stage = format!("include = ['game.toml']\nrules.max_rounds = {stage}\n{POWERS}");
        let game = format!("rules = {{ max_rounds = 5, hit_base = {game} }}");
        vec![("stage.toml".into(), stage.into()), ("game.toml".into(), game.into())]
    };
    let settings = ["rules.hit_base=3", "rules.max_rounds=4"];
    assert_eq!(patched(&files("1", "2"), &settings), files("3", "4"));
}

#[test]
fn json_keeps_its_layout() {
    let sheet = "{\"v\": 1, \"heroes\": [null,\n {\"name\": \"x\", \"of\": {\"hp\": \"9\"},\n  \"powers\": [\"p\"]},\n {\"name\": \"y\",\n  \"of\": {\"hp\": 9}}]}";
    let files = with_sheet("heroes", sheet.as_bytes(), ", columns.hp = 'of.hp'");
    let settings =
        ["x.hp=5", "x.powers=q+r", "y.hp=6", "y.powers=p"].map(|it| format!("heroes.{it}"));
    let expected = sheet.replace("\"9\"", "\"5\"").replace("\"p\"", "\"q\", \"r\"");
    assert_eq!(
        str::from_utf8(&patched(&files, &settings)[1].1).unwrap(),
        expected.replace("9}", "6},\n  \"powers\": [\"p\"]")
    );
}

#[test]
fn copies_that_would_be_another_game_are_not_kept() {
    for (options, mismatch) in [
        (", where = 'a.hp > 6'", "they would lack heroes.x"),
        (", columns = { hp = 'hp', name = ['name', 'hp'] }", "heroes.x"),
    ] {
        let (design, _folder) = load(&with_sheet("heroes", b"name,hp\nx,9\ny,9\n", options));
        let hp = design.of_hero(&design.hero_names()[0], "hp").unwrap();
        let copies = design.copies(&[(hp, Value::Int(5))]);
        assert!(copies.files.is_empty() && copies.why_none.unwrap().contains(mismatch));
    }
}

#[rustfmt::skip]
const NAMES: [&str; 9] = [
    "imp", "Old Sailor", "Zoë", "Dr. \"Bones\"", "a, b; c", "sword +1", "O'Neil", "孙悟空•圣", "x=y\\",
];

/// Writes one game in a random one of the ways that people do.
struct Author {
    rng: ChaCha8Rng,
    files: Files,
}

impl Author {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.rng).unwrap().clone()
    }

    /// Gives the `encoding` that the scenario must name for it, if `may_name` one.
    fn save(&mut self, name: &str, text: &str, may_name: bool) -> Option<&'static str> {
        let text = text.replace('\n', self.pick(&["\n", "\r\n", "\r"]));
        let marked = format!("\u{feff}{text}");
        let code_page = self.pick(&[WINDOWS_1252, GB18030]);
        let (encoded, _, is_lossy) = code_page.encode(&text);
        let (bytes, encoding) = match self.rng.random_range(0..4) {
            0 if may_name && !is_lossy => (encoded.into_owned(), Some(code_page.name())),
            1 => (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), None),
            2 => (marked.into(), None),
            _ => (text.clone().into(), None),
        };
        self.files.insert(0, (name.into(), bytes));
        encoding
    }

    /// The lines of a table under the header `path`, and then the headers under that.
    fn toml(&mut self, path: &str, start: &str, table: &Json) -> [String; 2] {
        let [mut lines, mut headers] = [String::new(), String::new()];
        for (key, value) in table.as_object().unwrap() {
            let is_bare = key.bytes().all(|it| it.is_ascii_lowercase()) && self.rng.random();
            let key = if is_bare { key.clone() } else { json!(key).to_string() };
            let has_parts = value.as_object().is_some_and(|table| !table.is_empty());
            let inner = format!("{path}{key}.");
            let [more_lines, more_headers] = match self.rng.random_range(0..3) {
                0 if has_parts => self.toml(&inner, &format!("{start}{key}."), value),
                1 if has_parts => {
                    let body = self.toml(&inner, "", value).concat();
                    [String::new(), format!("\n[{path}{key}] # = 1\n{body}")]
                }
                _ => {
                    let end = self.pick(&["", " # a = \"1\"", "\n"]);
                    let value = toml::Value::try_from(value).unwrap();
                    [format!("{start}{key} = {value}{end}\n"), String::new()]
                }
            };
            lines += &more_lines;
            headers += &more_headers;
        }
        [lines, headers]
    }

    fn save_toml(&mut self, name: &str, table: &Json) {
        let text = format!("#:schema ./s.json\n{}", self.toml("", "", table).concat());
        let is_trimmed = self.rng.random();
        self.save(name, if is_trimmed { text.trim_end() } else { &text }, false);
    }

    fn csv(&mut self, definitions: &Json, columns: &[&str]) -> String {
        let separator = self.pick(&[",", ";", "\t", "|"]);
        let mark = self.pick(&[".", ","]);
        let mut rows =
            vec![[&["name"], columns, &["# notes"]].concat().iter().map(|&it| it.into()).collect()];
        if self.rng.random() {
            let type_of = |column| if column == 1 { "float" } else { "string" }.to_owned();
            rows.push((0..columns.len() + 2).map(type_of).collect());
        }
        for (name, definition) in definitions.as_object().unwrap() {
            let cells = columns.iter().map(|&column| match &definition[column] {
                Json::Null => String::new(),
                Json::String(text) => text.clone(),
                Json::Array(names) => {
                    crate::value::name_list(&Vec::from_iter(names.iter().flat_map(Json::as_str)))
                }
                other => other.to_string().replace('.', mark),
            });
            let note = self.pick(&["", "5\" tall, \"big\"\n;1,5"]).to_owned();
            rows.push(Vec::from_iter([name.clone()].into_iter().chain(cells).chain([note])));
        }
        let mut text = self.pick(&["", "My sheet\n\n"]).to_owned();
        for row in rows {
            let field = |cell: &String| match self.rng.random_range(0..4) {
                style if style == 0 || cell.contains(['"', '\n']) || cell.contains(separator) => {
                    format!("\"{}\"", cell.replace('"', "\"\""))
                }
                1 => format!(" {cell} "),
                _ => cell.clone(),
            };
            text += &Vec::from_iter(row.iter().map(field)).join(separator);
            text += self.pick(&["\n", "\n\n"]);
        }
        text
    }

    fn json(&mut self, definitions: &Json) -> String {
        let named = definitions.as_object().unwrap().iter().map(|(name, definition)| {
            let mut object = definition.clone();
            object["name"] = json!(name);
            object
        });
        match self.rng.random_range(0..3) {
            0 => format!("{definitions:#}"),
            1 => format!("{:#}", Json::from_iter(named)),
            _ => named.map(|object| format!("{object}\n")).collect(),
        }
    }

    /// Puts one section in the scenario, in a file that it includes, or in a sheet.
    fn place(&mut self, game: &mut Json, section: &str, columns: &[&str]) {
        let folder = self.pick(&[("game/", ""), ("game/", "../game/"), ("data/", "..\\data\\")]);
        let way = self.pick(&["", "toml", "csv", "csv", "json"]);
        if way.is_empty() {
            return;
        }
        let [name, written] = [folder.0, folder.1].map(|folder| format!("{folder}{section}.{way}"));
        let definitions = game.as_object_mut().unwrap().shift_remove(section).unwrap();
        if way == "toml" {
            self.save_toml(&name, &json!({ section: definitions }));
            return game["include"].as_array_mut().unwrap().push(written.into());
        }
        let text =
            if way == "csv" { self.csv(&definitions, columns) } else { self.json(&definitions) };
        let sheet = match self.save(&name, &text, true) {
            Some(encoding) => json!({ "file": written, "encoding": encoding }),
            None => json!(written),
        };
        game["sheets"][section] = self.pick(&[json!([sheet]), sheet]);
    }
}

#[test]
fn copies_of_random_files_load_back_as_the_patched_design() {
    (0..80).for_each(patch_random_files);
}

fn patch_random_files(seed: u64) {
    let mut author = Author { rng: ChaCha8Rng::seed_from_u64(seed), files: Vec::new() };
    let names = Vec::from_iter(NAMES.sample(&mut author.rng, 4).copied());
    let [hero, rival, power, other] = names[..] else { unreachable!() };
    let scores = |more: Json| {
        let mut all = json!({ "strength": 50, "endurance": 60, "agility": 40, "speed": 45 });
        all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        all
    };
    let mut game = json!({
        "include": [],
        "constants": { "edge": 1.5 },
        "attributes": { "armour": 3, "luck": { "decimals": 3, "min": -99, "default": 0 }, "kind": { "labels": ["x", "y"], "default": "x" } },
        "tables": { "bonus": { "x": { "y": 2 }, "default": 1 } },
        "rules": { "max_rounds": 50, "target": { "lowest": "b.armour" } },
        "powers": { power: { "range": 2.5, "when": "a.kind == \"x\"" }, other: { "range": 4, "stacks": false } },
        "equipment": { "hat": { "effect": author.pick(&[json!([1, 0, 0, 2]), json!({ "speed": 2 })]) } },
        "heroes": { hero: scores(json!({ "luck": 0.5, "powers": [power, other] })), rival: scores(json!({})) },
        "teams": { "a": [hero, hero], "b": [{ "hero": rival, "id": "boss", "at": [9, 0, 0] }] },
    });
    author.place(&mut game, "powers", &["range", "when", "stacks"]);
    author.place(
        &mut game,
        "heroes",
        &["strength", "endurance", "agility", "speed", "luck", "powers"],
    );
    if author.rng.random() {
        let rules = std::mem::replace(&mut game["rules"], json!({ "max_rounds": 40 }));
        author.save_toml("game/rules.toml", &json!({ "rules": rules }));
        game["include"].as_array_mut().unwrap().push("rules.toml".into());
    }
    author.save_toml("game/game.toml", &game);

    let lists = [&[other][..], &[other, power, power]].map(crate::value::name_list);
    let [hero, rival, power, other] = [hero, rival, power, other].map(crate::value::name::in_path);
    let real = author.pick(&[0.125, 1.125, 2.0, 12.5]);
    let settings = [
        format!("heroes.{hero}.strength=1234"),
        format!("heroes.{hero}.luck={real}"),
        format!("heroes.{rival}.luck=-{real}"),
        format!("heroes.{rival}.armour=7"),
        format!("heroes.{rival}.kind=y"),
        format!("heroes.{rival}.powers={}", author.pick(&lists)),
        format!("heroes.{hero}.powers={}", lists[1]),
        format!("powers.{power}.range={real}"),
        format!("powers.{power}.when=a.kind != \"y\" and max(1, a.luck) > 0.5"),
        format!("powers.{power}.effect.strength=4"),
        format!("powers.{other}.stacks=true"),
        format!("powers.{other}.damage=-1 + d6"),
        format!("powers.{other}.target=highest(b.luck)"),
        format!("teams.a.{hero}.speed=9"),
        format!("teams.a.{hero}.hero={}", names[1]),
        format!("teams.b.boss.at.y={real}"),
        format!("constants.edge={real}"),
        "equipment.hat.effect.agility=-3".into(),
        "equipment.hat.effect.armour=1".into(),
        "attributes.armour.default=4".into(),
        "attributes.armour.max=20".into(),
        "tables.bonus.y.x=0.5".into(),
        "rules.start_distance=5".into(),
        "rules.target=random".into(),
        "rules.max_rounds=9".into(),
    ];
    let settings = Vec::from_iter(settings.sample(&mut author.rng, 6));
    let copies = patched(&author.files, &settings);
    let scenario = FileText::of(
        &copies[0].1,
        encoding_rs::Encoding::for_bom(&copies[0].1).map_or(encoding_rs::UTF_8, |it| it.0),
    );
    assert!(scenario.text.starts_with("#:schema"), "{}", scenario.text);
}
