//! Whole games to start from.

pub(crate) const HEROES: &str = include_str!("heroes.toml");
pub(crate) const D20: &str = include_str!("d20.toml");
pub(crate) const RPG: &str = include_str!("rpg.toml");
pub(crate) const TACTICS: &str = include_str!("tactics.toml");
pub(crate) const AUTO_BATTLER: &str = include_str!("auto-battler.toml");
pub(crate) const HERO_COLLECTOR: &str = include_str!("hero-collector.toml");
pub(crate) const DUNGEON: &str = include_str!("dungeon.toml");
