//! Scenario files, sheets and parameter paths.
