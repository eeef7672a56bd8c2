//! What `check` refuses, and what it warns of.

use fairfight::Design;

use super::{CRYPT, crypt_with, sandbox};
use crate::input::assert_says;
use crate::support::project_file;

/// It must be refused with a place and a remedy, though no team uses it.
#[track_caller]
fn assert_refused(game: &str, expected: &str) {
    let outcome = Design::parse(game).and_then(|design| design.scenario());
    let said = outcome.err().map_or("no error".into(), |error| error.to_string());
    let is_whole = said.contains("--> scenario:") && said.contains("= help: ");
    assert!(said.contains(expected) && is_whole, "expected {expected:?} in:\n{said}");
    assert_eq!(said.matches("--> scenario:").count(), 1, "{said}");
}

#[test]
fn a_power_that_cannot_work_is_refused() {
    for (keys, expected) in [
        ("on = 'is hrut'", "did you mean `is hurt`?"),
        ("on = ['falls', 'dies']", "unknown event `dies`"),
        ("damage = 'it.attack'", "`it.attack` is available only in a trigger"),
        ("damage = 'amount'", "`amount` is available only in a trigger"),
        ("on = 'hits', change.a.hp = 'stacks'", "only in a status's trigger"),
        ("affects = 'other'", "affects `other`, but is no trigger"),
        ("aura.attack = 'd4'", "`aura.attack` cannot roll dice"),
        ("can_target = 'chance(50)'", "`can_target` cannot roll dice"),
        ("aura.attack = 1, cooldown = 2", "is an aura, so it cannot have `cooldown`"),
        ("aura.attack = 1, on = 'hits'", "is an aura, so it cannot have `on`"),
        ("aura.burn = 1", "change = { b.burn = 1 }"),
        ("summon.count = 2", "a `summon` of nobody"),
        ("summon = {}", "a `summon` of nobody"),
        ("summon.hero = 'wsip'", "did you mean `wisp`?"),
        ("summon = 'wisp'", "write { hero = "),
        ("summon = { hero = 'wisp', kind = 'mna' }", "unknown name `mna`"),
        ("summon.hero = 'wisp', damage = 1", "must say whom it `affects`"),
        ("on = 'hits', damage = 1", "must say whom it `affects`"),
        ("on = 'hits', as_attack = true", "must say whom it `affects`"),
        ("on = 'hits', priority = 1", "is a trigger, so it cannot have `priority`"),
        ("on = 'hits', weight = 2", "is a trigger, so it cannot have `weight`"),
        ("on = 'hits', reaction = true", "is a trigger, so it cannot have `reaction`"),
        ("area = 'b.slot == 1'", "has an `area`, but only one target"),
        ("area = 'b.slot == 1', type = 'multiple', radius = 2", "both an `area` and a `radius`"),
        ("revive = 1, affects = 'self'", "can never `revive` its own user"),
        ("revive = 1, affects = 'allies', damage = 1", "both `revive` and `damage`"),
        ("revive = 1, reaction = true", "is a reaction, so it cannot have `revive`"),
        ("damage = 1, change.b.debuff = 1", "a tag can only take stacks away"),
        ("damage = 1, change.b.start.attack = 1", "`attack` is no pool"),
        ("damage = 1, change.b.chill = 1", "define [statuses.chill]"),
        ("damage = 1, change.burn = 1", "`b.burn` is the target's"),
        ("damage = 1, effect.potions = 1", "one value for a whole team"),
        ("aura.potions = 1", "one value for a whole team"),
        ("summon = { hero = 'wisp', potions = 1 }", "one value for a whole team"),
    ] {
        assert_refused(&crypt_with("powers", &format!("odd = {{ {keys} }}")), expected);
    }
}

