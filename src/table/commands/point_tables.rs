//! Which tables `run` and `sweep` can write, and what fills each.

use serde::{Deserialize, Serialize};

use crate::goal::Goal;
use crate::table::{
    BattleRow, Cell, DamageRow, Declared, ExpectationRow, FightRow, FrameBuilder, HealthRow, Point,
    PoolRow, PowerRow, RoleRow, RoundRow, StatusRow, StoryRow, SummaryRow, SummonRow, SuperRow,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PointTable {
    Summary,
    Supers,
    Powers,
    Damage,
    Rounds,
    Statuses,
    Summons,
    Fights,
    FightPools,
    Battles,
    Story,
    StorySupers,
    StoryHealth,
    Expectations,
}

impl PointTable {
    /// What every run and sweep writes, unless it is told otherwise or its game lacks the thing.
    pub const USUAL: [Self; 9] = [
        Self::Summary,
        Self::Supers,
        Self::Powers,
        Self::Damage,
        Self::Rounds,
        Self::Statuses,
        Self::Summons,
        Self::Fights,
        Self::FightPools,
    ];
    pub const STORY: [Self; 3] = [Self::Story, Self::StorySupers, Self::StoryHealth];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::USUAL
            .into_iter()
            .chain([Self::Battles])
            .chain(Self::STORY)
            .chain([Self::Expectations])
    }

    pub fn declared(self) -> Declared {
        match self {
            Self::Summary => SummaryRow::TABLE,
            Self::Supers => SuperRow::TABLE,
            Self::Powers => PowerRow::TABLE,
            Self::Damage => DamageRow::TABLE,
            Self::Rounds => RoundRow::TABLE,
            Self::Statuses => StatusRow::TABLE,
            Self::Summons => SummonRow::TABLE,
            Self::Fights => FightRow::TABLE,
            Self::FightPools => PoolRow::TABLE,
            Self::Battles => BattleRow::TABLE,
            Self::Story => StoryRow::TABLE,
            Self::StorySupers => RoleRow::TABLE,
            Self::StoryHealth => HealthRow::TABLE,
            Self::Expectations => ExpectationRow::TABLE,
        }
    }

    pub fn name(self) -> &'static str {
        self.declared().name
    }

    pub fn needs_actions(self) -> bool {
        matches!(
            self,
            Self::Supers
                | Self::Powers
                | Self::Damage
                | Self::Statuses
                | Self::Summons
                | Self::StorySupers
        )
    }

    /// Adds a point's rows. Those of `battles` come from whichever records it now holds.
    pub fn add(self, point: &Point, goals: &[Goal], rows: &mut FrameBuilder) {
        let leading = &[&[Cell::Int(point.index as i64)], &point.values[..]].concat();
        match self {
            Self::Summary => rows.push_row(leading, &point.summary()),
            Self::Supers => point.supers().for_each(|row| rows.push_row(leading, &row)),
            Self::Powers => point.powers().for_each(|row| rows.push_row(leading, &row)),
            Self::Damage => point.each_damage(|row| rows.push_row(leading, row)),
            Self::Rounds => point.rounds().for_each(|row| rows.push_row(leading, &row)),
            Self::Statuses => point.statuses().for_each(|row| rows.push_row(leading, &row)),
            Self::Summons => point.summons().for_each(|row| rows.push_row(leading, &row)),
            Self::Fights => point.fights().for_each(|row| rows.push_row(leading, &row)),
            Self::FightPools => point.pools().for_each(|row| rows.push_row(leading, &row)),
            Self::Battles => point.battles().for_each(|row| rows.push_row(leading, &row)),
            Self::Story => point.figures().for_each(|row| rows.push_row(leading, &row)),
            Self::StorySupers => point.roles().for_each(|row| rows.push_row(leading, &row)),
            Self::StoryHealth => point.health().for_each(|row| rows.push_row(leading, &row)),
            Self::Expectations => {
                point.expectations(goals).iter().for_each(|row| rows.push_row(leading, row))
            }
        }
    }
}
