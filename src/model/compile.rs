//! From rules, powers and supers with names to the rules program, and the mistakes on the way.

use std::collections::HashMap;
use std::sync::Arc;

use super::game::{Declared, Game};
use super::limits::{TEAM_SIZE, USUAL_TEAM_SIZE};
use super::location::Location;
use super::own::{Inherited, OwnRules, Target};
use super::power::{Power, PowerId};
use super::program::{Choice, Compiled, Deal, Encounter, Member, Rule, Seats};
use super::rules::Rules;
use super::scope::{Binding, Stage};
use super::style::Style;
use super::supers::Super;
use super::team::Team;
use crate::diagnostic::Problem;
use crate::formula::Type;
use crate::words::quoted;

/// Even a team of one may have several summons that are down and still party to an event.
const FEW_SEATS: usize = 4;

/// Says whom a problem in a formula was met with, as the formula itself may be the rules'.
pub fn met_with(problem: Problem, power: Option<&Power>, member: Option<&str>) -> Problem {
    let power = power.map(|it| format!("in power {}", quoted(&it.name)));
    let whom = power.into_iter().chain(member.map(|id| format!("for {}", quoted(id))));
    whom.fold(problem, |problem, whom| problem.labelled(&whom))
}

/// `listed` are team a's members and then team b's, and `places` those of each team's line-up. If
/// anyone has no power to choose, the last of `powers` is `unarmed`.
pub(super) fn compile(
    rules: &Rules,
    powers: &[Power],
    listed: &[(Team, &Super)],
    places: [&[Location]; 2],
    deals: [Deal; 2],
) -> Result<Compiled, Problem> {
    let (own, laws) = (&rules.own, rules.laws()?);
    let mut book = RuleBook::new(rules, powers)?;
    let mut cast = Vec::with_capacity(listed.len());
    for &(team, hero) in listed {
        cast.push(book.member(team, hero, None)?);
    }
    // Each summon joins the cast once somebody in it can bring it.
    let mut next = if own.summons.is_empty() { cast.len() } else { 0 };
    while let Some(member) = cast.get(next).cloned() {
        for kind in member.rules().filter_map(Rule::summons) {
            if !cast[listed.len()..]
                .iter()
                .any(|it| (it.team, it.kind) == (member.team, Some(kind)))
            {
                let hero = own.game.worked_out(&own.summons[kind])?;
                cast.push(book.member(member.team, &hero, Some(kind))?);
            }
        }
        next += 1;
    }
    cast[listed.len()..].sort_by_key(|member| (member.team, member.kind));

    let summons = Team::BOTH.map(|team| cast[listed.len()..].iter().any(|it| it.team == team));
    Ok(Compiled::new(laws, cast, seats(own, places, deals, summons)))
}

/// `summons` is whether each team can have any.
fn seats(own: &OwnRules, places: [&[Location]; 2], deals: [Deal; 2], summons: [bool; 2]) -> Seats {
    let room = |size: usize| own.team_size.map_or(size.max(USUAL_TEAM_SIZE), |it| it as usize);
    let (size_of_a, mut places) = (places[0].len(), places.concat());
    if !own.has_space() {
        places.fill(Location::default());
    }
    let fights = Vec::from_iter(own.fights.iter().scan(size_of_a, |next, fight| {
        let members = *next..*next + fight.size;
        *next = members.end;
        Some(Encounter { places: places[members.clone()].into(), members, room: room(fight.size) })
    }));
    if let Some(largest) = fights.iter().max_by_key(|fight| fight.places.len()) {
        places.splice(size_of_a.., largest.places.iter().copied());
    }
    let sizes = [size_of_a, places.len() - size_of_a];
    // A summon that is down keeps its seat while others answer its fall.
    let spare = [0, 1].map(|team| match summons[team] {
        true => (2 * room(sizes[team]) + FEW_SEATS).min(TEAM_SIZE - sizes[team]),
        false => 0,
    });
    Seats { places, size_of_a, deals, spare, room: sizes.map(room), fights }
}

/// The rules of a battle, each lowered once.
struct RuleBook<'a> {
    rules: &'a Rules,
    powers: &'a [Power],
    /// For each power, the number of its name if it doesn't stack, and its rule once it has a user.
    families: Vec<Option<usize>>,
    lowered: Vec<Option<Arc<Rule>>>,
    /// Those that everyone has: of statuses, and upkeep.
    common: Vec<Arc<Rule>>,
    /// What each team's style makes of the rules that its members share.
    styled: HashMap<(Team, PowerId, Option<usize>), Arc<Rule>>,
}

