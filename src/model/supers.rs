//! A super: one member of a team.

use super::own::OwnSuper;
use super::{Equipment, Location, PowerId, Scores};

/// One member of a team.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Super {
    /// Unique within its team.
    pub id: String,
    pub location: Location,
    /// Its own scores in the four, before equipment. For a game's own attributes, see
    /// [`Scenario::starting_score`](super::Scenario::starting_score).
    pub attributes: Scores,
    /// Its own powers, before equipment.
    pub powers: Vec<PowerId>,
    pub equipment: Vec<Equipment>,
    pub(crate) own: OwnSuper,
}

impl Super {
    /// A super with no powers or equipment.
    pub(crate) fn new(id: &str, attributes: Scores, location: Location) -> Self {
        Self {
            id: id.to_owned(),
            location,
            attributes,
            powers: Vec::new(),
            equipment: Vec::new(),
            own: OwnSuper::default(),
        }
    }

    /// The scores that it starts a battle with: its own plus its equipment's, held to 0..=9999.
    pub fn starting_scores(&self) -> Scores {
        let worn = self.equipment.iter();
        worn.fold(self.attributes, |scores, item| scores.plus(item.effect)).held()
    }

    /// Its own powers, then its equipment's. One that is listed twice is chosen twice as often.
    pub fn all_powers(&self) -> impl Iterator<Item = PowerId> {
        let carried = self.equipment.iter().flat_map(|item| &item.powers);
        self.powers.iter().chain(carried).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Effect;

    fn wearing(items: &[([i32; 4], &[PowerId])]) -> Super {
        let mut hero = Super::new("hero", Scores([10, 50, 9990, 50]), Location::default());
        hero.equipment.extend(items.iter().map(|&(effect, powers)| Equipment {
            name: "item".into(),
            effect: Effect(effect),
            powers: powers.to_vec(),
            own_effect: Default::default(),
        }));
        hero
    }

    #[test]
    fn equipment_is_summed_before_scores_are_held() {
        let hero = wearing(&[([-30, 5, 20, -60], &[]), ([25, 5, 0, 0], &[])]);
        assert_eq!(hero.starting_scores(), Scores([5, 60, 9999, 0]));
    }

    #[test]
    fn own_powers_come_first_and_repeats_stay() {
        let mut hero = wearing(&[([0; 4], &[2, 0]), ([0; 4], &[1])]);
        hero.powers = vec![0];
        assert_eq!(hero.all_powers().collect::<Vec<_>>(), [0, 2, 0, 1]);
    }
}
