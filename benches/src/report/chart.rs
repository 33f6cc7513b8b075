//! Draws each ratio and its target on one logarithmic axis, as SVG.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::rounded;
use crate::figure::Figure;

const WIDTH: f64 = 920.0;
const ROW: f64 = 24.0;
const TOP: f64 = 56.0;

/// Where the axis begins, how far a factor of ten takes it, and the powers of ten on it.
const LEFT: f64 = 460.0;
const DECADE: f64 = 78.0;
const POWERS: RangeInclusive<i32> = -4..=1;

pub(super) fn draw(figures: &[Figure]) -> String {
    let bottom = TOP + ROW * figures.len() as f64;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="20">Ours ÷ theirs: lower is better. A red mark is the target.</text>
"##,
        height = bottom + ROW / 2.0,
    );
    for power in POWERS {
        let ratio = 10_f64.powi(power);
        let (x, y, colour) = (position(ratio), TOP - 8.0, if power == 0 { "#555" } else { "#ddd" });
        let _ = writeln!(
            svg,
            r#"<path d="M{x} {TOP}V{bottom}" stroke="{colour}"/><text x="{x}" y="{y}" text-anchor="middle">{ratio}</text>"#
        );
    }
    for (index, figure) in figures.iter().enumerate() {
        let _ =
            writeln!(svg, r#"<g transform="translate(0 {})">{}</g>"#, TOP + ROW * index as f64, bar(figure));
    }
    svg + "</svg>\n"
}

/// A bar from 1 to the median, with a line over the range.
fn bar(figure: &Figure) -> String {
    let ratio = figure.ratio();
    let [even, low, median, high] = [1.0, ratio.low, ratio.median, ratio.high].map(position);
    let mark = |target| format!(r##"<path d="M{} 2V22" stroke="#c22" stroke-width="2"/>"##, position(target));
    let target = figure.target.map(mark).unwrap_or_default();
    let colour = if figure.holds() { "#7fb2e5" } else { "#f0a35e" };
    let [label, peer] = [&figure.label, &figure.peer].map(|text| text.replace('`', ""));
    format!(
        r##"<text x="{}" y="16" text-anchor="end">{label} <tspan fill="#666">÷ {peer}</tspan></text>
<path d="M{even} 12H{median}" stroke="{colour}" stroke-width="14"/><path d="M{low} 12H{high}" stroke="#222"/>
{target}<text x="{}" y="16" text-anchor="end">{}</text>"##,
        LEFT - 12.0,
        WIDTH - 8.0,
        rounded(ratio.median),
    )
}

fn position(ratio: f64) -> f64 {
    let (least, most) = (f64::from(*POWERS.start()), f64::from(*POWERS.end()));
    (LEFT + DECADE * (ratio.log10().clamp(least, most) - least)).round()
}
