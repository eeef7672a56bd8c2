//! `--watch`: play again whenever the scenario is saved, roughly at first and then in full.

mod changes;
mod saves;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use changes::Reading;
use saves::Saves;

use super::{Exit, Simulation, command_line, signals, terminal};
use crate::store::{Answer, Checkpoint};
use crate::study::answers::Question;
use crate::words::counted;
use crate::{Design, Error, Result, Results, Simulator};

pub const HELP: &str = "Play again whenever the scenario or one of its files is saved, and show \
    what changed. It writes results only with --out";
/// The options that it cannot go with.
pub const CONFLICTS: [&str; 3] = ["json", "tables", "verbose"];

/// The battles of the roughest answer. Each further one has [`SHARPER`] times as many.
const FIRST_BUDGET: u64 = 64;
const SHARPER: u64 = 8;
const WHOLE: u64 = u64::MAX;
/// The best answer so far is shown this long after a file is read.
const PATIENCE: Duration = Duration::from_millis(600);

/// Gives an answer from about so many battles, or else `None` if the whole would be hardly more.
/// With no budget it gives the whole.
pub type Play<'a> =
    &'a (dyn Fn(&Design, Option<u64>, &Simulator) -> Result<Option<Results>> + Sync);

/// The answers for one version of the scenario, by their budgets.
type Answers = BTreeMap<u64, Vec<Reading>>;

struct Watch<'a> {
    simulation: &'a Simulation,
    play: Play<'a>,
    saves: Saves,
    /// The canonical form that was last played, and its answers.
    last: Option<(serde_json::Value, Answers)>,
    has_written: bool,
}

/// Goes on until Ctrl-C, unless an option is wrong or nothing can be printed.
pub fn watch(
    file: &Path,
    against: Option<&str>,
    simulation: &Simulation,
    play: Play,
) -> Result<Exit> {
    simulation.simulator()?;
    if !file.is_file() {
        Design::load(file)?;
    }
    let mut watch =
        Watch { simulation, play, saves: Saves::of(file)?, last: None, has_written: false };
    // The files that a scenario with a mistake names are not known, so it is read again and again.
    let mut unreadable = None;
    loop {
        watch.saves.begin_anew();
        let started = Instant::now();
        let outcome = match simulation.load_against(file, against) {
            Ok(design) => {
                unreadable = None;
                watch.saves.keep_to(&Vec::from_iter(design.input_paths()))?;
                watch.answer(&design, started)
            }
            Err(error) if unreadable == Some(error.to_string()) => {
                watch.saves.has_news();
                continue;
            }
            Err(error) => {
                unreadable = Some(error.to_string());
                Err(error)
            }
        };
        match outcome {
            Err(Error::Interrupted) if signals::has_come() => return Err(Error::Interrupted),
            Err(Error::Interrupted) => continue,
            Err(error) => terminal::report(&error),
            Ok(()) => {}
        }
        let files = counted(watch.saves.count(), "file");
        terminal::say(&format!(
            "Watching {files}. Save to play again, or press Ctrl-C to stop.\n"
        ))?;
        while !watch.saves.has_news() && unreadable.is_none() {}
    }
}

/// Answers a question once, with `details` under it, or at every save if it `is_watched`. `within`
/// gives a rough version of about so many battles, for a seed.
pub fn ask_or_watch<Q: Question>(
    is_watched: bool,
    (file, against, simulation): (&Path, Option<&str>, &Simulation),
    question: impl Fn(&Design) -> Q + Sync,
    within: fn(&Q, u64, u64) -> Result<Option<Q>>,
    details: impl Fn(&Results) -> Result<String>,
) -> Result<Exit> {
    if !is_watched {
        return simulation.ask(&question(&simulation.load_against(file, against)?), details);
    }
    watch(file, against, simulation, &|design, budget, simulator| {
        let asked = match budget {
            Some(budget) => within(&question(design), budget, simulator.seed())?,
            None => Some(question(design)),
        };
        asked.map(|it| ask(&it, simulator)).transpose()
    })
}

