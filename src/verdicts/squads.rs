//! Which squads are legal.

use super::NAMED;
use crate::diagnostic::Problem;
use crate::error::option;
use crate::words::{grouped, listing};

/// What a `where` leaves of the squads of one size.
#[derive(Clone, Debug)]
pub struct Legality {
    pub size: usize,
    pub legal: f64,
    pub all: f64,
    /// If not, `legal` is an estimate.
    pub is_counted: bool,
    /// The heroes who are in no legal squad.
    pub barred: Vec<String>,
}

/// A team whose order counts is written as a file lists it. Names that `+` joins have no order.
pub fn line_up(heroes: &[String]) -> String {
    match heroes {
        [hero] => hero.clone(),
        _ => format!("[{}]", heroes.join(", ")),
    }
}

pub const NAMES_HAVE_NO_ORDER: &str =
    "A squad's name lists its heroes from A to Z, and says nothing of who stands in front.";

pub fn how_many(count: f64) -> String {
    if count < 1e15 { grouped(count as u64) } else { "countless".into() }
}

impl Legality {
    pub fn notes(&self) -> Vec<String> {
        let Self { size, is_counted, barred, .. } = self;
        let [legal, all] = [self.legal, self.all].map(how_many);
        let about = if *is_counted { "" } else { "about " };
        let verb = if self.legal == 1.0 { "is" } else { "are" };
        let mut notes =
            vec![format!("Of the {all} squads of {size}, {about}{legal} {verb} legal.")];
        if !barred.is_empty() {
            notes.push(format!(
                "Left out, for being in no legal squad: {}.",
                listing(barred, NAMED)
            ));
        }
        notes
    }
}

/// None is legal, or one where it takes two.
pub fn too_few(legal: usize, size: usize, heroes: usize) -> Problem {
    let among =
        format!("squad of {size} among the {} heroes who may enter", grouped(heroes as u64));
    let title = match legal {
        0 => format!("no {among} meets this `where`"),
        _ => format!("only one {among} meets this `where`, so it has no opponent"),
    };
    Problem::new(title)
        .help("loosen it, or change the size of the squads")
        .help("it reads each attribute with the hero's equipment included")
}

pub fn too_rare(size: usize, heroes: usize) -> Problem {
    let title = format!(
        "the squads of {size} that meet this `where` are too rare to draw from {} heroes, and too \
         varied to count",
        grouped(heroes as u64)
    );
    Problem::new(title)
        .help("let fewer heroes enter, or round what it adds up, as in `round(each.cost / 10)`")
}

pub fn changes_squads(path: &str) -> String {
    format!(
        "{path} decides which squads are legal, so its values would not meet the same squads; \
         play a tournament for each value, with {}",
        option("set")
    )
}
