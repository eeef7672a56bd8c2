//! Scenario files: everything between what a user wrote and a checked
//! [`Scenario`](crate::model::Scenario).
//!
//! `keys` declares each key once, and a `file` holds a record of values for each of its tables.
//! `read` fills a file from TOML and sheets, and `resolve` turns it into a scenario. `warnings`
//! finds what is legal but probably a mistake, and `schema` describes the keys to editors.

pub(crate) mod file;
pub(crate) mod keys;
pub(crate) mod read;
pub(crate) mod resolve;
mod schema;
pub(crate) mod warnings;

pub(crate) use schema::json_schema;
pub(crate) use warnings::Opening;
