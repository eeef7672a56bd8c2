//! The points of a sweep.

use rayon::prelude::*;

use super::axis::{Axis, AxisRequest};
use super::design::Design;
use super::loadouts;
use super::path::{Owner, Path};
use crate::Result;
use crate::diagnostic::{Problem, Problems};
use crate::error::option;
use crate::model::{Scenario, limits};
use crate::scenario::file::File;
use crate::scenario::resolve::scenario_errors::idle_tweak;
use crate::scenario::resolve::{self, review};
use crate::value::Value;
use crate::value::name::Section;
use crate::words::{MOST_LISTED, listing};

/// How many values all the axes may hold together. Only many long, zipped axes come near it.
const MOST_VALUES: u64 = 16 * limits::POINTS;

/// A design and the axes to vary it along. Every point is known to be valid.
#[derive(Debug)]
pub(crate) struct Grid {
    design: Design,
    requests: Vec<AxisRequest>,
    axes: Vec<Axis>,
    /// How many points pass before each axis moves on.
    strides: Vec<u64>,
    len: u64,
    zipped: bool,
}

impl Grid {
    /// The axes of `vary` (`PATH=VALUES` each), or else of the file's `[[sweep]]`.
    pub(crate) fn new(design: &Design, vary: &[String], zip: bool) -> Result<Self> {
        Self::within(design, vary, zip, None)
    }

    /// Likewise, with the most that a loadout of an axis written `*` may cost.
    pub(crate) fn within(
        design: &Design,
        vary: &[String],
        zip: bool,
        budget: Option<f64>,
    ) -> Result<Self> {
        let mut problems = Problems::default();
        let mut requests = if vary.is_empty() { design.sweep.to_vec() } else { Vec::new() };
        requests.extend(
            vary.iter().filter_map(|text| problems.keep(AxisRequest::parse(&design.file, text))),
        );
        if problems.is_empty() {
            loadouts::expand(design, &mut requests, budget)?;
        }
        Self::checked(design, requests, zip, problems)
    }

    /// The one axis `vary`, once `adjust` has seen it.
    pub(crate) fn along(design: &Design, vary: &str, adjust: fn(&mut AxisRequest)) -> Result<Self> {
        let mut request = AxisRequest::parse(&design.file, vary)?;
        loadouts::expand(design, std::slice::from_mut(&mut request), None)?;
        adjust(&mut request);
        Self::checked(design, vec![request], false, Problems::default())
    }

    fn checked(
        design: &Design,
        requests: Vec<AxisRequest>,
        zip: bool,
        mut problems: Problems,
    ) -> Result<Self> {
        let mut named = design.named.clone();
        for request in &requests {
            problems.keep(named.claim(&request.path, &request.span));
        }
        problems.finish()?;
        if requests.is_empty() {
            let help = format!(
                "add {vary} PATH=VALUES, such as {vary} rules.initiative_die=0..20:5, or a [[sweep]] table to the file",
                vary = option("vary")
            );
            return Err(Problem::new("there is nothing to vary").help(help).into());
        }
        let grid = Self::lay_out(design, count_points(&requests, zip)?, requests, zip);
        grid.validate()?;
        Ok(grid)
    }

    /// One point and no axes.
    pub(crate) fn single(design: &Design) -> Result<Self> {
        design.scenario()?;
        Ok(Self::lay_out(design, 1, Vec::new(), false))
    }

