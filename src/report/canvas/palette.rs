//! Every colour. The teams are blue and orange, which all common kinds of colour blindness keep
//! apart, and no chart uses those two for anything else.

use plotters::style::RGBAColor;

pub type Color = RGBAColor;

const fn hex(rgb: u32) -> Color {
    RGBAColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 1.0)
}

pub const PAPER: Color = hex(0xffffff);
pub const INK: Color = hex(0x1b2430);
pub const MUTED: Color = hex(0x5d6875);
pub const AXIS: Color = hex(0xaab2bc);
pub const GRID: Color = hex(0xe7eaee);
pub const STRIPE: Color = hex(0xf6f7f9);

pub const TEAMS: [Color; 2] = [hex(0x1868b0), hex(0xe0771a)];
pub const DRAW: Color = hex(0x8d96a1);
/// Team a's wins, team b's wins, draws.
pub const OUTCOMES: [Color; 3] = [TEAMS[0], TEAMS[1], DRAW];
/// For what belongs to neither team.
pub const NEUTRAL: Color = hex(0x4a4470);
pub const FAIR: Color = hex(0x00805e);
pub const FAIR_ZONE: Color = hex(0xe0f2ec);
pub const GAIN: Color = FAIR;
pub const LOSS: Color = hex(0x5b2a86);
/// For a hero that is too strong, which is no gain.
pub const ALARM: Color = hex(0xc4302b);

/// Five evenly spaced colours from one extreme through neutral to the other.
pub type Ramp = [Color; 5];
pub const TEAM_RAMP: Ramp =
    [hex(0xb5530a), hex(0xf3ac67), hex(0xf5f4f1), hex(0x7fb2dd), hex(0x124f8a)];
pub const GAIN_RAMP: Ramp = [LOSS, hex(0xb79fd1), hex(0xf5f4f1), hex(0x7cc4ae), hex(0x00664b)];

pub fn faded(color: Color, opacity: f64) -> Color {
    RGBAColor(color.0, color.1, color.2, opacity)
}

/// The opaque colour `share` of the way from one to the other.
pub fn blend(from: Color, to: Color, share: f64) -> Color {
    let part = |a: u8, b: u8| (f64::from(a) * (1.0 - share) + f64::from(b) * share).round() as u8;
    RGBAColor(part(from.0, to.0), part(from.1, to.1), part(from.2, to.2), 1.0)
}

/// The colour at `place`, from 0 to 1.
pub fn along(ramp: &Ramp, place: f64) -> Color {
    let stops = place.clamp(0.0, 1.0) * 4.0;
    let stop = (stops as usize).min(3);
    blend(ramp[stop], ramp[stop + 1], stops - stop as f64)
}

/// Ink or paper, whichever reads better on a background.
pub fn readable_on(RGBAColor(red, green, blue, _): Color) -> Color {
    let brightness = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
    if brightness < 130.0 { PAPER } else { INK }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_is_neutral_in_the_middle_and_holds_its_ends() {
        let at = |place| along(&TEAM_RAMP, place);
        assert_eq!([at(-1.0), at(0.5), at(1.0)], [TEAM_RAMP[0], TEAM_RAMP[2], TEAM_RAMP[4]]);
        assert_eq!([readable_on(at(0.5)), readable_on(at(1.0))], [INK, PAPER]);
    }
}
