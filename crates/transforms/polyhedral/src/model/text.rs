//! A model for people to read.

use std::fmt;

use laminir_presburger::Linear;

use super::{Description, Model, Statement};

impl Description {
    fn name(&self, statement: &Statement, variable: usize) -> String {
        self.names
            .iter()
            .chain(&statement.names)
            .nth(variable)
            .cloned()
            .unwrap_or_default()
    }

    /// An expression of the parameters and the counters of `statement`.
    pub fn display(&self, statement: &Statement, row: &Linear) -> String {
        row.display(|at| self.name(statement, at))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = &self.description;
        for (number, statement) in model.statements.iter().enumerate() {
            let domain = statement.domain.display(|at| model.name(statement, at));
            writeln!(
                f,
                "S{number}({}) where {domain}",
                statement.names.join(", ")
            )?;
            for reference in &statement.references {
                let verb = if reference.is_write {
                    "writes"
                } else {
                    "reads"
                };
                writeln!(f, "  {verb} {}", reference.text)?;
            }

            let mut sources: Vec<usize> = model
                .edges
                .iter()
                .filter(|edge| edge.target == number)
                .map(|edge| edge.source)
                .collect();
            sources.sort_unstable();
            sources.dedup();
            if !sources.is_empty() {
                let names: Vec<String> =
                    sources.iter().map(|source| format!("S{source}")).collect();
                writeln!(f, "  depends on {}", names.join(", "))?;
            }
        }
        Ok(())
    }
}
