//! How many battles a reading has, and how they are spread over matchups and steps.

use super::objectives::Objective;
use crate::Result;
use crate::goal::LONGEST_STORY;
use crate::setting::Design;
use crate::study::DEFAULT_BATTLES;
use crate::study::answers::inquiry;
use crate::study::field::{Cast, Field};

/// More full readings than any search takes.
const MOST_READINGS: u64 = 100;
/// The fewest and the most battles of a story, which is slow to play. A goal in doubt gets four
/// times as many.
const STORY_BATTLES: [u64; 2] = [4000, LONGEST_STORY / 4];
/// The battles of each matchup in a sample. Fewer would leave the kernel's lanes empty, and cost
/// nearly as much.
const BOUT: u64 = 32;
/// The same where the rules are eventful, and a new line-up costs little beside a battle. It tells
/// far more than another battle of the same line-up, so an eighth of the battles will do.
const EVENTFUL_BOUT: u64 = 2;
/// A step holds about this many battles, over the square of their members.
const STEP: u64 = 1 << 20;

/// Of a full reading.
#[derive(Clone, Copy, Debug, Default)]
pub struct BattleCounts {
    /// Of the file's battle, if that is played.
    pub battle: Option<u64>,
    /// Of its story, if a goal is about how its fights go.
    pub story: Option<u64>,
    /// Of all the field's matchups together, and of each in a sample of them.
    pub field: Option<[u64; 2]>,
}

impl BattleCounts {
    /// Unless the battles are `given`, enough that the margins take little of the narrowest goal.
    pub fn new(
        design: &Design,
        goals: &[Objective],
        field: Option<(&Field, &Cast)>,
        given: Option<u64>,
    ) -> Result<Self> {
        let narrowest = |chosen: &dyn Fn(&Objective) -> bool| {
            let rates = goals.iter().filter(|it| it.goal.quantity().is_share() && chosen(it));
            let widths = rates.filter_map(|it| Some(it.goal.max? - it.goal.min?));
            widths.filter(|&width| width > 0.0).fold(1.0, f64::min)
        };
        let battles = |of_field: bool, [usual, most]: [u64; 2], parts: f64, supers: usize| {
            // A standard error of a sixteenth of the width.
            let needed = parts * (8.0 / narrowest(&|it| it.is_of_battle() != of_field)).powi(2);
            let battles = given.unwrap_or((needed as u64).clamp(usual, most));
            inquiry::check_work(battles, MOST_READINGS, supers).map(|()| battles)
        };
        let is_of_story = |objective: &Objective| objective.goal.quantity().is_of_story();
        // A standard error of a twelfth of the width.
        let story = ((6.0 / narrowest(&is_of_story)).powi(2) as u64)
            .clamp(STORY_BATTLES[0], STORY_BATTLES[1]);
        let mut counts =
            Self { story: goals.iter().any(is_of_story).then_some(story), ..Self::default() };
        if goals.iter().any(Objective::is_of_battle) {
            let supers = design.scenario()?.supers().len();
            let affordable = (8_000_000 / (supers * supers) as u64).clamp(50_000, 1_000_000);
            // More would allow margins so thin that `run` could fail the patch by luck.
            let usual = affordable.min(DEFAULT_BATTLES);
            counts.battle = Some(battles(false, [usual, 8 * affordable], 1.0, supers)?);
        }
        if let Some((field, cast)) = field {
            let parts = field.heroes().len() as u64 / field.size() as u64;
            let usual = (parts * if field.size() == 1 { 25_000 } else { 100_000 }).max(800_000);
            let (bout, fewer) = match cast.is_eventful() && field.size() > 1 {
                true => (EVENTFUL_BOUT, usual / 8),
                false => (BOUT, usual),
            };
            let battles = battles(true, [fewer, 8 * usual], parts as f64 / 2.0, 2 * field.size())?;
            counts.field = Some([battles, bout]);
        }
        Ok(counts)
    }
}

/// How many battles of so many members are saved at a time: a few seconds' work at most.
pub fn in_a_step(members: usize) -> u64 {
    (STEP / members.pow(2) as u64).clamp(512, 1 << 16)
}
