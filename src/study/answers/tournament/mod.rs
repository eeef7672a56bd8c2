//! Who in the roster is too strong, too weak, or a counter?
//!
//! A [`Field`] says who meets whom, and `steps` plays it, and `contenders` its leaders. `round_robin` or `one_opponent` ranks
//! the entrants, `heroes` and `trend` judge the heroes, `checks` measures the goals, and `caveats` finds what limits both kinds.

mod answer;
mod caveats;
mod checks;
mod contenders;
mod heroes;
mod one_opponent;
mod ranking;
mod rough;
mod round_robin;
mod slot;
mod steps;
mod trend;

pub(crate) use self::caveats::stalemate_warning;
use self::slot::Slot;
use self::steps::Steps;
use super::inquiry::{self, DEFAULT_TOLERANCE, Question};
use crate::batch::Simulator;
use crate::error::option;
use crate::goal::{Goal, Scope, TeamUse};
use crate::model::Team;
use crate::scenario::file::expectation::Expectation;
use crate::setting::Design;
use crate::store::{Answer, Checkpoint, Destination, Folder, Results, Shards, Stored};
use crate::study::field::{self, Cast, Entry, Field, entry_setters};
use crate::study::{DEFAULT_BATTLES, goals};
use crate::table::{Command, Shard, TournamentOptions};
use crate::verdicts::Findings;

use crate::{Error, Result};

/// The limits on heroes and on squads that format 1 wrote into a study.
const FORMAT_1_ENTRANTS: [usize; 2] = [500, 100];

/// The roster played round robin, against a fixed team, or in one place of the file's battle.
/// Gives the tables `heroes`, `ratings`, `matchups` and `cycles`, for squads `pairs`, and
/// with [`by`](Self::by) the table `by`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament {
    design: Design,
    options: TournamentOptions,
}

impl Tournament {
    /// In the squads of the file's `[squads]`, or else one against one, unless [`size`](Self::size), [`against`](Self::against) or
    /// [`slot`](Self::slot) is set.
    pub fn new(design: &Design) -> Self {
        let is_of_roster =
            |goal: &Goal| goal.scope(design.team_use(false)).is_some_and(|it| it != Scope::Battle);
        let options = TournamentOptions {
            battles: None,
            tolerance: DEFAULT_TOLERANCE,
            size: design.squad_size().unwrap_or(1),
            max_entrants: None,
            slot: None,
            max_matchups: None,
            filter: None,
            except: Vec::new(),
            against: None,
            also: Vec::new(),
            expect: design.goals().into_iter().filter(is_of_roster).collect(),
            shard: None,
            by: None,
        };
        Self { design: design.clone(), options }
    }

    fn with(mut self, change: impl FnOnce(&mut TournamentOptions)) -> Self {
        change(&mut self.options);
        self
    }

    /// Battles of each matchup. Unless set, 100,000 for up to 20 entrants, and for more what hero
    /// scores within half a point need. The leading squads then get more.
    pub fn battles(self, battles: u64) -> Self {
        self.with(|options| options.battles = Some(battles))
    }

    /// The smallest edge in score that counts as beating someone; 0.01 unless set.
    pub fn tolerance(self, tolerance: f64) -> Self {
        self.with(|options| options.tolerance = tolerance)
    }

    /// Enters every squad of this many different heroes.
    pub fn size(self, size: usize) -> Self {
        self.with(|options| options.size = size)
    }

    /// Past this many heroes or squads, the seed draws a sample.
    pub fn max_entrants(self, most: usize) -> Self {
        self.with(|options| options.max_entrants = Some(most))
    }

    /// Past this many matchups, the seed draws a sample in which every hero plays.
    pub fn max_matchups(self, most: usize) -> Self {
        self.with(|options| options.max_matchups = Some(most))
    }

    entry_setters!();

    /// Judges each hero for its value of this attribute, such as its cost: against the trend of all
    /// heroes' scores.
    pub fn by(self, attribute: &str) -> Self {
        self.with(|options| options.by = Some(attribute.trim().to_owned()))
    }

    /// Tries every hero in one place of the file's battle, named as `teams.a.ID`. Heroes who appear
    /// only in the other team don't enter, unless [`also`](Self::also) names them.
    pub fn slot(self, slot: &str) -> Self {
        let usual = self.design.squad_size();
        self.with(|options| {
            options.slot = Some(slot.to_owned());
            // The file's size is that of squads, and here there are none.
            options.size = if usual == Some(options.size) { 1 } else { options.size };
        })
    }

