//! Formulas that are legal and cannot do what they say, and their neighbours that can.

use crate::support::Sandbox;

/// What `check` warns of when the monk has a power `chant` with these keys.
fn warnings(chant: &str, more: &str) -> String {
    let game = format!(
        "attributes = {{ hp = 100, burn = 0, volley = 1, sides = 6 }}
rules.health = 'hp'
powers.ignite = {{ damage = 1, effect.burn = 10, duration = 5 }}
powers.chant = {{ {chant} }}
heroes.monk = {{ volley = 200, powers = ['chant', 'ignite'] }}
heroes.imp = {{ sides = 0, powers = ['ignite'] }}
teams = {{ a = ['monk', 'imp'], b = ['imp'] }}
{more}"
    );
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game);
    sandbox.ok("check game.toml").stderr
}

#[track_caller]
fn assert_warnings(cases: &[[&str; 3]]) {
    for [chant, more, expected] in cases {
        let said = warnings(chant, more);
        assert!(said.contains(expected), "{chant} {more}: {said}");
        assert_eq!(said.matches("warning:").count(), usize::from(!expected.is_empty()), "{said}");
    }
}

#[test]
fn nothing_is_held_to_a_limit_in_silence() {
    assert_warnings(&[
        ["damage = 1, strikes = 'a.volley'", "", "game.toml:4: `strikes` can come to 200, and is"],
        ["damage = 1, strikes = 'min(32, a.volley)'", "", ""],
        ["damage = 1, strikes = 'a.volley / 6.1'", "", ""],
        ["damage = 'dice(a.volley, 6)'", "", "`a.volley` can be outside 0..=100"],
        ["damage = 'dice(1, b.sides)'", "", "`b.sides` can be outside 1..=1000000"],
        ["damage = 'dice(1, a.sides)'", "", ""],
        ["damage = 1, weight = 'a.volley ^ 4'", "", "`weight` can come to"],
        ["damage = 'a.volley ^ 4'", "", "`damage` can come to"],
        ["damage = 9, change.a.hp = '2 * damage'", "", ""],
    ]);
}

#[test]
fn a_limit_that_was_left_unsaid_takes_nothing_in_silence() {
    let sandbox = Sandbox::new();
    let game = "attributes = { hp = 100, aim = 0 }
rules = { health = 'hp', damage = '9 + a.aim' }
powers.dust.damage = 1
equipment.plate.effect.hp = 1
heroes.tank = { equipment = ['plate'], powers = ['dust'] }
teams = { a = ['tank'], b = ['tank'] }";
    sandbox.write("game.toml", game);
    for (setting, expected, remedy) in [
        ("equipment.plate.effect.hp=9950", "hp of `tank` comes to 10050", "hp.max=20000"),
        ("equipment.plate.effect.aim=-2", "comes to -2, and is held to 0", "aim.min=0"),
        ("powers.dust.effect.aim=-2", "power `dust` lowers aim", "aim.min=-5"),
    ] {
        let check = format!("check game.toml --set {setting}");
        assert!(sandbox.ok(&check).stderr.contains(expected), "{setting}");
        assert_eq!(sandbox.ok(&format!("{check} --set attributes.{remedy}")).stderr, "");
    }
}

#[test]
fn a_change_cannot_remove_a_timed_effect() {
    let said = "cannot remove a timed effect, such as the one on `burn` from power `ignite`";
    assert_warnings(&[
        ["affects = 'self', change.b.burn = '-b.burn'", "", said],
        ["affects = 'allies', change.b.burn = -3", "", said],
        ["damage = 1", "rules.upkeep.burn = -1", said],
        ["damage = 1, change.b.burn = 3", "rules.upkeep.burn = -1", ""],
        ["affects = 'self', change.b.volley = '-b.volley'", "", ""],
    ]);
}

#[test]
fn nothing_reaches_a_super_that_is_down() {
    assert_warnings(&[
        ["affects = 'allies', when = 'b.hp <= 0', change.b.hp = 50", "", "nothing revives it"],
        [
            "affects = 'allies', when = 'round > 1 and not b.hp > 0', change.b.hp = 5",
            "",
            "never hold",
        ],
        ["affects = 'allies', when = 'b.hp <= 1', change.b.hp = 50", "", ""],
        ["damage = 9, change.a.hp = 'b.hp == 0 ? 5 : 0'", "", "a kill is `damage >= b.hp`"],
        ["damage = 'a.hp == 0 ? 9 : 1'", "rules.deaths = 'round'", ""],
    ]);
}

#[test]
fn help_leads_to_what_was_meant() {
    let sandbox = Sandbox::new();
    let style = "style = { labels = ['sword and board', 'bow'], default = 'bow' }";
    let game = "rules = { health = 'hp', damage = 1 }\nheroes.imp = {}";
    sandbox.write("game.toml", format!("attributes = {{ hp = 9, {style} }}\n{game}"));
    for (setting, expected) in [
        ("rules.damage=6d10>=8", "pools have no notation"),
        ("rules.damage=d10>=8", "to count it, write `if(condition, 1, 0)`"),
        ("rules.damage=d6!", "exploding dice have no notation"),
        ("heroes.imp.style=axe", "must be `sword and board` or `bow`"),
    ] {
        sandbox.fails(&format!("check game.toml --set {setting}"), 2, expected);
    }
    sandbox.ok("check game.toml --set rules.hit=d6!=1");
}
