//! Races teams on the same dice, and makes up new ones from those that lead.
//!
//! Every size here is a share of the `effort`, which is about all the battles that are played.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::heat::{Heat, Showing, Stage};
use super::line_ups::{LineUp, LineUps};
use crate::Result;
use crate::stats::Sorting;

/// The teams that new ones are made from, of which so many may have the same heroes.
const PARENTS: usize = 8;
const ALIKE: usize = 2;
/// A climb ends after so many generations without a new leader.
const PATIENCE: usize = 3;
const FEWEST_BATTLES: u64 = 8;

/// The best first, each with as much as it played.
pub type Standings = Vec<(LineUp, Showing)>;

pub fn heroes_of(team: &LineUp) -> BTreeSet<usize> {
    team.iter().map(|pick| pick.hero).collect()
}

/// The teams in order, but for those past the first `alike` of each set of heroes.
pub fn varied(standings: &Standings, alike: usize) -> impl Iterator<Item = &LineUp> {
    let mut seen = HashMap::new();
    let teams = standings.iter().map(|(team, _)| team);
    teams.filter(move |team| {
        *seen.entry(heroes_of(team)).and_modify(|it| *it += 1).or_insert(1) <= alike
    })
}

/// The first `most` different ones.
pub fn distinct<'a>(teams: impl Iterator<Item = &'a LineUp>, most: usize) -> Vec<LineUp> {
    let mut seen = HashSet::new();
    teams.filter(|team| seen.insert(*team)).take(most).cloned().collect()
}

pub struct Search<'a> {
    stage: Stage<'a>,
    line_ups: LineUps<'a>,
    effort: u64,
    /// Each race has battles of its own, so that no team lives on one run of luck.
    next_battle: u64,
    /// Of every race so far.
    history: Vec<Standings>,
    /// Whether every legal team was in the first race.
    pub is_exhaustive: bool,
}

impl<'a> Search<'a> {
    pub fn new(stage: Stage<'a>, line_ups: LineUps<'a>, effort: u64) -> Self {
        Self { stage, line_ups, effort, next_battle: 0, history: Vec::new(), is_exhaustive: false }
    }

    /// How many different teams have played.
    pub fn tried(&self) -> usize {
        HashSet::<_>::from_iter(self.history.iter().flatten().map(|(team, _)| team)).len()
    }

    fn share(&self, parts: u64) -> u64 {
        (self.effort / parts).max(FEWEST_BATTLES)
    }

    /// From the `squads` that are legal as written, which may be all of those.
    pub fn best(&mut self, squads: &[Vec<usize>], are_all: bool) -> Result<Standings> {
        let (most, some) = (self.share(64) as usize, self.share(300) as usize);
        let all =
            are_all.then(|| self.line_ups.all(squads, most)).flatten().filter(|it| !it.is_empty());
        self.is_exhaustive = all.is_some();
        let teams = all.unwrap_or_else(|| self.line_ups.at_random(squads, some));
        let (width, generations) = if self.is_exhaustive { (12, 2) } else { (32, 12) };
        let opening = self.race(teams, 0, self.share(width), self.share(2000))?;
        self.climb(opening, None, generations, self.share(100))?;
        let teams = self.leaders_so_far(None, self.share(10_000) as usize);
        self.race(teams, 0, self.share(16), self.share(125))
    }

    /// The best team that a shorter search finds without a hero of this `team`, if any is legal.
    pub fn best_without(&mut self, hero: usize, team: &LineUp) -> Result<Option<LineUp>> {
        let (count, width) = (self.share(4000) as usize, self.share(40 * team.len().max(3) as u64));
        let mut teams = self.leaders_so_far(Some(hero), count);
        teams.extend(self.line_ups.like(std::slice::from_ref(team), Some(hero), count / 2));
        if teams.is_empty() {
            return Ok(None);
        }
        let opening = self.race(distinct(teams.iter(), usize::MAX), 0, width, self.share(2000))?;
        Ok(Some(self.climb(opening, Some(hero), 2, width)?.swap_remove(0).0))
    }

    /// The first of each race, then the second of each, and so on.
    fn leaders_so_far(&self, barred: Option<usize>, most: usize) -> Vec<LineUp> {
        let is_open = |team: &&LineUp| team.iter().all(|pick| Some(pick.hero) != barred);
        let mut placed = Vec::new();
        for standings in self.history.iter().rev() {
            placed.extend(
                standings.iter().map(|(team, _)| team).filter(is_open).take(most).enumerate(),
            );
            placed.extend(varied(standings, 1).filter(is_open).take(PARENTS).enumerate());
        }
        placed.sort_on(|(place, _)| *place);
        distinct(placed.into_iter().map(|(_, team)| team), most)
    }

    fn climb(
        &mut self,
        mut standings: Standings,
        barred: Option<usize>,
        generations: usize,
        width: u64,
    ) -> Result<Standings> {
        let mut idle = 0;
        for _ in 0..generations {
            let parents = distinct(varied(&standings, ALIKE), PARENTS);
            let children = self.line_ups.like(&parents, barred, (width / 16).max(8) as usize);
            if children.is_empty() || idle == PATIENCE {
                break;
            }
            standings = self.race(
                [&parents[..], &children].concat(),
                parents.len(),
                width,
                self.share(2000),
            )?;
            idle = if parents.contains(&standings[0].0) { idle + 1 } else { 0 };
        }
        Ok(standings)
    }

    /// Successive halving. Each lap doubles the battles, up to the `most`, and keeps as many teams as
    /// come to `width` battles together. The first `byes` teams are always kept.
    fn race(
        &mut self,
        teams: Vec<LineUp>,
        byes: usize,
        width: u64,
        most: u64,
    ) -> Result<Standings> {
        let (heat, first) = (Heat::new(self.stage, &teams)?, self.next_battle);
        self.next_battle += most;
        let mut showings = vec![Showing::default(); teams.len()];
        let (mut order, mut running) = (Vec::from_iter(0..teams.len()), teams.len());
        let (mut done, mut due) = (0, (width / teams.len() as u64).clamp(FEWEST_BATTLES, most));
        loop {
            let leaders = &mut order[..running];
            for (&team, more) in leaders.iter().zip(heat.play(leaders, first + done..first + due)?)
            {
                showings[team] = showings[team] + more;
            }
            leaders.sort_falling(|&it| showings[it].merit());
            if due == most {
                break;
            }
            (done, due) = (due, most.min(2 * due));
            let kept = ((width / due).max(2) as usize).min(running);
            leaders[kept..].sort_on(|&team| team >= byes);
            running = kept + leaders[kept..].partition_point(|&team| team < byes);
        }
        let standings =
            Vec::from_iter(order.into_iter().map(|it| (teams[it].clone(), showings[it])));
        self.history.push(standings.clone());
        Ok(standings)
    }
}