#[test]
fn so_is_anything_else() {
    for (header, line, expected) in [
        ("statuses", "odd = { turns = 1, rounds = 1 }", "has both `turns` and `rounds`"),
        ("statuses", "odd = { powers = ['burnign'] }", "did you mean `burning`?"),
        ("statuses", "odd = { effect.attack = 'd4' }", "cannot roll dice"),
        ("statuses", "odd = { when = 'b.hq > 0' }", "did you mean `hp`?"),
        ("statuses", "odd = { effect.potions = 1 }", "one value for a whole team"),
        ("statuses", "on-fire = {}", "cannot be a name in formulas"),
        ("statuses", "attack = {}", "has the name of an attribute"),
        ("statuses", "target = {}", "already a key of a hero"),
        ("statuses", "odd = { tags = ['burn'] }", "the tag `burn` has the name of a status"),
        ("heroes", "odd = { hp = 1, potions = 3 }", "one value for a whole team"),
        ("heroes", "odd = { hp = 1, can_target = 'b.hq > 0' }", "did you mean `hp`?"),
        ("rules", "change.b.debuff = 2", "a tag can only take stacks away"),
        ("rules", "cover = 'it.hp > 0'", "only in a trigger"),
        ("attributes", "gold = { team = true }", "it needs a `default`"),
        ("attributes", "gold = { team = true, default = 'a.hp' }", "reads no hero's attributes"),
        ("teams", "styles.a = 'careful'", "unknown style `careful`"),
        ("", "fights = [{ b = ['wisp'] }]", "takes the place of team b"),
    ] {
        assert_refused(&crypt_with(header, line), expected);
    }
    for (old, new, expected) in [
        ("tempo = \"a.speed\"", "", "has the clock, but no `tempo`"),
        ("order = \"clock\"", "", "which only the clock reads"),
        ("order = \"clock\"", "order = 'clokc'", "did you mean `clock`?"),
        ("order = \"clock\"\ntempo = \"a.speed\"", "", "only the clock has a `meter`"),
        ("hp = {}", "hp = { team = true, default = 1 }", "each member has for itself"),
        ("\"witch\"]", "{ hero = 'witch', potions = 1 }]", "one value for a whole team"),
        ("\"witch\"]", "{ hero = 'witch', tweaks.drink.uses = 1 }]", "change `powers.drink`"),
    ] {
        let game = CRYPT.replace(old, new);
        let without_meter = game.replace(", b.meter = -20", "");
        assert_refused(if expected.contains("meter") { &game } else { &without_meter }, expected);
    }
}

#[test]
fn statuses_and_tags_have_limits() {
    let statuses = |count: usize, tag: &str| {
        let each = (0..count)
            .map(|it| format!("s{it} = {{ tags = '{}' }}\n", tag.replace('#', &it.to_string())));
        crypt_with("statuses", &String::from_iter(each))
    };
    for (most, tag, expected) in [(253, "t", "at most 256 statuses"), (31, "t#", "at most 32 tags")]
    {
        Design::parse(&statuses(most, tag)).unwrap().scenario().unwrap();
        assert_refused(&statuses(most + 1, tag), expected);
    }
    for keys in ["turns = 0", "rounds = 501", "max = 0"] {
        let game = crypt_with("statuses", &format!("odd = {{ {keys} }}"));
        assert_says(Design::parse(&game), "must be a whole number from");
    }
}

#[test]
fn a_setting_is_held_to_the_same() {
    for (settings, expected) in [
        (&["statuses.burn.rounds=1"][..], "has both `turns` and `rounds`"),
        (&["powers.burning.priority=1"], "cannot have `priority`"),
        (&["powers.raise.on=falls"], "must say whom it `affects`"),
        (&["powers.brood.summon.hero=wsip"], "did you mean `wisp`?"),
        (&["rules.order=sides"], "which only the clock reads"),
        (&["rules.order=sides", "rules.tempo=none"], "only the clock has a `meter`"),
        (&["attributes.attack.team=true"], "one value for a whole team"),
        (&["statuses.burn.tags=fire"], "cannot bring a new tag"),
        (&["statuses.burn.tags=none", "statuses.stun.tags=none"], "a tag's last status"),
    ] {
        let design = Design::parse(CRYPT).unwrap().with_settings(settings);
        assert_says(design.and_then(|it| it.scenario()), expected);
    }
}

