//! `--help`, with the commands and their flags grouped by what a designer wants to do.

use std::fmt::Write;

use clap::builder::StyledStr;
use clap::{Arg, ArgAction, Command};

use crate::stats::Sorting;

/// Headings, each with the names under it.
type Groups = [(&'static str, &'static [&'static str])];

const COMMANDS: &Groups = &[
    ("Write a game", &["init", "check"]),
    ("See how it plays", &["run", "replay", "coach"]),
    ("Find what is too strong", &["tournament", "best", "weights"]),
    ("Try a change", &["compare", "sweep", "robustness"]),
    ("Make it fair", &["verify", "tune", "balance"]),
    ("Work with saved results", &["report", "merge"]),
    ("Set up your editor and shell", &["schema", "completions"]),
];

/// For the flags in no group, which are a command's own.
const OWN: &str = "What to ask";
const FLAGS: &Groups = &[
    ("Who plays", &["size", "against", "slot", "where", "except", "also"]),
    ("Change the game, without editing its file", &["set", "set-new", "style"]),
    ("How long to play", &["battles", "precision", "time", "max-matchups", "max-entrants", "seed"]),
    ("What to show", &["watch", "verbose", "member", "rounds", "json", "help"]),
    (
        "What to save",
        &["out", "force", "tables", "per-battle", "format", "excel", "no-charts", "chart-format"],
    ),
    ("How to use the computer", &["threads", "engine", "shard"]),
];

pub fn grouped(program: Command) -> Command {
    let (mut template, styles) = (StyledStr::new(), program.get_styles());
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let width = program.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    template.push_str("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in COMMANDS {
        let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            let about = about.unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(template).mut_subcommands(with_grouped_flags)
}

fn with_grouped_flags(command: Command) -> Command {
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).help("Print help");
    let command = command.disable_help_flag(true).arg(help);
    let flags = command.get_arguments().filter_map(|it| Some((it.get_long()?, it.get_id())));
    let mut flags = Vec::from_iter(flags.map(|(long, id)| (place_of(long), id.clone())));
    flags.sort_on(|(place, _)| *place);
    // Headings come in the order of their first flags, and `mut_arg` moves a flag to the end.
    flags.into_iter().enumerate().fold(command, |command, (order, (place, id))| {
        let heading = place.map_or(OWN, |(group, _)| FLAGS[group].0);
        command.mut_arg(id, |flag| flag.help_heading(heading).display_order(order))
    })
}

/// Its group, and its place there.
fn place_of(flag: &str) -> Option<(usize, usize)> {
    let mut groups = FLAGS.iter().enumerate();
    groups.find_map(|(group, (_, flags))| Some((group, flags.iter().position(|it| *it == flag)?)))
}
