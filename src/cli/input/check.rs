//! `check`.

use std::path::PathBuf;

use serde_json::json;

use super::resolved::Resolved;
use crate::cli::{style, terminal};
use crate::model::Team;
use crate::setting::Grid;
use crate::study::answers::stalemate_warning;
use crate::study::goals;
use crate::words::{counted, listing};
use crate::{Design, Result};

const MOST_UNUSED_SHOWN: usize = 100;

/// Is this file right, and what values does everyone end up with?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight check configs/duel.toml
  fairfight check configs/duel.toml --set heroes.titan.equipment=none
  fairfight check configs/sheets/tavern.toml --json

Errors exit with 2. Warnings, of what is legal but probably a mistake, leave the exit code 0.")]
pub struct CheckCommand {
    /// The scenario file
    file: PathBuf,
    /// Change one setting, such as heroes.titan.strength=75; repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    #[arg(long, value_name = "NAME|FILE", help = style::HELP)]
    style: Option<String>,

    /// Print one JSON document instead of tables
    #[arg(long)]
    json: bool,
    /// Also print the powers, the statuses, and each attack's chance and damage
    #[arg(long)]
    verbose: bool,
}

impl CheckCommand {
    pub fn execute(self) -> Result<()> {
        let written = Design::load(&self.file)?;
        let design = match self.style.as_deref() {
            None => written.clone(),
            style => style::load(&self.file, Team::A, style)?,
        };
        let design = design.with_settings(&self.set)?;
        design.check_goals()?;
        let resolved = Resolved::new(&design)?;
        let sweep = written.has_sweep().then(|| own_sweep(&written)).transpose()?;
        let mut warnings = design.warnings();
        warnings.extend((!design.has_teams()).then(|| stalemate_warning(&design)).flatten());
        let of_sweep = sweep.iter().filter(|_| self.set.is_empty()).flat_map(Grid::warnings);
        let further: Vec<_> = of_sweep.filter(|warning| !warnings.contains(warning)).collect();
        warnings.extend(further.iter().map(|warning| format!("in the file's sweep: {warning}")));
        warnings.iter().for_each(|warning| terminal::warn(warning));
        let unused = design.unused();

        if self.json {
            let Resolved { members, summons, statuses, powers, attacks, .. } = resolved;
            let mut document = json!({
                "name": design.name(), "members": members, "powers": powers, "pairings": attacks.rows,
                "unused": unused, "warnings": warnings, "scenario": design.to_json(),
            });
            for (key, rows) in [("summons", json!(summons)), ("statuses", json!(statuses))] {
                if rows != json!([]) {
                    document[key] = rows;
                }
            }
            return terminal::stream(|out| writeln!(out, "{document:#}"));
        }
        let caveat = if warnings.is_empty() {
            String::new()
        } else {
            format!(", with {}", counted(warnings.len(), "warning"))
        };
        terminal::headline(&format!("{} is valid{caveat}.", design.name()))?;
        let mut sections = resolved.sections(self.verbose);
        sections.extend(styles(&design));
        sections.extend(sweep.as_ref().map(describe));
        sections.extend(goals::unchecked(&design, |_| false).map(|note| note.text + ".\n"));
        if !unused.is_empty() {
            sections.push(format!("Unused: {}\n", listing(unused, MOST_UNUSED_SHOWN)));
        }
        let next = match (design.has_teams(), design.has_squads()) {
            (true, true) => {
                "`fairfight run` plays the teams, and `fairfight tournament` the squads"
            }
            (true, false) => "`fairfight run` plays it",
            (false, _) => "`fairfight tournament` plays it",
        };
        sections.push(format!("Next: {next}.\n"));
        if !self.verbose {
            sections
                .push("For the powers, and each attack's chance and damage, add --verbose.".into());
        }
        terminal::say(&format!("\n{}", sections.join("\n")))
    }
}

/// The file's sweep as a full grid, or zipped if only that makes it valid.
fn own_sweep(design: &Design) -> Result<Grid> {
    Grid::new(design, &[], false).or_else(|error| Grid::new(design, &[], true).map_err(|_| error))
}

/// Who plays in which, if the file has anything to say of styles.
fn styles(design: &Design) -> Option<String> {
    let styles = &design.file.styles;
    let [a, b] = Team::BOTH.map(|team| design.style(team));
    let chosen = match design.has_teams() {
        true if a == b => format!("Both teams play in the style `{a}`."),
        true => format!("Team a plays in the style `{a}`, and team b in the style `{b}`."),
        false => format!("Everyone plays in the style `{a}`."),
    };
    let is_plain = styles.defined.is_empty() && styles.chosen == [None, None];
    (!is_plain).then(|| format!("Styles: {}. {chosen}\n", listing(styles.names(), usize::MAX)))
}

fn describe(sweep: &Grid) -> String {
    let paths = listing(sweep.axes().iter().map(|axis| axis.path.as_str()), 8);
    let condition = if sweep.is_zipped() { " (valid only with --zip)" } else { "" };
    format!("Sweep: {} along {paths}{condition}\n", counted(sweep.len() as usize, "variant"))
}