    pub(crate) fn shard(self, shard: Shard) -> Self {
        self.with(|options| options.shard = Some(shard))
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// Plays into a result folder, which is checked before any battle. An interrupted tournament
    /// goes on from where it was.
    pub fn play_into(&self, out: &Destination, simulator: &Simulator) -> Result<Stored> {
        inquiry::play_into(self, out, simulator)
    }

    /// Saves the answer of the whole tournament from the steps that its shards played.
    pub(crate) fn merge(
        options: &TournamentOptions,
        shards: &Shards,
        folder: &mut Folder,
        simulator: &Simulator,
    ) -> Result<Results> {
        let design = Design::parse(&shards.manifest.scenario_toml)?;
        // A stored `except` is the whole list.
        let also = (options.against.iter().chain(&options.slot))
            .flat_map(|_| Team::BOTH)
            .flat_map(|team| design.heroes_of(team))
            .chain(field::needing_leave(&design))
            .collect();
        let tournament = Self { options: TournamentOptions { also, ..options.clone() }, design };
        let (plan, steps) =
            (tournament.schedule(simulator.seed())?, Checkpoint::of_shards(shards)?);
        let answer = tournament.answer_in_full(plan, simulator, &steps)?;
        let results = folder.results(answer);
        folder.save(&results).map(|()| results)
    }

    fn stored_options(&self) -> TournamentOptions {
        let mut options = self.options.clone();
        // Where the defaults come to what format 1's did, they are written so, to keep the hash.
        let entrants = field::count_squads(self.design.hero_names().len(), options.size);
        let limit = FORMAT_1_ENTRANTS[usize::from(options.size > 1)];
        if entrants.is_some_and(|entrants| entrants <= limit as u64) {
            options.max_entrants.get_or_insert(limit);
        }
        let has_own_squads = self.design.has_squads() && options.size > 1;
        if entrants.is_some_and(|entrants| entrants <= field::FEW_ENTRANTS) && !has_own_squads {
            options.battles.get_or_insert(DEFAULT_BATTLES);
        }
        options
    }

    fn full_entry(&self) -> Result<Entry> {
        let TournamentOptions { size, max_entrants, max_matchups, mut against, .. } =
            self.stored_options();
        if let Some(slot) = &self.options.slot {
            let clash = [("size", size != 1), ("against", against.is_some())];
            if let Some((other, _)) = clash.into_iter().find(|(_, is_set)| *is_set) {
                return Err(Error::input(format!(
                    "{} tries one hero at a time in the file's battle; drop {}",
                    option("slot"),
                    option(other)
                )));
            }
            let team = slot::team_of(slot, &self.design.scenario()?)?;
            against = Some(match team {
                Team::A if self.design.is_dungeon() => "fights".into(),
                _ => format!("teams.{}", team.other().key()),
            });
        }
        let is_singly = self.options.slot.is_some();
        Ok(Entry { is_singly, against, max_entrants, max_matchups, ..self.entry() })
    }

    fn team_use(&self) -> TeamUse {
        self.design.team_use(self.options.against.is_some())
    }

    /// Stored shards are merged whatever their goals, so this leaves those unexamined.
    fn schedule(&self, seed: u64) -> Result<TournamentPlan> {
        inquiry::check_tolerance(self.options.tolerance)?;
        let field = Field::new(&self.design, &self.full_entry()?, seed)?;
        let sparing = (self.stored_options().battles.is_none() && field.size() > 1)
            .then(|| field.sparing_battles());
        let battles = self
            .options
            .battles
            .or(sparing.map(|[first, _]| first))
            .unwrap_or_else(|| field.usual_battles());
        let values =
            self.options.by.as_ref().map(|by| trend::values(&self.design, by, field.heroes()));
        let slot = self.options.slot.as_ref().map(|slot| Slot::new(&self.design, slot, &field));
        let slot = slot.transpose()?;
        let mut cast = slot.is_none().then(|| field.cast(&self.design)).transpose()?;
        cast.iter_mut().for_each(|cast| cast.changes_sides |= sparing.is_some());
        let supers = match &slot {
            Some(slot) => slot.scenario.supers().len(),
            None => field.first_battle(&self.design)?.supers().len(),
        };
        inquiry::check_work(battles, field.matchups().len() as u64, supers)?;
        Ok(TournamentPlan {
            battles,
            most_battles: sparing.map(|[_, most]| most),
            values: values.transpose()?,
            field,
            slot,
            cast,
        })
    }

    fn findings(&self, battles: u64) -> Findings {
        Findings {
            title: self.design.name().to_owned(),
            team_names: ["entrant", "opponent"].map(String::from),
            warnings: self.design.reading_warnings(),
            answered: true,
            battles,
            ..Findings::default()
        }
    }
}

pub(crate) struct TournamentPlan {
    field: Field,
    /// Of each matchup, at first.
    battles: u64,
    /// Present if battles are spent where they tell: how many each gets if the heroes need more.
    most_battles: Option<u64>,
    /// Each hero's value of the attribute that it is judged for.
    values: Option<Vec<f64>>,
    slot: Option<Slot>,
    /// Unless there is a slot.
    cast: Option<Cast>,
}

impl Question for Tournament {
    const RESUMES: bool = true;
    type Plan = TournamentPlan;

    fn command(&self) -> Command {
        let options = self.stored_options();
        let except =
            self.full_entry().map_or(options.except.clone(), |it| it.all_left_out(&self.design));
        Command::Tournament(TournamentOptions { except, ..options })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn checks(&self, goal: &Goal) -> bool {
        goal.scope(self.team_use()).is_some()
    }

    fn checks_conditions(&self, expectation: &Expectation) -> bool {
        expectation.given.is_empty()
    }

    fn plan(&self, seed: u64) -> Result<TournamentPlan> {
        self.design.check_goals()?;
        if !goals::within(&self.design, self.team_use(), Scope::Battle).is_empty() {
            self.design.scenario()?;
        }
        self.schedule(seed)
    }

    fn answer(
        &self,
        plan: TournamentPlan,
        simulator: &Simulator,
        checkpoint: &Checkpoint,
    ) -> Result<Answer> {
        let steps =
            Steps { battles: plan.battles, shard: self.options.shard, simulator, checkpoint };
        self.play_and_judge(&plan, steps)
    }
}