#[test]
fn what_can_play_no_part_is_warned_of_and_its_neighbours_are_not() {
    let power = |keys: &str| {
        let game = crypt_with("powers", &format!("odd = {{ {keys} }}"));
        game.replace("[\"brood\"]", "[\"brood\", \"odd\"]")
    };
    let given = |keys: &str| {
        crypt_with("statuses", &format!("odd = {{ {keys} }}"))
            .replace("ward = 1", "ward = 1, odd = 1")
    };
    let heals = "on = 'ally is healed', change.a.attack = 1";
    let arrives = "on = 'ally arrives', change.a.attack = 1";
    for (game, expected) in [
        (CRYPT.to_owned(), ""),
        (
            crypt_with("statuses", "odd.effect.attack = 1"),
            "game.toml:19: status `odd` is given by nothing",
        ),
        (given(""), "does nothing, and no formula reads it"),
        (given("effect.speed = 1"), ""),
        (given("effect.speed = 1, potency = 2"), "a `potency` that none of its `powers` reads"),
        (power("on = 'dodges', change.a.attack = 1"), "can never fire, as no attack can miss"),
        (power("on = ['dodges', 'hits'], change.a.attack = 1"), ""),
        (power(heals), ""),
        (power(heals).replace("a.hp = 4", "a.attack = 4"), "as nothing heals"),
        (power(arrives), ""),
        (
            power(arrives)
                .replace("revive = 5", "damage = 1")
                .replace("summon = {", "change.a.speed = 1 } #"),
            "nobody is summoned or revived",
        ),
        (power("on = 'falls', change.a.attack = 1"), "who is down by then"),
        (power("on = 'falls', affects = 'allies', change.b.attack = 1"), ""),
        (power("on = 'hits'"), "does nothing when it fires"),
        (power("on = 'hits', affects = 'other', as_attack = true"), ""),
        (power("on = 'hits', affects = 'other', damage = 1, type = 'multiple'"), "only one member"),
        (power("aura.attack = 1, range = 5"), "reach any distance"),
        (power("aura.attack = 0"), "an aura of 0"),
        (power("damage = 1, change.b.burn = 1, duration = 3"), "its own `turns` or `rounds`"),
        (power("retarget = true"), "strikes only once"),
        (power("affects = 'allies', damage = 1"), "affects its own side"),
        (power("affects = 'allies', damage = 1, as_attack = false"), ""),
        (crypt_with("rules", "initiative = 'd6'"), "on the clock nothing reads `initiative`"),
        (crypt_with("rules", "team_size = 1"), "team a has 2 members"),
        (crypt_with("rules", "team_size = 2"), ""),
    ] {
        let game = game.replace(
            "max_rounds",
            if game.contains("range") { "space = false\nmax_rounds" } else { "max_rounds" },
        );
        let said = sandbox(&game).ok("check game.toml").stderr;
        assert!(said.contains(expected), "expected {expected:?} in: {said}");
        assert_eq!(said.matches("warning:").count(), usize::from(!expected.is_empty()), "{said}");
    }
}

#[test]
fn whole_games_get_no_warning() {
    let games = "emberwake ogre-and-orcs row-auras row-keywords row-seven row-summons";
    let small_print = ["clock", "events", "ranks", "runaway", "statuses"];
    let names = games.split(' ').map(str::to_owned);
    for name in names.chain(small_print.map(|it| format!("small-print-{it}"))) {
        let path = project_file(&format!("tests/data/games/{name}.toml"));
        let game = std::fs::read_to_string(path).unwrap();
        let roster = game.split("[teams]").next().unwrap();
        for text in [&game, roster] {
            // A roster's duels are played, and some do end in a double knockout.
            let said = sandbox(text).ok("check game.toml").stderr;
            assert!(said.lines().all(|it| it.contains("duels that were tried")), "{name}: {said}");
        }
    }
}
