//! Scenarios compared battle by battle, on the same dice.
