//! `init`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::cli::{command_line, terminal};
use crate::starter::{scenario_for_sheet, templates};
use crate::store::sync;
use crate::words::printable;
use crate::{Design, Error, Result};

const DEFAULT_NAME: &str = "scenario.toml";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Template {
    /// The built-in game
    Heroes,
    /// A tabletop game: armour class, criticals, saving throws and spell slots
    D20,
    /// A console RPG: elements, levels, mana and poison
    Rpg,
    /// A tactics game: moves, a weapon triangle and counterattacks
    Tactics,
    /// Two rows that trade blows: taunts, shields, auras and death summons
    AutoBattler,
    /// A turn meter, ultimates, statuses, a synergy and a revival
    HeroCollector,
    /// A party that goes through four fights on one bag of salves, played well or carelessly
    Dungeon,
}

impl Template {
    fn text(self) -> &'static str {
        match self {
            Self::Heroes => templates::HEROES,
            Self::D20 => templates::D20,
            Self::Rpg => templates::RPG,
            Self::Tactics => templates::TACTICS,
            Self::AutoBattler => templates::AUTO_BATTLER,
            Self::HeroCollector => templates::HERO_COLLECTOR,
            Self::Dungeon => templates::DUNGEON,
        }
    }
}

/// Write a first scenario, from a template or from your sheet of heroes
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight init
  fairfight init my-game.toml
  fairfight init my-game.toml --template d20
  fairfight init my-game.toml --from configs/sheets/heroes.csv
  fairfight init my-game.toml --from units.xlsx --health Leben --attack Kraft --speed none

A file that exists is never overwritten.")]
pub struct InitCommand {
    /// The file to create, or a folder to create it in
    #[arg(default_value = DEFAULT_NAME)]
    file: PathBuf,
    /// The kind of game to start from
    #[arg(long, value_name = "NAME", default_value = "heroes", ignore_case = true)]
    template: Template,
    /// Write it for this sheet of heroes: a CSV or JSON file, or a workbook as FILE.xlsx or FILE.xlsx#TAB
    #[arg(long, value_name = "SHEET", conflicts_with = "template")]
    from: Option<String>,
    /// The sheet's column of health, by its heading or by its place, such as '$C'
    #[arg(long, value_name = "HEADING", requires = "from")]
    health: Option<String>,
    /// The column that damage grows with, or `none`
    #[arg(long, value_name = "HEADING", requires = "from")]
    attack: Option<String>,
    /// The column that lessens damage, or `none`
    #[arg(long, alias = "defense", value_name = "HEADING", requires = "from")]
    defence: Option<String>,
    /// The column whose highest goes first, or `none`
    #[arg(long, value_name = "HEADING", requires = "from")]
    speed: Option<String>,
}

impl InitCommand {
    pub fn execute(self) -> Result<()> {
        let is_folder =
            self.file.is_dir() || self.file.to_string_lossy().ends_with(std::path::is_separator);
        let path = if is_folder { self.file.join(DEFAULT_NAME) } else { self.file };
        let folder = path.parent().unwrap_or(Path::new(""));
        let chosen = [&self.health, &self.attack, &self.defence, &self.speed].map(Option::as_deref);
        let first = self.from.as_ref().map(|sheet| scenario_for_sheet(sheet, chosen, folder));
        let first = first.transpose()?;
        let text = first.as_ref().map_or(self.template.text(), |first| &first.text);
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let shown = command_line::path(&path);
        let mut file = fs::File::create_new(&path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Error::input(format!(
                "{shown} already exists; name another file, as in `fairfight init new.toml`"
            )),
            _ => Error::io("create", &path)(error),
        })?;
        let written = file.write_all(text.as_bytes()).and_then(|()| sync(&file));
        drop(file);
        if let Err(error) = written {
            // Half a file would block the next try. The error worth reporting is the first one.
            let _ = fs::remove_file(&path);
            return Err(Error::io("write", &path)(error));
        }
        let design = Design::load(&path);
        if design.is_ok() {
            terminal::headline(&format!("Wrote {shown}."))?;
        }
        let (task, last) = match &first {
            Some(first) => {
                let other = "To take other columns, give --health, --attack, --defence or --speed.";
                terminal::say(&format!("\n{}\n{other}", first.account))?;
                ("review its guesses", "tournament")
            }
            None => ("edit it", "sweep"),
        };
        let design = design.inspect_err(|_| {
            terminal::note(&format!(
                "wrote {}, but the sheet needs more than that:",
                printable(&shown)
            ));
        })?;
        design.reading_warnings().iter().for_each(|warning| terminal::warn(warning));
        let [check, run, last] = ["check", "run", last]
            .map(|command| command_line::joined(&[command.to_owned(), shown.clone()]));
        terminal::say(&format!("\nNext: {task}, and try:\n  {check}\n  {run}\n  {last}"))
    }
}
