//! What the program says about the likeliest mistakes. After changing a message, read the new
//! snapshot as a new user would: `INSTA_UPDATE=always cargo test mistakes`.

use crate::support::Sandbox;

/// Runs a command that must be refused, and gives its message under a heading.
fn refusal(sandbox: &Sandbox, heading: &str, arguments: &str) -> String {
    let ran = sandbox.fails(arguments, 2, "error");
    assert_eq!(ran.stdout, "", "{heading}");
    format!("## {heading}\n\n{}\n", ran.stderr)
}

/// The messages for edits to `duel.toml`: each a heading, what was there, and what replaced it.
fn edited(edits: &[[&str; 3]]) -> String {
    let sandbox = Sandbox::new();
    let duel = sandbox.read("duel.toml");
    let message = |&[heading, old, new]: &[&str; 3]| {
        assert!(duel.contains(old), "{heading}");
        sandbox.write("duel.toml", duel.replacen(old, new, 1));
        refusal(&sandbox, heading, "run duel.toml")
    };
    edits.iter().map(message).collect()
}

#[test]
fn in_keys_names_and_values() {
    let messages = edited(&[
        ["a misspelt key", "strength = 70", "strenght = 70"],
        ["another game's word", "endurance = 70", "health = 70"],
        ["a misspelt section", "[heroes.vex]", "[heros.vex]"],
        ["a missing score", "speed = 45\n", ""],
        ["a forgotten header", "[teams]\n", ""],
        ["a rule without its header", "[powers.drain]", "max_rounds = 50\n[powers.drain]"],
        ["a misspelt power", "[\"drain\", \"punch\"]", "[\"drian\", \"punch\"]"],
        ["a hero in the wrong case", "b = [\"vex\"]", "b = [\"Vex\"]"],
        ["equipment among powers", "\"punch\", \"focus\"", "\"punch\", \"gauntlet\""],
        ["a misspelt word", "range = 30", "type = \"multi\""],
        ["a fraction for a score", "agility = 56", "agility = 50.5"],
        ["a score past its limit", "agility = 56", "agility = 10000"],
        ["a number in quotes", "duration = 2", "duration = \"2\""],
        ["one name without brackets", "[\"gauntlet\"]", "\"gauntlet\""],
        ["a short effect", "{ agility = -5 }", "[0, -5]"],
        ["an attribute outside its effect", "effect = { agility = -5 }", "agility = -5"],
        ["an empty team", "b = [\"vex\"]", "b = []"],
        ["no teams", "[teams]\na = [\"titan\"]\nb = [\"vex\"]", ""],
        ["one id twice", "[\"vex\"]", "[\"vex\", { hero = \"titan\", id = \"vex\" }]"],
        ["a permanent power that doesn't stack", "duration = 2", "duration = \"permanent\""],
        ["no endurance", "{ strength = 4 }", "{ endurance = -70 }"],
        ["a percentage", "[teams]", "[[expect]]\nmetric = \"score_a\"\nmin = 45\n[teams]"],
        ["single brackets", "[teams]", "[sweep]\npath = \"rules.hit_base\"\n[teams]"],
        [
            "a stale sweep",
            "[teams]",
            "[[sweep]]\npath = \"powers.sap.range\"\nvalues = [1]\n[teams]",
        ],
        [
            "several at once",
            "powers = [\"shock\"]",
            "powers = [\"shok\"]\nweight = 3\n[rules]\nmax_rounds = 0",
        ],
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn in_syntax() {
    let messages = edited(&[
        ["curly quotes", "[\"shock\"]", "[“shock”]"],
        ["a typographic minus", "agility = -5", "agility = −5"],
        ["a word without quotes", "range = 30", "type = multiple"],
        ["a capital in a flag", "stacks = false", "stacks = False"],
        ["a colon", "range = 30", "range: 30"],
        ["round brackets", "{ agility = -5 }", "(0, 0, -5, 0)"],
        ["a decimal comma", "range = 30", "range = 2,5"],
        ["a percent sign", "{ agility = -5 }", "{ agility = -5% }"],
        ["a range without quotes", "[teams]", "[[sweep]]\nvalues = [40..50:2]\n[teams]"],
        ["a backslash", "[powers.drain]", "include = [\"data\\heroes.toml\"]\n[powers.drain]"],
        [
            "a backslash that TOML accepts",
            "[powers.drain]",
            "include = [\"data\\new.toml\"]\n[powers.drain]",
        ],
        ["no value", "range = 30", "range ="],
        ["a missing comma", "\"punch\", \"focus\"", "\"punch\" \"focus\""],
        ["an unclosed list", "[\"shock\"]", "[\"shock\""],
        ["an unclosed quote", "[\"shock\"]", "[\"shock]"],
        ["a space in a header", "[heroes.vex]", "[heroes.dark vex]"],
        ["an accent in a header", "[heroes.vex]", "[heroes.zoë]"],
        ["a copied hero", "[heroes.vex]", "[heroes.titan]"],
        [
            "two at once",
            "duration = 2\nrange = 30\nstacks = false",
            "duration 2\nrange = 30\nstacks = no",
        ],
    ]);
    insta::assert_snapshot!(messages);
}

#[test]
fn in_arguments() {
    let sandbox = Sandbox::new();
    let messages = [
        ("a misspelt file", "run dule.toml"),
        ("a misspelt path", "run duel.toml --set heroes.titan.strenght=60"),
        ("a path without its start", "run duel.toml --set titan.strength=60"),
        ("an effect's part without `effect`", "run duel.toml --set powers.drain.endurance=-5"),
        ("a member of the other team", "run duel.toml --set teams.a.vex.speed=60"),
        ("a misspelt value", "run duel.toml --set rules.damage_rounding=neerest"),
        ("a range for --set", "run duel.toml --set heroes.vex.speed=50..60"),
        ("no values", "sweep duel.toml --vary heroes.vex.speed"),
        ("a dash for a range", "sweep duel.toml --vary heroes.vex.speed=50-60"),
        ("a range past the limit", "sweep duel.toml --vary heroes.vex.speed=0..1e18"),
        ("a misspelt item", "sweep duel.toml --vary heroes.vex.equipment=none,gantlet"),
        ("a path twice", "sweep duel.toml --set heroes.vex.speed=5 --vary heroes.vex.speed=1,2"),
        (
            "unequal axes",
            "sweep duel.toml --zip --vary rules.hit_base=1..3 --vary rules.min_damage=1,2",
        ),
        ("an invalid point", "sweep duel.toml --vary heroes.vex.endurance=20..0:10"),
        ("no axis", "sweep duel.toml"),
        ("a thousands comma", "sweep duel.toml --vary rules.start_distance=500,1,000"),
        ("another command's flag", "run duel.toml --vary heroes.vex.speed=50..55"),
        ("a word for a fraction", "run duel.toml --precision high"),
    ];
    let messages = messages.map(|(heading, arguments)| refusal(&sandbox, heading, arguments));
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn in_sheets() {
    let sandbox = Sandbox::new();
    let duel = sandbox.read("duel.toml");
    let message = |(heading, section, sheet): (&str, &str, &str)| {
        sandbox.write("game.toml", format!("sheets.{section} = \"{section}.csv\"\n{duel}"));
        sandbox.write(&format!("{section}.csv"), sheet);
        refusal(&sandbox, heading, "check game.toml")
    };
    let messages = [
        ("a misspelt column", "powers", "name,duration,rnage\nzap,1,5"),
        ("a missing column", "heroes", "name,str,end,agi\nimp,1,2,3"),
        ("bad cells", "heroes", "Roster\n\nname,str,end,agi,spd\nimp,5o,2,,4\n\n,1,2,3,4"),
        ("an ambiguous number", "powers", "name;range\nzap;1.500"),
        ("a comma too many", "powers", "name,range\nzap,2,5"),
        ("an unknown power", "equipment", "name,powers\nwand,drain+shok"),
        ("a name defined twice", "powers", "name,range\ndrain,5"),
        ("a stray quote", "powers", "name,notes\nzap,\"big\nzip,small"),
        ("no header", "heroes", "imp,1,2,3,4"),
        (
            "another game's headings",
            "heroes",
            "UnitId;BaseHP;BaseStr;BaseSkl;BaseSpd\nimp;19;7;7;6",
        ),
        (
            "values that look like headings",
            "heroes",
            "unit_name,main,base_str\nimp,agi,21\nelf,str,25",
        ),
        ("two readings of a short form", "heroes", "name,str,end,agi,spd,spe\nimp,1,2,3,4,5"),
        ("a growth rate", "heroes", "Name,Base STR,STR+,end,agi,spd\nimp,22,3,2,3,4"),
        (
            "a score called Power",
            "heroes",
            "name,str,end,agi,spd,Power\nimp,1,2,3,4,25\nelf,1,2,3,4,17",
        ),
        ("a column of something else", "powers", "name,Type\nzap,fire\nzip,ice\nzop,fire"),
        (
            "many gaps",
            "heroes",
            "name,str,end,agi,spd\na,1,,1,1\nb,1,,1,1\nc,1,1,,1\nd,,1,1,1\ne,1,1,1,1",
        ),
        ("a bad cell across", "heroes", "name,imp,elf\nstr,1,2\nend,1,2\nagi,1,x\nspd,1,2"),
    ];
    insta::assert_snapshot!(messages.map(message).concat());
}