impl<'a> RuleBook<'a> {
    fn new(rules: &'a Rules, powers: &'a [Power]) -> Result<Self, Problem> {
        let mut names = HashMap::new();
        let family = |power: &'a Power| {
            let next = names.len();
            (!power.stacks).then(|| *names.entry(&power.name).or_insert(next))
        };
        let (families, lowered) = (powers.iter().map(family).collect(), vec![None; powers.len()]);
        let (common, styled) = Default::default();
        let mut book = Self { rules, powers, families, lowered, common, styled };
        for (number, status) in rules.own.statuses.iter().enumerate() {
            book.common.extend(rules.status_effect(number)?.map(Arc::new));
            for &id in &status.powers {
                book.common.push(book.lower(id, Some(number))?);
            }
        }
        book.common.extend(rules.upkeep()?.map(Arc::new));
        Ok(book)
    }

    fn lower(&self, id: PowerId, status: Option<usize>) -> Result<Arc<Rule>, Problem> {
        let rule = self.rules.rule(&self.powers[id], id, self.families[id], status);
        rule.map(Arc::new).map_err(|mistake| met_with(mistake, Some(&self.powers[id]), None))
    }

    /// `is_shared` unless the rule has been aimed for one hero.
    fn in_style(
        &mut self,
        team: Team,
        rule: Arc<Rule>,
        is_shared: bool,
    ) -> Result<Arc<Rule>, Problem> {
        let style = &self.rules.own.styles[team as usize];
        let Some(id) = rule.power.0.filter(|_| *style != Style::Written) else { return Ok(rule) };
        let (key, power) = ((team, id, rule.status), &self.powers[id]);
        if let Some(known) = self.styled.get(&key).filter(|_| is_shared) {
            return Ok(known.clone());
        }
        let styled = self.rules.styled(&rule, power, style);
        let rule = styled.map_err(|it| met_with(it, Some(power), None))?.map_or(rule, Arc::new);
        self.styled.extend(is_shared.then(|| (key, rule.clone())));
        Ok(rule)
    }

    fn member(
        &mut self,
        team: Team,
        hero: &Super,
        kind: Option<usize>,
    ) -> Result<Arc<Member>, Problem> {
        let (own, mut rules) = (&self.rules.own, Vec::new());
        for id in own.powers_of(hero, self.powers, self.powers.len().wrapping_sub(1)) {
            let rule = self.lowered[id].take().map_or_else(|| self.lower(id, None), Ok)?;
            rules.push(self.lowered[id].insert(rule).clone());
        }
        rules.extend(self.common.iter().cloned());
        rules.extend(self.rules.starting_statuses(hero)?.map(Arc::new));
        let mut choices: Vec<Choice> = Vec::with_capacity(rules.len());
        for mut rule in rules {
            let (has_a_say, power) =
                (hero.own.target.is_some() || hero.own.can_target.is_some(), rule.power.0);
            if let Some(power) =
                power.map(|id| &self.powers[id]).filter(|it| has_a_say && it.is_attack())
            {
                let aimed = self.rules.aim(Arc::make_mut(&mut rule), power, Some(&hero.own));
                aimed.map_err(|mistake| met_with(mistake, Some(power), Some(&hero.id)))?;
            }
            let rule = self.in_style(team, rule, !has_a_say)?;
            let first =
                || choices.iter().position(|it| it.rule.power.0 == power).unwrap_or(choices.len());
            choices.push(Choice { clock: rule.is_limited().then(first), rule });
        }
        let mut start = own.game.starting_steps(hero);
        start[own.game.health()] = start[own.game.health()].max(1);
        let is_vital = hero.own.is_vital && kind.is_none();
        Ok(Member { team, kind, is_vital, start, choices }.into())
    }
}

