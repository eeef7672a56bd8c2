//! The studies that finish what a win rate starts.
