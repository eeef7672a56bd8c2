//! The commands that answer balance questions.
