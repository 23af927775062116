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
                for child in children {
                    self.write(model, child, depth, text);
                }
            }
            &Node::Statement(member) => {
                let rows: Vec<String> = self.rows[member]
                    .iter()
                    .map(|row| model.display(&model.statements[member], row))
                    .collect();
                line(format!("S{member} at ({})", rows.join(", ")));
            }
            Node::Loop(looping) => {
                let tile = if looping.tile == 1 {
                    String::new()
                } else {
                    format!(" in tiles of {}", looping.tile)
                };
                let keyword = if looping.is_parallel {
                    "parallel"
                } else {
                    "for"
                };
                line(format!("{keyword} d{}{tile}", looping.dimension));
                self.write(model, &looping.body, depth + 1, text);
            }
            Node::Wavefront(wavefront) => {
                let [(first, first_size), (second, second_size)] = wavefront.tiles;
                line(format!(
                    "wavefront of d{first} and d{second} in tiles of {first_size} x {second_size}"
                ));
                self.write(model, &wavefront.body, depth + 1, text);
            }
            Node::Rectangle(rectangle) => {
                let tile =
                    |(dimension, size): &(usize, i64)| format!(", d{dimension} in tiles of {size}");
                let tiles: String = rectangle.tiles.iter().map(tile).collect();
                line(format!(
                    "rectangle from d{}{tiles}, in {}",
                    rectangle.dimensions.start, rectangle.plan
                ));
                for &member in &rectangle.statements {
                    self.write(model, &Node::Statement(member), depth + 1, text);
                }
            }
            Node::Kernel(kernel) => {
                let shape = kernel.shape;
                let jam = shape.jam.map_or(String::new(), |(dimension, copies)| {
                    format!(", {copies} copies in d{dimension}")
                });
                let vector = shape.vector.map_or(String::new(), |(dimension, columns)| {
                    format!(", {columns} x {} lanes in d{dimension}", shape.lanes)
                });
                let packed = kernel.packed.map_or("", |_| ", packed");
                line(format!(
                    "kernel along d{}{jam}{vector}{packed}",
                    shape.along
                ));
                for &member in &kernel.order {
                    self.write(model, &Node::Statement(member), depth + 1, text);
                }
            }
        }
    }
}
