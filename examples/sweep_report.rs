//! Sweeps one power into a folder, and draws its charts and page. Stop it and start it again: it
//! goes on where it was.
//!
//!     cargo run --release --example sweep_report

use fairfight::{ChartFormat, Design, Destination, Simulator, Sweep};

const FOLDER: &str = "reports/drain";

fn main() -> fairfight::Result<()> {
    let design = Design::parse(include_str!("../configs/duel.toml"))?;
    let sweep =
        Sweep::new(&design).vary("powers.drain.effect.endurance=-40..0:2").battles(1_000_000);
    let stored = sweep.play_into(&Destination::new(FOLDER), &Simulator::new())?;

    println!("{}", stored.verdict());
    for (name, _) in stored.draw(ChartFormat::Png)?.files {
        println!("{FOLDER}/{name}");
    }
    Ok(())
}
