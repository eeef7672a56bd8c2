//! Statuses, triggers, auras, summons and the clock, between a file and the model.

mod mistakes;
mod older_files;
mod paths;
mod sheets;

use serde_json::Value;

use crate::support::Sandbox;

const CRYPT: &str = include_str!("../../../data/input/crypt.toml");

/// The game with one more line under a header, or at the top if `header` is empty.
fn crypt_with(header: &str, line: &str) -> String {
    match header {
        "" => format!("{line}\n{CRYPT}"),
        _ => CRYPT.replace(&format!("[{header}]\n"), &format!("[{header}]\n{line}\n")),
    }
}

fn sandbox(game: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game);
    sandbox
}

fn checked(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.ok(&format!("check {arguments} --json")).json()
}
