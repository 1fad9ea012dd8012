//! Draws the drill's measurements against the model's predictions.

use std::fmt::Write;

const SIDE: f64 = 300.0;
const LONGEST: f64 = 80.0;

pub struct Point {
    pub predicted: f64,
    pub measured: f64,
    /// The elector died, of the outage or by a crash.
    pub is_fatal: bool,
}

pub fn draw(outages: &[Point], takeovers: &[Point]) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 390' font-family='sans-serif' font-size='13'>\n\
         <rect width='780' height='390' fill='white'/>\n{}{}</svg>\n",
        panel(60, ["Predicted tolerance (s)", "Outage (s)", "survived", "died"], outages),
        panel(450, ["Predicted bound (s)", "Takeover (s)", "after a release", "after a crash"], takeovers),
    )
}

fn mark(x: f64, y: f64, is_fatal: bool) -> String {
    if is_fatal {
        format!("<path d='M{x:.1} {y:.1}m-4 -4l8 8m0 -8l-8 8' stroke='#c2410c' stroke-width='1.5'/>")
    } else {
        format!("<circle cx='{x:.1}' cy='{y:.1}' r='3' fill='#1d4ed8'/>")
    }
}

fn panel(left: u32, [across, up, plain, fatal]: [&str; 4], points: &[Point]) -> String {
    let at = |seconds: f64| seconds * SIDE / LONGEST;
    let mut svg = format!(
        "<g transform='translate({left} 30)'>\n<path d='M0 0V300H300' fill='none' stroke='black'/>\n\
         <path d='M0 300L300 0' stroke='gray' stroke-dasharray='4'/>\n\
         <text x='150' y='342' text-anchor='middle'>{across}</text>\n\
         <text transform='translate(-38 150) rotate(-90)' text-anchor='middle'>{up}</text>\n\
         {}<text x='32' y='14'>{plain}</text>{}<text x='32' y='34'>{fatal}</text>\n\
         <text x='14' y='54' fill='gray'>- - measured = predicted</text>\n",
        mark(20.0, 10.0, false),
        mark(20.0, 30.0, true),
    );
    for tick in [0.0, 20.0, 40.0, 60.0, 80.0] {
        let (x, y) = (at(tick), SIDE - at(tick) + 4.0);
        writeln!(svg, "<text x='{x}' y='318' text-anchor='middle'>{tick}</text><text x='-6' y='{y}' text-anchor='end'>{tick}</text>").unwrap();
    }
    for point in points {
        writeln!(svg, "{}", mark(at(point.predicted), SIDE - at(point.measured), point.is_fatal)).unwrap();
    }
    svg + "</g>\n"
}
