//! A smaller tournament, for a first rough answer.

use super::Tournament;
use crate::Result;
use crate::goal::Quantity;
use crate::study::field::Field;

impl Tournament {
    /// A version of about so many battles, unless the whole is hardly more.
    pub(crate) fn within(&self, budget: u64, seed: u64) -> Result<Option<Self>> {
        let (entry, battles) = (self.full_entry()?, Some(self.schedule(seed)?.battles));
        let (whole, each) = Field::within(&self.design, &entry, battles, None, seed)?;
        if (whole.matchups().len() as u64).saturating_mul(each) / 4 <= budget {
            return Ok(None);
        }
        let (field, each) = Field::within(&self.design, &entry, battles, Some(budget), seed)?;
        let mut rough = self.clone().battles(each);
        if field.matchups().len() < whole.matchups().len() {
            rough = rough.max_matchups(field.matchups().len());
        }
        // A goal on the file's own battle would get all of its battles every time.
        rough.design.file.expect.retain(|it| it.goal.quantity() == Quantity::HeroScore);
        Ok(Some(rough))
    }
}
