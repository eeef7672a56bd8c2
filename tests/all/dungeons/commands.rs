//! Every command, on a dungeon.