/// As [`Question`]'s own `play`, with its options spelled as flags.
fn ask(question: &impl Question, simulator: &Simulator) -> Result<Results> {
    let plan = simulator.install(|| question.plan(simulator.seed()))?;
    let answer = question.answer_in_full(plan, simulator, &Checkpoint::default())?;
    simulator.check_not_stopped()?;
    let findings = answer.findings.spelled(terminal::as_flag);
    Ok(Results::new(question.manifest(simulator.seed()), Answer { findings, ..answer }))
}

impl Watch<'_> {
    fn answer(&mut self, design: &Design, started: Instant) -> Result<()> {
        let (json, mut readings) = (design.to_json(), Answers::new());
        if let Some((old, _)) = &self.last {
            let edits = changes::edits(old, &json);
            terminal::say(&format!("Saved: {}.", edits.as_deref().unwrap_or("no value changed")))?;
        }
        let whole = self.sharpen(design, started, &mut readings);
        if !readings.is_empty() {
            self.last = Some((json, readings));
        }
        let results = whole?;
        results.warnings().iter().for_each(|warning| terminal::warn(warning));
        self.write(results)
    }

    /// Shows ever sharper answers, and gives the whole one. It keeps them all in `found`.
    fn sharpen(&self, design: &Design, started: Instant, found: &mut Answers) -> Result<Results> {
        let simulator = self.simulation.simulator()?.with_stop_flag(self.saves.flag());
        let (play, (tell, answers)) = (self.play, channel());
        let mut keep = |budget: u64, results: &Results| {
            // An answer of the same size had the same luck, so it is the one to compare with.
            let last =
                self.last.iter().flat_map(|(_, answers)| answers.range(..=budget)).next_back();
            let readings = Reading::all(results)?;
            let table = changes::table(&readings, last.map_or(&[], |(_, readings)| readings));
            found.insert(budget, readings);
            Ok::<_, Error>(format!("\n{table}\n"))
        };
        let mut rough_text = |(budget, results): (u64, Results)| {
            keep(budget, &results)
                .map(|table| format!("Roughly, so far: {}\n{table}", results.verdict()))
        };
        let whole = std::thread::scope(|scope| {
            let player = scope.spawn(move || {
                let mut budget = FIRST_BUDGET;
                // Whatever stops a rough answer is for the whole one to tell.
                while let Ok(Some(rough)) = play(design, Some(budget), &simulator) {
                    let _ = tell.send((budget, rough));
                    budget = budget.saturating_mul(SHARPER);
                }
                Ok::<_, Error>(
                    play(design, None, &simulator)?.expect("there is always a whole answer"),
                )
            });
            // Until it is due, each rough answer only takes the place of the last.
            let mut waiting = None;
            let first = loop {
                match answers.recv_timeout(PATIENCE.saturating_sub(started.elapsed())) {
                    Ok(rough) => waiting = Some(rough_text(rough)?),
                    Err(RecvTimeoutError::Timeout) => break waiting,
                    Err(RecvTimeoutError::Disconnected) => break None,
                }
            };
            let mut texts = first.into_iter().map(Ok).chain(answers.iter().map(rough_text));
            texts.try_for_each(|text| terminal::say(&text?))?;
            player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        terminal::headline(whole.verdict())?;
        terminal::say(&keep(WHOLE, &whole)?).map(|()| whole)
    }

    /// Each answer replaces the one before, so that an open `report.html` only needs reloading.
    fn write(&mut self, mut results: Results) -> Result<()> {
        let output = &self.simulation.output;
        let Some(folder) = &output.out else { return Ok(()) };
        results.manifest.command_line = command_line::of_this_study();
        let out = output.destination(&results.manifest);
        let out = if self.has_written { out.force(true) } else { out };
        let written = signals::deferred(|| {
            let mut warnings = results.save(&out)?.warnings;
            self.has_written = true;
            if !output.no_charts {
                warnings.extend(output.drawing.draw(folder)?.warnings);
            }
            warnings.iter().for_each(|warning| terminal::warn(warning));
            terminal::say(&format!("Results are in {}", folder.display()))
        });
        if signals::has_come() { Err(Error::Interrupted) } else { written }
    }
}
