//! A schedule for people to read.

use super::{Node, Schedule};
use crate::model::Description;

impl Schedule {
    pub fn display(&self, model: &Description) -> String {
        let mut text = String::from("schedule:\n");
        self.write(model, &self.root, 1, &mut text);
        text
    }

    fn write(&self, model: &Description, node: &Node, depth: usize, text: &mut String) {
        let mut line = |line: String| *text += &format!("{}{line}\n", "  ".repeat(depth));
        match node {
            Node::Sequence(children) => {
                children.iter().for_each(|child| self.write(model, child, depth, text))
            }
            &Node::Statement(own) => {
                let rows: Vec<String> =
                    self.rows[own].iter().map(|row| model.display(&model.statements[own], row)).collect();
                line(format!("S{own} at ({})", rows.join(", ")));
            }
            Node::Loop(own) => {
                let tile = if own.tile == 1 { String::new() } else { format!(" in tiles of {}", own.tile) };
                line(format!(
                    "{} d{}{tile}",
                    if own.is_parallel { "parallel" } else { "for" },
                    own.dimension
                ));
                self.write(model, &own.body, depth + 1, text);
            }
            Node::Kernel(kernel) => {
                let shape = kernel.shape;
                let jam =
                    shape.jam.map_or(String::new(), |(own, copies)| format!(", {copies} copies in d{own}"));
                let vector = shape.vector.map_or(String::new(), |(own, columns)| {
                    format!(", {columns} x {} lanes in d{own}", shape.lanes)
                });
                line(format!(
                    "kernel along d{}{jam}{vector}{}",
                    shape.along,
                    if kernel.packed.is_some() { ", packed" } else { "" }
                ));
                kernel
                    .order
                    .iter()
                    .for_each(|&own| self.write(model, &Node::Statement(own), depth + 1, text));
            }
        }
    }
}
