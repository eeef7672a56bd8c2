//! How well can the game be played, and how?
//!
//! | file | job |
//! | --- | --- |
//! | `pupils` | who learns, what they can choose, and how a style does in their hands |
//! | `training` | battles into weights |
//! | `shortening`, `writing` | weights into fewer weights, and those into formulas |
//! | `course` | the order of all that, and the choice of the best style |
//! | `worth` | what good play does with each power |

mod course;
mod pupils;
mod shortening;
mod training;
mod worth;
mod writing;

use std::cell::RefCell;

use course::{Budget, Course};
pub(crate) use course::{Learned, learn, usual_battles};
use pupils::Class;
pub(crate) use pupils::Pupils;

use crate::batch::Simulator;
use crate::error::option;
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{Confidence, Sorting};
use crate::store::{Answer, Checkpoint, Destination, Results, Stored};
use crate::study::answers::inquiry::{self, Question};
use crate::study::field::{Entry, Field, entry_setters};
use crate::table::{CoachOptions, Command, StyleRow, frame};
use crate::verdicts::Findings;
use crate::verdicts::coach::Coached;
pub(crate) use crate::verdicts::coach::{FILE, STYLE};
use crate::{Error, Result};

const FEWEST_BATTLES: u64 = 1000;

/// Learns a style of play, and tells how much skill matters. Gives the tables `styles` and
/// `tactics`, and the [file](Results::file) `style.toml`.
///
/// ```
/// use fairfight::{Coach, Design, Simulator, model::Team};
///
/// let design = Design::parse(
///     r#"
///     attributes = { hp = {} }
///     rules = { health = "hp" }
///     powers = { poke = { damage = 1 }, swing = { damage = "d6" } }
///     heroes.knight = { hp = 20, powers = ["poke", "swing"] }
///     teams = { a = ["knight"], b = ["knight"] }
///     "#,
/// )?;
/// let results = Coach::new(&design).battles(5000).play(&Simulator::new())?;
/// let style = String::from_utf8_lossy(results.file("style.toml").unwrap());
/// let coached = design.defining_styles(&style)?.with_style(Team::A, "coached")?;
/// assert_eq!(coached.style(Team::A), "coached");
/// # Ok::<(), fairfight::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Coach {
    design: Design,
    options: CoachOptions,
}

impl Coach {
    /// For team a, or for the whole roster if the file has no teams.
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), options: CoachOptions::default() }
    }

    /// The team that learns. The other plays as the file says.
    pub fn team(mut self, team: Team) -> Self {
        self.options.team = Some(team.key().into());
        self
    }

    /// Learns one style for the whole roster, in squads of this many.
    pub fn size(mut self, size: usize) -> Self {
        self.options.size = Some(size);
        self
    }

    entry_setters!();

    /// The battles to learn from. Unless set they are 50,000, or fewer if battles are long.
    pub fn battles(mut self, battles: u64) -> Self {
        self.options.battles = Some(battles);
        self
    }

    /// Whether to leave out what each power is worth, which takes most of the time.
    pub fn style_only(mut self, style_only: bool) -> Self {
        self.options.style_only = style_only;
        self
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// As [`Self::play`], into a folder. If it is stopped, its best style so far is there.
    pub fn play_into(&self, out: &Destination, simulator: &Simulator) -> Result<Stored> {
        inquiry::play_into(self, out, simulator)
    }

    fn is_of_a_roster(&self) -> bool {
        !self.design.has_teams() || self.entry() != Entry::default()
    }

    /// Whether the style that team a or the squads were given has no bearing, as only those who
    /// learn would play it.
    pub(crate) fn sets_their_style_aside(&self) -> bool {
        match self.is_of_a_roster() {
            true => self.options.against.is_some(),
            false => self.pupils(None).team() == Team::A,
        }
    }

    fn pupils<'a>(&self, field: Option<&'a Field>) -> Pupils<'a> {
        let is_b = self.options.team.as_deref() == Some(Team::B.key());
        field.map_or(Pupils::Team(if is_b { Team::B } else { Team::A }), Pupils::Roster)
    }

    /// Each style's score on fresh battles, the coach's last. A style of the design that does
    /// better on them takes the place of the `learned` one.
    fn scores(course: &Course, learned: &mut Learned) -> Result<Vec<StyleRow>> {
        let (Course { class, simulator, .. }, battles) = (*course, 0..course.budget.judging());
        let names = class.design.style_names();
        let play = |name: &&str| class.play_style(name, battles.clone(), simulator);
        let mut traces = names.iter().map(play).collect::<Result<Vec<_>>>()?;
        let mut best = names.iter().position(|it| Some(*it) == learned.copy_of.as_deref());
        if best.is_none() {
            traces.push(class.play_tactics(&learned.tactics, battles, simulator)?);
        }
        for at in 0..names.len() {
            if traces[at].score() > traces[best.unwrap_or(names.len())].score() {
                best = Some(at);
                (learned.tactics, learned.copy_of) =
                    (class.tactics_of(names[at]), Some(names[at].into()));
            }
        }
        let own = best.unwrap_or(names.len());
        let row = |style: &str, at: usize| {
            let joint = traces[at].joint(&traces[own]);
            StyleRow {
                style: style.to_owned(),
                score: joint.old().score(),
                draw_rate: joint.old().draw_rate(),
                gain: (at != own).then(|| joint.score_change(Confidence::USUAL)),
            }
        };
        let earlier = format!("{STYLE} (earlier)");
        let written = names
            .iter()
            .enumerate()
            .map(|(at, &it)| row(if it == STYLE { &earlier } else { it }, at));
        let mut rows = Vec::from_iter(written);
        rows.sort_rising(|it| it.score.estimate);
        rows.push(row(STYLE, own));
        Ok(rows)
    }
}

