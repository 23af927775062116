//! The Markdown table, printed a row at a time.

use anyhow::Result;

use super::measure::Measurement;

pub(super) fn print_header(upstream: Option<&str>) {
    let mut columns = vec!["Time".to_owned(), "Peak memory".to_owned()];
    if let Some(name) = upstream {
        columns.extend([
            format!("{name} time"),
            format!("{name} memory"),
            "Speed-up".to_owned(),
        ]);
    }
    println!(
        "\n| Input | Flags | {} |\n|---|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len())
    );
}

/// `outcomes` holds ours, then upstream's if it ran. The reason for a failure goes to standard
/// error.
pub(super) fn print_row(name: &str, flags: &str, outcomes: &[Result<Measurement>]) {
    let mut cells = vec![
        name.to_owned(),
        if flags.is_empty() {
            "none".into()
        } else {
            format!("`{flags}`")
        },
    ];
    for outcome in outcomes {
        cells.extend(match outcome {
            Ok(measurement) => measurement.cells(),
            Err(error) => {
                eprintln!("{name}: {error:#}");
                ["failed".into(), "-".into()]
            }
        });
    }
    cells.extend(match outcomes {
        [Ok(ours), Ok(theirs)] => Some(format!("{:.1}×", theirs.time.div_duration_f64(ours.time))),
        [_, _] => Some("-".into()),
        _ => None,
    });
    println!("| {} |", cells.join(" | "));
}
