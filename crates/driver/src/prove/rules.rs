//! `prove --rules`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use laminir_core::{Context, did_you_mean};
use laminir_passes::start_step;
use laminir_prove::{Prover, RuleVerdict};
use laminir_rewrite::Patterns;

use crate::command::conclude;

/// `source` is a dialect or a file. Only a refuted rule is a failure.
pub(super) fn prove(prover: &Prover, context: &Context, source: Option<&str>) -> Result<ExitCode> {
    let of_dialect = |name: &str| Patterns::of_dialects(context, &[name]);
    let mut groups: Vec<(&str, Patterns)> = match source {
        None => context
            .dialects()
            .map(|name| (name, of_dialect(name)))
            .collect(),
        Some(name) if context.has_dialect(name) => vec![(name, of_dialect(name))],
        #[cfg(feature = "pdl")]
        Some(path) if Path::new(path).exists() || path == "-" => {
            let module = crate::files::load(context, Path::new(path))?;
            match module.and_then(|it| {
                context
                    .run(|| laminir_pdl::import(&it))
                    .map_err(|error| vec![error])
            }) {
                Ok(patterns) => vec![(path, patterns)],
                Err(errors) => return Ok(conclude(context, &errors)),
            }
        }
        Some(path) if Path::new(path).exists() => {
            bail!("this tool reads no PDL; the feature `pdl` of the crate `laminir` adds that")
        }
        Some(name) => bail!(
            "there is no dialect or file '{name}'{}",
            did_you_mean(name, context.dialects())
        ),
    };
    groups.retain(|group| source.is_some() || group.1.names().next().is_some());
    groups.sort_by_key(|group| group.0);

    let mut is_refuted = false;
    for (name, patterns) in groups {
        let step = start_step(
            context,
            format_args!("proving the {} rules of {name}", patterns.names().count()),
        );
        let reports = prover.prove_rules(context, &patterns);
        drop(step);

        let [mut proved, mut refuted, mut tested, mut unchecked] = [0; 4];
        let mut output = io::stdout().lock();
        for report in &reports {
            writeln!(output, "{report}")?;
            match report.verdict {
                RuleVerdict::Proved(_) => proved += 1,
                RuleVerdict::Refuted(_) => refuted += 1,
                RuleVerdict::Tested(..) => tested += 1,
                RuleVerdict::Unchecked(_) => unchecked += 1,
            }
        }
        writeln!(
            output,
            "{name}: {proved} proved, {refuted} refuted, {tested} only tested, {unchecked} unchecked"
        )?;
        is_refuted |= refuted > 0;
    }
    Ok(if is_refuted {
        ExitCode::FAILURE
    } else {
        conclude(context, &[])
    })
}
