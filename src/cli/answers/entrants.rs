//! The options that choose who of a roster plays.

use crate::study::field::Entry;

#[derive(Clone, Debug, clap::Args)]
pub struct EntryArguments {
    /// Enter only the heroes for whom this holds, such as "a.role == 'tank'", or only the
    /// squads, such as "sum(allies, each.gold) <= 12"
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Leave these heroes out, joined by commas; repeatable
    #[arg(long, value_name = "NAME,…")]
    except: Vec<String>,
    /// Play every hero or squad against this team of the file, or its `fights`, and not against each other
    #[arg(long, value_name = "teams.b")]
    pub against: Option<String>,
    /// Let in these heroes though they are only summoned, only in the fixed team, or left out by
    /// [squads], joined by commas; repeatable
    #[arg(long, value_name = "NAME,…")]
    also: Vec<String>,
}

impl From<EntryArguments> for Entry {
    fn from(EntryArguments { filter, except, against, also }: EntryArguments) -> Self {
        Self { filter, except, against, also, ..Self::default() }
    }
}