impl Game {
    /// A hero's scores at the start of a battle: its own plus its equipment's, held to the limits.
    pub fn starting_steps(&self, hero: &Super) -> Vec<i32> {
        let four = hero.starting_scores().0;
        let start = |(number, declared): (usize, &Declared)| match four.get(number) {
            Some(&score) if !self.is_blank() => score,
            _ if !declared.labels.is_empty() => {
                self.as_read(declared, self.own_score(hero, number)) as i32
            }
            _ => {
                let worn = hero.equipment.iter().filter_map(|item| item.own_effect.get(&number));
                let sum = self.own_score(hero, number) + worn.sum::<f64>();
                self.steps(number, sum.clamp(declared.min, declared.max))
            }
        };
        self.attributes().iter().enumerate().map(start).collect()
    }
}

impl OwnRules {
    /// A hero's own powers, its equipment's and the rules'. With none to choose, `unarmed` too.
    pub(super) fn powers_of(
        &self,
        hero: &Super,
        powers: &[Power],
        unarmed: PowerId,
    ) -> Vec<PowerId> {
        let is_armed = hero.all_powers().any(|id| !powers[id].is_passive())
            || self.powers.iter().any(|&id| powers[id].is_for_a_turn());
        hero.all_powers()
            .chain(self.powers.iter().copied())
            .chain((!is_armed).then_some(unarmed))
            .collect()
    }

    /// Every mistake in the formulas of these rules, of `powers`, `aims` and `styles`, whether
    /// or not anyone will use them. The statuses' powers are numbered as in `powers`.
    pub fn problems(&self, powers: &[Power], aims: &[Inherited], styles: &[Style]) -> Vec<Problem> {
        let rules = Rules { own: self.clone(), ..Rules::default() };

        // What attacks inherit must suit one at least, even if all have their own.
        let unarmed = Power::plain(Power::UNARMED);
        let attacks = || powers.iter().chain([&unarmed]).filter(|it| it.is_attack());
        let single = [
            ("hit", Type::Truth, &self.attacks.hit),
            ("damage", Type::Number, &self.attacks.damage),
        ];
        let single = single.into_iter().filter_map(|(key, kind, formula)| {
            Some((key.to_owned(), Stage::Blow, Some(kind), formula.as_ref()?))
        });
        let lets = self
            .attacks
            .lets
            .iter()
            .map(|(name, it)| (format!("let.{name}"), Stage::Blow, None, it));
        let aims = aims.iter().chain([&self.attacks]).flat_map(|it| {
            let target = it.target.as_ref().and_then(Target::formula);
            [("target", Type::Number, target), ("can_target", Type::Truth, it.can_target.as_ref())]
        });
        let aims = aims.filter_map(|(key, kind, formula)| {
            Some((key.to_owned(), Stage::Aiming, Some(kind), formula?))
        });
        let changes = self.change.iter().map(|(&(side, changed), formula)| {
            let key =
                format!("change.{}.{}", ["a", "b"][side as usize], self.game.name_of(changed));
            (key, Stage::Hit, Some(Type::Number), formula)
        });
        let aims = aims.chain(changes);
        let inherited = single.chain(lets).chain(aims).filter_map(|(key, stage, kind, formula)| {
            let mistake = |power| {
                Binding::new(self, Some(power)).bind(&key, stage, kind.clone(), formula).err()
            };
            attacks().all(|power| mistake(power).is_some()).then(|| attacks().find_map(mistake))?
        });
        let of_statuses = (0..self.statuses.len()).filter_map(|it| rules.check_status(it).err());
        let of_rules = rules.upkeep().err().into_iter().chain(rules.laws().err()).chain(inherited);
        let of_power = |(id, power)| {
            let status = self.statuses.iter().position(|status| status.powers.contains(&id));
            Some(met_with(rules.rule(power, id, None, status).err()?, Some(power), None))
        };

        let of_styles = styles.iter().flat_map(|style| {
let all = powers.iter().chain([&unarmed]).enumerate();
let named = all.filter(move |(_, power)| matches!(style, Style::Own { tactics, .. } if tactics.contains_key(&power.name)));
named.filter_map(|(id, power)| {
let rule = rules.rule(power, id, None, None).ok()?;
Some(met_with(rules.styled(&rule, power, style).err()?, Some(power), None))
})
});
        // A mistake in the rules is met with every attack, and told once.
        let mut told: Vec<Problem> = Vec::new();
        for problem in of_rules
            .chain(of_statuses)
            .chain(powers.iter().enumerate().filter_map(of_power))
            .chain(of_styles)
        {
            if !told.iter().any(|known| known.is_in_the_place_of(&problem)) {
                told.push(problem);
            }
        }
        told
    }
}
