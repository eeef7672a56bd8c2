//! Which team is best?
//!
//! | file | job |
//! | --- | --- |
//! | `wardrobe`, `line_ups` | heroes with their items, and the legal teams of those |
//! | `heat` | some teams play the same battles |
//! | `search` | races them, and makes up new ones from the leaders |
//! | `confirmation` | the finalists play fresh battles |

mod confirmation;
mod heat;
mod line_ups;
mod search;
mod wardrobe;

use self::confirmation::{Confirmed, FINALISTS, confirm, finalists};
use self::heat::{Heat, Stage};
use self::line_ups::{LineUp, LineUps};
use self::search::{Search, distinct, heroes_of};
use self::wardrobe::Wardrobe;
use super::inquiry::{self, Question};
use crate::batch::Simulator;
use crate::error::option;
use crate::model::Team;
use crate::setting::Design;
use crate::stats::{Confidence, Sorting};
use crate::store::{Answer, Checkpoint, Results};
use crate::study::field::{Entry, Field, SquadRule, entry_setters};
use crate::table::{BestOptions, BestRow, Command, MISSED, NeededRow, frame};
use crate::value::name_list;
use crate::verdicts::Findings;
use crate::verdicts::best::Found;
use crate::verdicts::squads::line_up;
use crate::{Error, Result};

const USUAL_BATTLES: u64 = 1_000_000;
const FEWEST_BATTLES: u64 = 1000;
/// More would only list more teams than memory holds.
const MOST_BATTLES: u64 = 100_000_000;
/// Of the field that a search starts from, and of one that it plays.
const MOST_MATCHUPS: [usize; 2] = [20_000, 200_000];

/// Searches the legal squads and their order for the highest score against the field, or
/// [`against`](Self::against) a fixed team. Gives the tables `best` and `needed`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Best {
    design: Design,
    options: BestOptions,
}

impl Best {
    pub fn new(design: &Design) -> Self {
        Self {
            design: design.clone(),
            options: BestOptions { battles: USUAL_BATTLES, ..BestOptions::default() },
        }
    }

    /// About how many battles are played in all; a million unless set.
    pub fn battles(mut self, battles: u64) -> Self {
        self.options.battles = battles;
        self
    }

    /// The heroes in a team. Unless set, as in the file's `[squads]`, or else as in the team whose
    /// place it takes.
    pub fn size(mut self, size: usize) -> Self {
        self.options.size = Some(size);
        self
    }

    /// Whether to search the members' equipment too.
    pub fn items(mut self, items: bool) -> Self {
        self.options.items = items;
        self
    }

    /// Whether a team must stand in the `order` of the file's `[squads]`.
    pub fn keep_order(mut self, keep_order: bool) -> Self {
        self.options.keep_order = keep_order;
        self
    }

    entry_setters!();

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    fn full_entry(&self) -> Result<Entry> {
        let mut entry = self.entry();
        entry.max_matchups = Some(MOST_MATCHUPS[usize::from(entry.against.is_none())]);
        if entry.size.or(self.design.squad_size()).is_none() && self.design.has_teams() {
            let side = entry.fixed_team(&self.design)?.map_or(Team::A, Team::other);
            entry.size = Some(self.design.scenario()?.members(side).len());
        }
        Ok(entry)
    }

    fn tell(
        &self,
        plan: &BestPlan,
        confirmed: &[Confirmed],
        tried: (usize, bool),
        has_used_battles: bool,
        order_matters: bool,
    ) -> Result<Answer> {
        let BestPlan { field, wardrobe, .. } = plan;
        let (best, name) = (&confirmed[0], |team: &LineUp| line_up(&wardrobe.names(team)));
        let members = |team: &LineUp| {
            Vec::from_iter(
                wardrobe.names(team).into_iter().zip(team.iter().map(|it| wardrobe.worn(it))),
            )
        };
        let items = |team: &LineUp| {
            let worn = members(team).into_iter().filter(|(_, items)| !items.is_empty());
            let worn = worn.map(|(hero, items)| format!("{hero}: {}", name_list(&items)));
            Some(Vec::from_iter(worn).join("; ")).filter(|it| !it.is_empty())
        };
        let rows = (1..).zip(confirmed).take(FINALISTS).map(|(rank, it)| BestRow {
            rank,
            team: name(&it.team),
            score_a: it.outcomes.score(),
            draw_rate: it.outcomes.draw_rate(),
            health_left: it.health_left,
            items: items(&it.team),
            battles: it.outcomes.battles(),
        });
        let at_once = Confidence::among(best.team.len());
        let needed = best.team.iter().map(|pick| {
            let other = confirmed.iter().find(|it| !heroes_of(&it.team).contains(&pick.hero));
            let loss =
                |at| other.map(|it| best.outcomes.score_at(at).less(it.outcomes.score_at(at)));
            NeededRow {
                hero: wardrobe.heroes()[pick.hero].clone(),
                is_needed: loss(at_once).is_none_or(|loss| loss.low > MISSED),
                loss: loss(Confidence::USUAL),
                team_without: other.map(|it| name(&it.team)),
                score_without: other.map(|it| it.outcomes.score()),
                items: other.and_then(|it| items(&it.team)),
            }
        });
        let (rows, mut needed) = (Vec::from_iter(rows), Vec::from_iter(needed));
        let loss = |row: &NeededRow| row.loss.map_or(f64::INFINITY, |it| it.estimate);
        needed.sort_falling(loss);

        let battle = wardrobe.battle(&best.team)?;
        let opponent = match field.against() {
            None => "the whole roster",
            Some(_) if battle.is_dungeon() => "the dungeon",
            Some(team) => battle.team_name(team),
        };
        let mut findings = Findings {
            title: self.design.name().to_owned(),
            team_names: ["The best teams", opponent].map(String::from),
            warnings: self.design.reading_warnings(),
            answered: true,
            battles: rows.iter().map(|row| row.battles).min().unwrap_or(0),

            ..Findings::default()
        };
        let found = Found {
            rows: &rows,
            needed: &needed,
            opponent,
            members: members(&best.team),
            side: wardrobe.side(),
            has_items: self.options.items,
            has_prices: self.options.items && self.design.has_prices(),
            tried: tried.0,
            is_exhaustive: tried.1,
            has_used_battles,
            order_matters,
            passes_over_order: order_matters
                && self.design.squads().order.is_some()
                && !self.options.keep_order,
        };
        findings.notes.extend(field.entry_notes().into_iter().chain(field.summons_note()));
        found.tell(&mut findings);
        Ok(Answer::new(vec![frame(rows), frame(needed)], findings))
    }
}

