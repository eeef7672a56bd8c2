//! The five questions, each against answers that are known without simulating.

mod best;
mod coach;
mod commands;
mod compare;
mod coverage;
mod known;
mod names;
mod own_games;
mod robustness;
mod roster;
mod squads;
mod tournament;
mod tune;
mod weights;
