//! Speed-ups as bars on a logarithmic scale, in SVG.

use std::fmt::Write;
use std::fs;

use anyhow::Result;

const COLOURS: [&str; 3] = ["#1f6fb2", "#e08a1e", "#6b6b6b"];
const WIDTH: f64 = 760.0;
const LABEL_WIDTH: f64 = 230.0;
const PLOT_WIDTH: f64 = 480.0;
const HEADER_HEIGHT: f64 = 70.0;
const BAR_HEIGHT: f64 = 11.0;
const ROW_GAP: f64 = 8.0;

/// Its texts go into the file as they are, so they have no `<` or `&`.
pub(super) struct Chart<const BARS: usize> {
    pub title: &'static str,
    /// What each bar of a row is.
    pub series: [&'static str; BARS],
    pub rows: Vec<(String, [f64; BARS])>,
}

impl<const BARS: usize> Chart<BARS> {
    /// Writes `NAME.svg` to the folder `charts` among the build's outputs, and says so.
    pub fn save(&self, name: &str) -> Result<()> {
        let folder = crate::cargo::target()?.join("charts");
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{name}.svg"));
        fs::write(&path, self.svg()?)?;
        eprintln!("drew {}", path.display());
        Ok(())
    }

    fn svg(&self) -> Result<String> {
        let row_height = BARS as f64 * BAR_HEIGHT + ROW_GAP;
        let height = HEADER_HEIGHT + row_height * self.rows.len() as f64;
        let powers = || self.rows.iter().flat_map(|row| row.1).map(f64::log2);
        let least = powers().fold(0.0, f64::min).floor();
        let most = powers().fold(1.0, f64::max).ceil();
        let x_of = |ratio: f64| LABEL_WIDTH + PLOT_WIDTH * (ratio.log2() - least) / (most - least);

        let mut out = String::new();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12">"#
        )?;
        writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        writeln!(
            out,
            r#"<text x="10" y="20" font-weight="bold">{}</text>"#,
            self.title
        )?;
        for (index, (name, colour)) in self.series.iter().zip(COLOURS).enumerate() {
            let x = LABEL_WIDTH + 150.0 * index as f64;
            writeln!(
                out,
                r#"<text x="{x}" y="40" fill="{colour}">■ {name}</text>"#
            )?;
        }
        for power in least as i32..=most as i32 {
            let ratio = 2f64.powi(power);
            let x = x_of(ratio);
            writeln!(out, r#"<path d="M{x:.0} 64V{height}" stroke="lightgray"/>"#)?;
            writeln!(
                out,
                r#"<text x="{x:.0}" y="60" text-anchor="middle">{ratio}×</text>"#
            )?;
        }

        for (row, (name, ratios)) in self.rows.iter().enumerate() {
            let top = HEADER_HEIGHT + row_height * row as f64;
            let middle = top + row_height / 2.0;
            writeln!(out, r#"<text x="10" y="{middle}">{name}</text>"#)?;
            for (bar, (&ratio, colour)) in ratios.iter().zip(COLOURS).enumerate() {
                let y = top + BAR_HEIGHT * bar as f64;
                let left = x_of(ratio.min(1.0));
                let right = x_of(ratio.max(1.0));
                let width = right - left;
                writeln!(
                    out,
                    r#"<rect x="{left:.0}" y="{y}" width="{width:.0}" height="10" fill="{colour}"/>"#
                )?;
                writeln!(
                    out,
                    r#"<text x="{right:.0}" y="{y}" dx="3" dy="9" font-size="10">{ratio:.1}</text>"#
                )?;
            }
        }
        Ok(out + "</svg>\n")
    }
}