pub(crate) struct BestPlan {
    field: Field,
    wardrobe: Wardrobe,
    rule: Option<SquadRule>,
}

impl Question for Best {
    type Plan = BestPlan;

    fn command(&self) -> Command {
        Command::Best(self.options.clone())
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn plan(&self, seed: u64) -> Result<BestPlan> {
        let (design, entry, BestOptions { battles, items, keep_order, .. }) =
            (&self.design, self.full_entry()?, &self.options);
        if !(FEWEST_BATTLES..=MOST_BATTLES).contains(battles) {
            let name = option("battles");
            return Err(Error::input(format!(
                "{name} is for the whole search, and must be from 1k to 100M, not {battles}"
            )));
        } else if *keep_order && design.squads().order.is_none() {
            let name = option("keep_order");
            return Err(Error::input(format!(
                "{name} needs an `order` under [squads]; add one, or drop it"
            )));
        }
        let field = Field::new(design, &entry, seed)?;
        inquiry::check_work(*battles, 1, field.check(design)?.supers().len())?;
        let rule = entry
            .rule(design)?
            .map(|it| SquadRule::new(design.game(), &it, field.size(), Vec::new()));
        let wardrobe =
            Wardrobe::new(design, field.against(), entry.admitted(design)?, *items, *keep_order)?;
        Ok(BestPlan { rule: rule.transpose()?, field, wardrobe })
    }

    fn answer(&self, plan: BestPlan, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let (BestPlan { field, wardrobe, rule }, effort) = (&plan, self.options.battles);
        let cast = field.against().is_none().then(|| field.cast(&self.design)).transpose()?;
        let stage = Stage { wardrobe, field: cast.as_ref().map(|cast| (field, cast)), simulator };
        let place =
            |&hero: &usize| wardrobe.heroes().partition_point(|it| *it < field.heroes()[hero]);
        let squads = Vec::<Vec<_>>::from_iter(
            field.squads().iter().map(|it| it.iter().map(place).collect()),
        );

        // Any one item may be what makes the order matter.
        let mut samples = Vec::from_iter(squads.iter().map(|squad| wardrobe.as_written(squad)));
        for item in 0..wardrobe.items() {
            let mut team = samples[0].clone();
            wardrobe.toggle(&mut team[0].items, item);
            samples.extend(wardrobe.values(&team[0]).map(|_| team));
        }
        let order_matters = field.size() > 1 && Heat::new(stage, &samples)?.order_matters();
        let is_order_free = order_matters && !self.options.keep_order;
        let mut search = Search::new(
            stage,
            LineUps::new(wardrobe, rule.clone(), is_order_free, simulator.seed()),
            effort,
        );

        let before = simulator.played();
        simulator.expect(effort);
        let standings = search.best(&squads, squads.len() as f64 == field.possible_squads())?;
        simulator.expect_only(effort / 4);
        let mut teams = finalists(stage, standings)?;
        for hero in heroes_of(&teams[0]) {
            teams.extend(search.best_without(hero, &teams[0])?);
        }
        let (teams, each) = (distinct(teams.iter(), usize::MAX), (effort / 200).max(100));
        simulator.expect_only(teams.len() as u64 * each);
        let confirmed = confirm(stage, teams, each)?;
        self.tell(
            &plan,
            &confirmed,
            (search.tried(), search.is_exhaustive),
            2 * (simulator.played() - before) >= effort,
            order_matters || field.size() == 1,
        )
    }
}