impl Question for Coach {
    /// The roster's field, if it is a roster that learns.
    type Plan = Option<Field>;

    fn command(&self) -> Command {
        Command::Coach(self.options.clone())
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn warnings(&self) -> Vec<String> {
        if self.is_of_a_roster() { self.design.reading_warnings() } else { self.design.warnings() }
    }

    fn plan(&self, seed: u64) -> Result<Self::Plan> {
        let field = self.is_of_a_roster().then(|| Field::new(&self.design, &self.entry(), seed));
        let field = field.transpose()?;
        if field.is_some() && self.options.team.is_some() {
            return Err(Error::input(format!(
                "{} names a team of the file's own battle, and here the whole roster learns; drop it",
                option("team")
            )));
        }
        let class = Class::new(&self.design, self.pupils(field.as_ref()))?;
        match self.options.battles {
            Some(battles @ ..FEWEST_BATTLES) => Err(Error::input(format!(
                "{battles} battles are too few to learn from; raise {} to {FEWEST_BATTLES} or more",
                option("battles")
            ))),
            // Learning is this much slower than playing.
            Some(battles) => {
                inquiry::check_work(battles, 100, class.playground.program.seat_count())
            }
            None => Ok(()),
        }?;
        Ok(field)
    }

    fn file_names(&self, _: &Self::Plan) -> Vec<String> {
        vec![FILE.into()]
    }

    fn answer(&self, field: Self::Plan, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let (design, pupils) = (&self.design, self.pupils(field.as_ref()));
        let (class, finds_worth) = (&Class::new(design, pupils)?, !self.options.style_only);
        let budget = Budget::new(class, self.options.battles, simulator)?;
        if budget.has_a_choice && finds_worth && class.picks.len() > 1 {
            simulator.expect(worth::foreseen(budget, class.picks.len()));
        }
        let (best, mut styles, mut tactics) = (RefCell::new(None), Vec::new(), Vec::new());
        let course =
            Course { class, budget, simulator, keep: &|it| *best.borrow_mut() = Some(it.clone()) };
        let mut play = || {
            let mut learned = course.teach()?;
            styles = Self::scores(&course, &mut learned)?;
            (course.keep)(&learned);
            // The learner's play says nothing of a written style that is handed back in its place.
            if let (Some(skill), None) = (&learned.skill, &learned.copy_of) {
                tactics = worth::tactics(class, skill, budget, finds_worth, simulator)?;
            }
            Ok(())
        };
        let is_unfinished = match play() {
            Err(Error::Interrupted) => true,
            played => played.map(|()| false)?,
        };
        let learned: Learned = best.take().ok_or(Error::Interrupted)?;

        let about = match pupils {
            Pupils::Team(_) => Findings::about(&design.scenario()?, budget.judging()),
            Pupils::Roster(field) => Findings {
                title: design.name().into(),
                notes: field.entry_notes(),
                answered: true,
                battles: budget.judging(),
                ..Findings::default()
            },
        };
        let coached = Coached {
            pupils: field.is_none().then(|| &*about.team_names[pupils.team() as usize]),
            is_team_a: field.is_some() || pupils.team() == Team::A,
            styles: &styles,
            tactics: &tactics,
            terms: &learned.skill.as_ref().map_or(Vec::new(), |skill| class.terms(skill)),
            copy_of: learned.copy_of.as_deref(),
            learned_from: budget.has_a_choice.then_some(budget.battles),
            is_unfinished,
        };
        let (verdict, notes) = (coached.verdict(), [coached.notes(), about.notes.clone()].concat());
        let headline = Some(coached.gap().title().to_owned());
        let findings = Findings { verdict, headline, notes, warnings: self.warnings(), ..about };
        let files = vec![(FILE.into(), learned.toml().into_bytes())];
        Ok(Answer { tables: vec![frame(styles), frame(tactics)], findings, files, is_unfinished })
    }
}
