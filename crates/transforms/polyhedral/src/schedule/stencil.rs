//! Tiles a skewed band through time: several steps run on a part of the arrays while that is in the
//! cache.
//!
//! ```text
//! for each diagonal of large tiles of (step, row):
//!   for each tile on it, in parallel:
//!     for each small tile of the space:
//!       for each step:  one vectorized sweep of each statement
//! ```

use laminir::Target;

use super::graph::{among, components};
use super::tiling::Band;
use super::{Node, Rectangle, Wavefront};

impl Band<'_> {
    /// Whether no outer loop of the band is parallel as it is, and threads would have enough to do.
    pub fn has_wavefront(&self) -> bool {
        let first = self.dimensions.start;
        self.is_skewed()
            && first == 0
            && self.dimensions.len() >= 2
            && !self.graph.is_parallel(self.edges, first)
    }

    /// `body` within tiles of the first two dimensions.
    pub fn in_wavefronts(&self, [steps, rows]: [i64; 2], body: Node) -> Node {
        let first = self.dimensions.start;
        Node::Wavefront(Wavefront {
            tiles: [(first, steps), (first + 1, rows)],
            body: Box::new(body),
        })
    }

    /// The first dimension is time, and the last goes through consecutive elements of this size.
    pub fn time_tiled(&self, element_bytes: i64) -> Node {
        let time = self.dimensions.start;
        let target = Target::of(self.body.context());
        // So many lines of a tile are to fit a cache.
        let line = |cache_bytes: i64, lines: i64| {
            1 << (cache_bytes / lines / element_bytes).max(64).ilog2()
        };
        let short_line = line(target.l1_bytes, 3);
        let long_line = line(target.l2_bytes, 128);

        let mut node = Node::around(time, 1, self.one_step());
        let (wave, tiles) = match self.dimensions.len() - 1 {
            1 => ([64, short_line], vec![]),
            2 => ([16, 128], vec![(time + 2, long_line), (time + 1, 8)]),
            rank => {
                let mut tiles = vec![(time + rank, long_line), (time + rank - 1, 16)];
                tiles.extend((time + 1..time + rank - 1).map(|dimension| (dimension, 8)));
                ([8, 32], tiles)
            }
        };
        for (dimension, size) in tiles.into_iter().rev() {
            node = Node::around(dimension, size, node);
        }
        self.in_wavefronts(wave, node)
    }

    fn one_step(&self) -> Node {
        let time = self.dimensions.start;
        let edges = self.graph.within(self.edges, time, 1);
        let order: Vec<usize> = self.members.iter().map(|member| member.0).collect();
        let space: Vec<usize> = self.dimensions.clone().skip(1).collect();
        let sweep = |mut group: Vec<usize>| {
            let edges = among(&edges, &group);
            if let [only] = group[..] {
                let member = (only, self.placement(only));
                let found = Rectangle::of_sweep(
                    self.body,
                    self.model,
                    self.graph,
                    member,
                    time + 1,
                    &edges,
                );
                if let Some(rectangle) = found {
                    return Node::Rectangle(Box::new(rectangle));
                }
            }
            group.sort_by_key(|member| order.iter().position(|it| it == member));
            self.points(&group, &space, &edges)
        };
        Node::sequence(
            components(&order, &edges, |_| 0)
                .into_iter()
                .map(sweep)
                .collect(),
        )
    }
}
