//! The whole course: learn with every feature, shorten, learn on, and keep the best style.

use std::ops::Range;

use super::STYLE;
use super::pupils::{Class, Pupils};
use super::shortening::{Brevity, shortened};
use super::training::Learner;
use super::writing::rounded;
use crate::Result;
use crate::batch::Simulator;
use crate::engine::learner::Weights;
use crate::setting::Design;

/// The [work](crate::engine::learner::Playground::work) of a usual course.
const USUAL_WORK: u64 = 750_000_000;
const USUAL_BATTLES: [u64; 2] = [2000, 50_000];
const STEPS: u64 = 100;
/// The battles that show how much work one is.
const FIRST_LOOK: u64 = 20;
/// How far into the course a first style is written, and the formulas are shortened for good.
const FIRST_STYLE: f64 = 0.2;
const SHORTENING: f64 = 0.6;
/// How much more long formulas must score to be worth reading.
const PRICE_OF_LENGTH: f64 = 0.015;
/// The first of the battles that choose among styles.
const TRIALS: u64 = 1 << 61;

/// How many battles each part of a course takes.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// To learn from.
    pub battles: u64,
    /// Of one step.
    pub batch: u64,
    /// False if the pupils have nothing to learn.
    pub has_a_choice: bool,
}

impl Budget {
    pub fn new(class: &Class, asked: Option<u64>, simulator: &Simulator) -> Result<Self> {
        let mut learner = Learner::new(class);
        let work = learner.work(class, FIRST_LOOK, simulator)?;
        let mut look = |battles| {
            simulator.expect(battles);
            let seen = learner.explore(class, battles, simulator)?;
            Result::<_>::Ok(seen.iter().any(|it| it.decision_count() > 0))
        };
        let has_a_choice = look(FIRST_LOOK)?;
        let usual = (USUAL_WORK / work.max(1)).clamp(USUAL_BATTLES[0], USUAL_BATTLES[1]);
        let usual = usual - usual % 10_u64.pow(usual.ilog10() - 1);
        let battles = asked.unwrap_or(usual);
        // Further battles make more steps and not larger ones, whose decisions would fill the memory.
        let batch = battles.min(2 * usual).div_ceil(STEPS);
        Ok(Self { battles, batch, has_a_choice: has_a_choice || look(usual / STEPS)? })
    }

    /// The battles on which a score is reported.
    pub fn judging(self) -> u64 {
        (self.battles / 2).min(1_000_000)
    }

    fn trials(self) -> Range<u64> {
        TRIALS..TRIALS + self.judging() / 2
    }
}

/// What a course came to.
#[derive(Clone, Debug)]
pub(crate) struct Learned {
    /// The lines of the style.
    pub(super) tactics: String,
    /// The design's style that it is a copy of, if the coach found none better.
    pub(super) copy_of: Option<String>,
    /// `None` if there was nothing to choose.
    pub(super) skill: Option<Skill>,
}

#[derive(Clone, Debug)]
pub(super) struct Skill {
    /// With every feature, and still trying out moves.
    pub learner: Learner,
    /// Those of the best style that it wrote.
    pub weights: Weights,
}

impl Learned {
    /// `[styles.coached]`, and nothing else.
    pub fn toml(&self) -> String {
        format!("[styles.{STYLE}]\n{}", self.tactics)
    }
}

/// The best style that the coach finds for the pupils, with its usual battles.
pub(crate) fn learn(design: &Design, pupils: Pupils, simulator: &Simulator) -> Result<Learned> {
    let class = &Class::new(design, pupils)?;
    Course { class, budget: Budget::new(class, None, simulator)?, simulator, keep: &|_| () }.teach()
}

/// How many battles [`learn`] learns from.
pub(crate) fn usual_battles(design: &Design, pupils: Pupils, simulator: &Simulator) -> Result<u64> {
    let budget = Budget::new(&Class::new(design, pupils)?, None, simulator)?;
    Ok(if budget.has_a_choice { budget.battles } else { 0 })
}

#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub class: &'a Class<'a>,
    pub budget: Budget,
    pub simulator: &'a Simulator,
    /// Is given each style that is the best so far.
    pub keep: &'a dyn Fn(&Learned),
}

impl Course<'_> {
    pub fn teach(&self) -> Result<Learned> {
        let Self { class, budget, simulator, .. } = *self;
        if !budget.has_a_choice {
            return Ok(self.best_written()?.1);
        }
        let steps_to =
            |progress: f64| (progress * budget.battles.div_ceil(budget.batch) as f64) as u64;
        let train = |learner: &mut Learner, stretch: Range<f64>| {
            let steps = steps_to(stretch.end) - steps_to(stretch.start);
            learner.train(class, stretch, [steps, budget.batch], simulator)
        };
        let shorten = |learner: &Learner, brevity| {
            shortened(learner, brevity, class, budget.batch, simulator)
        };
        // Each of three shortenings plays a batch.
        simulator.expect((steps_to(1.0) + 3) * budget.batch);

        let mut learner = Learner::new(class);
        train(&mut learner, 0.0..FIRST_STYLE)?;
        let (to_beat, mut learned) = self.best_written()?;
        (self.keep)(&learned);
        let mut best = (f64::MIN, Weights::new());
        let mut try_out = |short: &Learner, price: f64| -> Result<()> {
            let weights = rounded(&short.weights, &short.scaling.means());
            let tactics = class.tactics(&weights);
            let score = class.play_tactics(&tactics, budget.trials(), simulator)?.score();
            if score - price > best.0 {
                best = (score - price, weights);
                if score > to_beat {
                    learned = Learned { tactics, copy_of: None, skill: None };
                    (self.keep)(&learned);
                }
            }

            Ok(())
        };
        try_out(&shorten(&learner, Brevity::SHORT)?, 0.0)?;
        train(&mut learner, FIRST_STYLE..SHORTENING)?;
        let mut short = shorten(&learner, Brevity::SHORT)?;

        train(&mut short, SHORTENING..1.0)?;
        try_out(&short, 0.0)?;
        try_out(&shorten(&learner, Brevity::LONG)?, PRICE_OF_LENGTH)?;
        Ok(Learned { skill: Some(Skill { learner, weights: best.1 }), ..learned })
    }

    /// Its score, and a copy of it.
    fn best_written(&self) -> Result<(f64, Learned)> {
        let mut best = (f64::MIN, "");
        for name in self.class.design.style_names() {
            let score = self.class.play_style(name, self.budget.trials(), self.simulator)?.score();
            best = if score > best.0 { (score, name) } else { best };
        }
        let (tactics, copy_of) = (self.class.tactics_of(best.1), Some(best.1.to_owned()));
        Ok((best.0, Learned { tactics, copy_of, skill: None }))
    }
}
