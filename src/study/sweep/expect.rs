//! `[[expect]]`: bounds that every point must keep, so that a game's CI notices drift.

use crate::stats::Interval;
use crate::store::Findings;
use crate::table::{Bounds, Field, SummaryRow};
use crate::words::counted;

/// Past this many, failures and doubts are only counted.
const MOST_NAMED: usize = 200;

/// The value of the summary's column that is named `metric`, and the interval of what it estimates.
fn read(metric: &str, summary: &SummaryRow) -> Option<(f64, Interval)> {
    summary.estimates().into_iter().find_map(|(column, interval)| {
        let end =
            Interval::ENDS.iter().position(|end| metric.strip_prefix(column.name) == Some(end))?;
        Some((interval.write(end).number()?, interval))
    })
}

#[derive(Default)]
pub struct Checks {
    made: usize,
    failures: Remarks,
    doubts: Remarks,
}

#[derive(Default)]
struct Remarks {
    count: usize,
    named: Vec<String>,
}

impl Remarks {
    fn add(&mut self, remark: impl FnOnce() -> String) {
        self.count += 1;
        if self.named.len() < MOST_NAMED {
            self.named.push(remark());
        }
    }

    fn lines(&self, what: &str) -> impl Iterator<Item = String> {
        let more = self.count - self.named.len();
        let rest =
            (more > 0).then(|| format!("{more} more expectations {what}; see the summary table"));
        self.named.iter().cloned().chain(rest)
    }
}

impl Checks {
    /// `place` is empty for a run, and like ` at point 3 (…)` for a sweep.
    pub fn add(&mut self, expected: &[Bounds], summary: &SummaryRow, place: impl Fn() -> String) {
        for bounds in expected {
            let Some((value, interval)) = read(&bounds.metric, summary) else { continue };
            for (bound, name, side) in [(bounds.min, "min", "below"), (bounds.max, "max", "above")]
            {
                let Some(bound) = bound else { continue };
                self.made += 1;
                let reading = || format!("{}: {} is {value:.4}", place(), bounds.metric);
                let doubt = || {
                    let Interval { low, high, .. } = interval;
                    format!(
                        "lies inside the 95% interval {low:.4} to {high:.4}, so more battles are needed to be sure"
                    )
                };
                let in_doubt = interval.low < bound && bound < interval.high;
                if if name == "min" { value < bound } else { value > bound } {
                    self.failures.add(|| {
                        let caveat = if in_doubt {
                            format!("; the bound {}", doubt())
                        } else {
                            String::new()
                        };
                        format!("expectation failed{}, {side} {name} = {bound}{caveat}", reading())
                    });
                } else if in_doubt {
                    self.doubts.add(|| {
                        format!("expectation met{}, but {name} = {bound} {}", reading(), doubt())
                    });
                }
            }
        }
    }

    pub fn report(&self, findings: &mut Findings) {
        if self.made == 0 {
            return;
        }
        let checks = counted(self.made, "check");
        findings.answered = self.failures.count == 0;
        findings.notes.push(match self.failures.count {
            0 => format!("Every [[expect]] holds ({checks})."),
            failed => format!("[[expect]] failed in {failed} of {checks}."),
        });
        findings
            .warnings
            .extend(self.failures.lines("failed").chain(self.doubts.lines("are in doubt")));
    }
}