    fn lay_out(design: &Design, len: u64, requests: Vec<AxisRequest>, zipped: bool) -> Self {
        let axes: Vec<_> =
            requests.iter().map(|request| Axis::new(&design.file, request)).collect();
        let strides = axes.iter().scan(len, |stride, axis| {
            *stride = if zipped { 1 } else { *stride / axis.values.len() as u64 };
            Some(*stride)
        });
        // Each point copies the file, so it leaves behind what no battle reads.
        let mut design = design.clone();
        (design.file.sweep, design.file.expect) = Default::default();
        Self { design, requests, strides: strides.collect(), axes, len, zipped }
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub(crate) fn is_zipped(&self) -> bool {
        self.zipped
    }

    /// Each axis's value at a point. The last axis changes fastest.
    pub(crate) fn values(&self, point: u64) -> Vec<&Value> {
        let axes = self.axes.iter().zip(&self.strides);
        axes.map(|(axis, stride)| &axis.values[(point / stride) as usize % axis.values.len()])
            .collect()
    }

    pub(crate) fn scenario(&self, point: u64) -> Result<Scenario> {
        let file = self.file_at(point);
        let changes_limits = |it: &AxisRequest| {
            it.path.changes_a_declaration()
                && it.path.key() != "default"
                && !matches!(it.path.owner, Owner::Table(_))
        };
        let fits = if self.requests.iter().any(changes_limits) {
            review::declarations(&file)
        } else {
            Ok(())
        };
        fits.and_then(|()| resolve::scenario(&file, &self.design.origins)).map_err(|mut problem| {
            if !self.axes.is_empty() && file.teams.is_some() {
                problem.title = format!("at {}, {}", self.describe(point), problem.title);
            }
            problem.into()
        })
    }

    pub(crate) fn design(&self) -> &Design {
        &self.design
    }

    pub(crate) fn requests(&self) -> &[AxisRequest] {
        &self.requests
    }

    pub(crate) fn file_at(&self, point: u64) -> File {
        let mut file = self.design.file.clone();
        for (request, value) in self.requests.iter().zip(self.values(point)) {
            request.path.set(&mut file, value);
        }
        file
    }

    /// "point 3 (rules.max_rounds=40)".
    pub(crate) fn describe(&self, point: u64) -> String {
        let settings = self
            .axes
            .iter()
            .zip(self.values(point))
            .map(|(axis, value)| format!("{}={value}", axis.path));
        format!("variant {point} ({})", listing(settings, MOST_LISTED))
    }

    /// The points that differ only along the axes that `matters` picks, in order.
    pub(crate) fn points_along(&self, matters: fn(&Path) -> bool) -> Vec<u64> {
        let mut points = vec![0];
        for ((request, axis), stride) in self.requests.iter().zip(&self.axes).zip(&self.strides) {
            if !matters(&request.path) {
                continue;
            }
            if self.zipped {
                return (0..self.len).collect();
            }
            let steps = 0..axis.values.len() as u64;
            points = points
                .iter()
                .flat_map(|point| steps.clone().map(move |step| point + step * stride))
                .collect();
        }
        points
    }

    fn validate(&self) -> Result<()> {
        // In own rules any number may feed a score, a count or an exponent.
        let has_formulas =
            self.axes.iter().flat_map(|it| &it.values).any(|it| it.formula().is_some());
        let is_own = has_formulas || self.file_at(0).has_own_rules();
        let points = self.points_along(if is_own { |_| true } else { can_spoil_the_scenario });
        if let Some(error) = points.par_iter().find_map_first(|&point| self.scenario(point).err()) {
            return Err(error);
        }
        // A tweak is a mistake only if there is no point at which the member has the power.
        let points = self.points_along(Path::changes_who_has_what);
        let first = self.file_at(0);
        for tweak in first.idle_tweaks() {
            if points.par_iter().all(|&point| self.file_at(point).idle_tweaks().contains(&tweak)) {
                return Err(idle_tweak(&first, &tweak).into());
            }
        }
        Ok(())
    }
}

/// Whether a value that is valid alone can still spoil a scenario. Along any other axis, all the
/// points are valid if one is.
fn can_spoil_the_scenario(path: &Path) -> bool {
    let is_power = matches!(path.owner, Owner::Tweak(..) | Owner::Definition(Section::Powers, _));
    match path.key() {
        "duration" | "stacks" => true,
        "endurance" | "effect.endurance" => !is_power,
        _ => path.changes_who_has_what(),
    }
}

fn count_points(requests: &[AxisRequest], zip: bool) -> Result<u64, Problem> {
    let lengths = || requests.iter().map(|request| request.series.len());
    let refuse = |title: String, help: &str| {
        let mark = |problem: Problem, request: &AxisRequest| {
            problem.marking(&request.span, format!("{} values", request.series.len()))
        };
        Err(requests.iter().take(8).fold(Problem::new(title), mark).help(help))
    };
    let points = if zip { lengths().max() } else { lengths().try_fold(1, u64::checked_mul) };
    match points {
        Some(points) if zip && lengths().any(|length| length != points) => refuse(
            format!("with {zip}, every axis needs the same number of values", zip = option("zip")),
            &format!("make them equally long, or drop {zip} for a full grid", zip = option("zip")),
        ),
        Some(_) if lengths().sum::<u64>() > MOST_VALUES => refuse(
            format!("the axes hold more than {MOST_VALUES} values in all"),
            "take larger steps or fewer axes",
        ),
        Some(points @ ..=limits::POINTS) => Ok(points),
        _ => {
            let points = points.map_or("too many".to_owned(), |points| points.to_string());
            let title =
                format!("the grid has {points} variants, and a sweep can have {}", limits::POINTS);
            refuse(
                title,
                &format!(
                    "take larger steps or fewer axes, or move the axes together with {zip}",
                    zip = option("zip")
                ),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::setting::samples::{SKIRMISH, assert_refused, grid, skirmish};
    use crate::setting::{Design, Grid};

    fn points(grid: &Grid) -> Vec<String> {
        let point = |point| {
            grid.values(point).iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        };
        (0..grid.len()).map(point).collect()
    }

    #[test]
    fn the_last_axis_changes_fastest_unless_zipped() {
        let axes = ["rules.hit_base=1..2", "rules.min_damage=4,3"];
        assert_eq!(
            points(&grid(&skirmish(&[]), &axes, false).unwrap()),
            ["1 4", "1 3", "2 4", "2 3"]
        );
        assert_eq!(points(&grid(&skirmish(&[]), &axes, true).unwrap()), ["1 4", "2 3"]);
    }

    #[test]
    fn every_point_equals_setting_its_values() {
        let axes = [
            "teams.a.vex.powers.drain.effect.endurance=-20..0:20",
            "teams.b.vex.hero=vex,spare",
            "teams.b.vex.at.y=0.1..0.3:0.1",
            "rules.start_distance=5,50",
            "equipment.sword.powers=none,slash+drain",
        ];
        let grid = grid(&skirmish(&[]), &axes, false).unwrap();
        assert_eq!(grid.len(), 48);
        for point in 0..grid.len() {
            let settings = grid
                .axes()
                .iter()
                .zip(grid.values(point))
                .map(|(axis, value)| format!("{}={value}", axis.path));
            assert_eq!(
                grid.scenario(point).unwrap(),
                skirmish(&[]).with_settings(settings).unwrap().scenario().unwrap()
            );
        }
    }

    #[test]
    fn vary_replaces_the_files_own_sweep() {
        let sweep =
            "[[sweep]]\npath = 'heroes.vex.equipment'\nvalues = [[], ['sword', 'shield'], 'sword']";
        let design = Design::parse(&format!("{SKIRMISH}{sweep}")).unwrap();
        assert_eq!(points(&grid(&design, &[], false).unwrap()), ["none", "sword+shield", "sword"]);
        assert_eq!(points(&grid(&design, &["rules.hit_base=7"], false).unwrap()), ["7"]);
        assert_eq!(points(&Grid::single(&design).unwrap()), [""]);
        let reread = Design::parse(&design.to_toml()).unwrap();
        assert_eq!(grid(&reread, &[], false).unwrap().len(), 3);
    }

    #[test]
    fn the_first_invalid_point_is_named() {
        let axes = [
            "rules.hit_base=1..9",
            "equipment.sword.effect.endurance=0..-80:20",
            "rules.min_damage=0,1",
        ];
        assert_refused(
            grid(&skirmish(&[]), &axes, false),
            "at variant 6 (rules.hit_base=1, equipment.sword.effect.endurance=-60 and",
        );
        let axes = ["powers.drain.duration=1,permanent", "powers.drain.stacks=false,true"];
        assert_refused(grid(&skirmish(&[]), &axes, false), "at variant 2");
        assert_eq!(grid(&skirmish(&[]), &axes, true).unwrap().len(), 2);
    }

    #[test]
    fn a_tweak_needs_its_power_at_some_point() {
        let design = skirmish(&["teams.a.vex.powers.slash.range=3"]);
        assert_eq!(grid(&design, &["teams.a.vex.equipment=none,sword"], false).unwrap().len(), 2);
        assert_refused(
            grid(&design, &["teams.a.vex.equipment=none,shield"], false),
            "has no power `slash`",
        );
    }

    #[test]
    fn a_grid_has_one_to_a_million_points() {
        let design = skirmish(&["rules.min_damage=1"]);
        let thousand = "rules.hit_base=1..1000";
        assert_eq!(
            grid(&design, &[thousand, "rules.damage_base=1..1000"], false).unwrap().len(),
            1_000_000
        );
        assert_refused(
            grid(&design, &[thousand, "rules.damage_base=0..1000"], false),
            "1001000 variants",
        );
        assert_refused(
            grid(&design, &[thousand, "rules.damage_base=1,2"], true),
            "same number of values",
        );
        assert_refused(grid(&design, &["rules.min_damage=1,2"], false), "named twice");
        assert_refused(grid(&design, &[], false), "nothing to vary");
    }
}
