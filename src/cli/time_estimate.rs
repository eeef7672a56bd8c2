//! Tells what a long job plans and how long that will take, with or without a terminal.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::terminal;
use crate::Simulator;
use crate::words::counted;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A job with more seconds than this to go is long.
const LONG: f64 = 10.0;
/// The plan is told again once the time proves wrong by this factor.
const SURPRISE: f64 = 3.0;

/// Runs `work`, and speaks up if that turns out to be long.
pub fn watching<T>(
    simulator: &Simulator,
    bar: &ProgressBar,
    resumes: bool,
    work: impl FnOnce() -> T,
) -> T {
    let (start, (working, is_over)) = (Instant::now(), channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut teller = Teller { resumes, told: None };
            while is_over.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                let forecast = simulator.forecast(start.elapsed());
                if let Some(news) = forecast
                    .and_then(|forecast| teller.news(start.elapsed().as_secs_f64(), forecast))
                {
                    bar.suspend(|| terminal::note(&news));
                }
            }
        });
        let _working = working;
        work()
    })
}

pub fn after_a_stop(resumes: bool) -> &'static str {
    match resumes {
        true => "run the same command again to go on",
        false => "this command keeps no checkpoint, and will start again from the beginning",
    }
}

struct Teller {
    resumes: bool,
    /// When it last spoke, and the whole time and the battles as they were then foreseen.
    told: Option<(f64, f64, u64)>,
}

impl Teller {
    fn news(&mut self, elapsed: f64, (battles, left): (u64, f64)) -> Option<String> {
        let (whole, time) = (elapsed + left, rough_time(left));
        let news = match self.told {
            None if left > LONG => {
                format!(
                    "playing {}, which will take about {time}; if you stop it, {}",
                    counted(battles, "battle"),
                    after_a_stop(self.resumes)
                )
            }
            Some((when, was, planned))
                if left > LONG
                    && elapsed >= 2.0 * when
                    && (whole / was).max(was / whole) > SURPRISE =>
            {
                let all = counted(battles, "battle");
                match battles > planned {
                    true => format!(
                        "the count has grown as the work goes on, to {all} in all, and may grow \
                         again; those that are left will take about {time} more"
                    ),
                    false => format!("at this pace, {all} will take about {time} more"),
                }
            }
            _ => return None,
        };
        self.told = Some((elapsed, whole, battles));
        Some(news)
    }
}

fn rough_time(seconds: f64) -> String {
    let units = [(365.0 * 86_400.0, "year"), (86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 1.5 * size).unwrap_or((1.0, "second"));
    counted((seconds / size).round() as u64, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_told_once_it_is_long_and_again_once_it_is_far_off() {
        let mut teller = Teller { resumes: false, told: None };
        assert_eq!(teller.news(1.0, (1000, 9.0)), None);
        let plan = teller.news(2.0, (1000, 600.0)).unwrap();
        assert!(
            plan.contains("1,000 battles, which will take about 10 minutes")
                && plan.contains("start again")
        );
        assert_eq!(
            [(3.0, 200_000.0), (9.0, 900.0)].map(|(now, left)| teller.news(now, (1000, left))),
            [None, None]
        );
        assert!(teller.news(10.0, (1000, 200_000.0)).unwrap().ends_with("about 2 days more"));
        let grown = teller.news(20.0, (3000, 900_000.0)).unwrap();
        assert!(grown.starts_with("the count has grown") && grown.contains("3,000 battles in all"));
    }
}
