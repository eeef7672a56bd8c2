//! Statistics. Knows nothing of battles.
