//! Sweeps one power from Rust, and reads the result as a polars data frame.
//!
//!     cargo run --release --example fair_drain

use fairfight::{Design, Simulator, Sweep};

const DRAIN: &str = "powers.drain.effect.endurance";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let design = Design::parse(include_str!("../configs/duel.toml"))?;
    let sweep = Sweep::new(&design).vary(format!("{DRAIN}=-30..-10:5")).battles(200_000);
    let results = sweep.play(&Simulator::new().with_seed(7))?;

    println!("{}", results.verdict());
    let summary = results.table("summary").ok_or("no summary table")?;
    let drains = summary.column(DRAIN)?.i64()?.into_no_null_iter();
    let win_rates = summary.column("win_rate_a")?.f64()?.into_no_null_iter();
    for (drain, win_rate) in drains.zip(win_rates) {
        println!("{drain:>4}: Titan wins {:.1}%", 100.0 * win_rate);
    }
    Ok(())
}
