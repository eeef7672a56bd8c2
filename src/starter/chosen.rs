//! The columns that the user names, and the errors that ask for one.

use super::column::{Column, Content};
use super::survey::Survey;
use crate::diagnostic::Problem;
use crate::error::option;
use crate::sheet::Heading;
use crate::words::{listing, quoted};

/// The headings that the user gave for health, attack, defence and speed.
pub(crate) type Chosen<'a> = [Option<&'a str>; 4];

/// The column that the user gave for a part, unless that was `none`.
pub(super) fn find(survey: &Survey, heading: &str, part: &str) -> Result<Option<usize>, Problem> {
    let found = Heading::new(heading).find(&survey.table.header);
    let place = survey.columns.iter().position(|it| found == [it.place]);
    if place.is_some() || (heading.eq_ignore_ascii_case("none") && part != "health") {
        return Ok(place);
    }
    let headings = survey.columns.iter().map(|it| it.heading.text());
    let help = format!("give {} one column's heading, or its place, as in '$C'", option(part));
    Err(Problem::unknown(["heading", "headings"], heading, headings).help(help))
}

pub(super) fn no_health(survey: &Survey) -> Problem {
    let headings = listing(survey.table.header.distinct().map(|it| quoted(&it.text)), 60);
    Problem::new("no column of numbers has a heading that is known to mean health, such as `HP`")
        .help(format!("the headings of `{}` are {headings}", survey.table.source.name))
        .help(format!("say which is health with {} HEADING", option("health")))
}

/// Fails unless the column can play this part.
pub(super) fn check_numbers(column: &Column, part: &str) -> Result<(), Problem> {
    let problem = match &column.content {
        Content::Numbers(_) => return Ok(()),
        Content::Odd(_, problem) => problem.clone(),
        _ => Problem::new(format!("{} holds no numbers", quoted(column.heading.text()))),
    };
    let none = if part == "health" { "" } else { ", or `none`" };
    Err(problem.help(format!("to take another column, give {} its heading{none}", option(part))))
}
