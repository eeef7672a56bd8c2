//! Which columns play which part in a battle, to judge by their headings.

use super::column::Column;
use crate::diagnostic::Problem;
use crate::sheet::{Parts, finer_words};

/// Headings without case or spaces, the likeliest first.
const HEALTH: &str =
    "hp health hitpoints life lives hits wounds endurance end stamina vitality vit";
const ATTACK: &str = "attack atk att damage dmg strength str might power pow offense offence";
const DEFENCE: &str = "defense defence def armor armour ac armorclass toughness endurance end";
const SPEED: &str = "speed spe spd initiative init agility agi dexterity dex";
const SPECIAL_ATTACK: &str = "spatk spa spattack specialattack magic mag matk";
const SPECIAL_DEFENCE: &str = "spdef spd specialdefense specialdefence resistance res mdef";
const THE_FOUR: [&str; 4] = ["strength str", "endurance end", "agility agi", "speed spe spd"];
/// Numbers that only count the rows.
pub(super) const COUNTERS: [&str; 8] = ["", "no", "nr", "id", "index", "number", "num", "unnamed0"];

pub(super) fn all_words() -> impl Iterator<Item = &'static str> {
    [HEALTH, ATTACK, DEFENCE, SPEED].into_iter().flat_map(|words| words.split(' '))
}

/// Places among a sheet's columns.
pub(super) enum Cast {
    /// Strength, endurance, agility and speed, with no other health.
    BuiltIn([usize; 4]),
    Own(Own),
}

pub(super) struct Own {
    pub health: Option<usize>,
    pub attack: Option<usize>,
    pub defence: Option<usize>,
    pub speed: Option<usize>,
    /// A second attack, and the defence against it.
    pub special: Option<[usize; 2]>,
}

impl Cast {
    pub fn of(columns: &[Column]) -> Result<Self, Problem> {
        let is_whole = |column: &Column| {
            column.numbers().is_some_and(|it| it.decimals == 0 && it.bounds()[0] >= 0.0)
        };
        let is_health =
            |it: &Column| is_whole(it) && it.numbers().is_some_and(|it| it.bounds()[1] > 0.0);
        let is_number = |column: &Column| column.numbers().is_some();
        let mut picker = Picker { columns, taken: Vec::new() };
        let health = picker.by_heading(HEALTH, &is_health)?;

        let mut four = Picker { columns, taken: Vec::new() };
        let is_score =
            |it: &Column| is_whole(it) && it.numbers().is_some_and(|it| it.bounds()[1] < 1e4);
        if let [Ok(Some(a)), Ok(Some(b)), Ok(Some(c)), Ok(Some(d))] =
            THE_FOUR.map(|words| four.by_heading(words, &is_score))
            && health == Some(b)
        {
            return Ok(Self::BuiltIn([a, b, c, d]));
        }

        let attack = picker.by_heading(ATTACK, &is_number)?;
        let defence = picker.by_heading(DEFENCE, &is_number)?;
        let speed = picker.by_heading(SPEED, &is_number)?;
        let special = [SPECIAL_ATTACK, SPECIAL_DEFENCE].map(|it| picker.by_heading(it, &is_number));
        let special = match special {
            [Ok(Some(one)), Ok(Some(other))] if attack.and(defence).is_some() => Some([one, other]),
            _ => None,
        };
        // With headings in another language, any guess shows more than a roster of equals.
        let health = health.or_else(|| picker.by_order(&is_health));
        let attack = attack.or_else(|| picker.by_order(&is_health));
        Ok(Self::Own(Own { health, attack, defence, speed, special }))
    }

    pub fn health(&self) -> Option<usize> {
        match self {
            Self::BuiltIn(four) => Some(four[1]),
            Self::Own(own) => own.health,
        }
    }

    /// Every column that the rules read.
    pub fn columns(&self) -> Vec<usize> {
        match *self {
            Self::BuiltIn(four) => four.into(),
            Self::Own(Own { health, attack, defence, speed, special }) => {
                let single = [health, attack, defence, speed].into_iter().flatten();
                single.chain(special.into_iter().flatten()).collect()
            }
        }
    }
}

struct Picker<'a> {
    columns: &'a [Column],
    taken: Vec<usize>,
}

impl Picker<'_> {
    fn free(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.columns.iter().enumerate().filter(|(place, _)| !self.taken.contains(place))
    }

    /// Prefers `HP` and `Base HP` to `Max HP`. Fails if the best has a cell that shows no value.
    fn by_heading(
        &mut self,
        words: &str,
        suits: &dyn Fn(&Column) -> bool,
    ) -> Result<Option<usize>, Problem> {
        let rank = |(place, column): (usize, &Column)| {
            let (parts, mut own) = (Parts::of(&column.text), finer_words(&column.text));
            own.retain(|word| word != "base");
            let is_plain =
                !parts.adds && !parts.scales && (suits(column) || column.fault.is_some());
            let whole =
                words.split(' ').position(|it| it == own.concat() || it == parts.words.concat());
            let part = || words.split(' ').position(|word| own.iter().any(|it| it == word));
            is_plain.then_some((whole.is_none(), whole.or_else(part)?, place))
        };
        let Some((.., place)) = self.free().filter_map(rank).min() else { return Ok(None) };
        self.taken.push(place);
        self.columns[place].fault.clone().map_or(Ok(Some(place)), Err)
    }

    fn by_order(&mut self, suits: &dyn Fn(&Column) -> bool) -> Option<usize> {
        let is_counter = |column: &Column| COUNTERS.contains(&&*finer_words(&column.text).concat());
        let place = self.free().find(|(_, it)| suits(it) && it.gaps == 0 && !is_counter(it))?.0;
        self.taken.push(place);
        Some(place)
    }
}
