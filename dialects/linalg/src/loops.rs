//! The notation in which a named op states its loops and subscripts.
//!
//! ```text
//! nwfxc: n w+x c, x c f -> n w f
//! ```
//!
//! One letter names each loop, the outermost first. Then come the subscripts of each input, of which
//! a scalar has none, and those of the init. A loop that the init lacks is a reduction. `w+x` is a
//! sliding window: `w * stride + x * dilation`, where the strides and dilations are in the order of
//! the windows.

use laminir::prelude::*;

/// What indexes one dimension of an operand.
#[derive(Clone, Copy)]
pub enum Subscript {
    Loop(u32),
    /// The loop that moves the window, and the one that runs within it.
    Window(u32, u32),
}

pub struct LoopNest {
    pub count: u32,
    /// Those of each input, and then of the init.
    pub subscripts: Vec<Vec<Subscript>>,
}

impl LoopNest {
    /// `None` for the empty text, which ops have whose loops depend on their operands.
    pub fn parse(text: &str) -> Option<Self> {
        let (letters, operands) = text.split_once(':')?;
        let position = |letter: &str| letters.find(letter).expect("the loop is declared") as u32;
        let subscript = |word: &str| match word.split_once('+') {
            Some((outer, inner)) => Subscript::Window(position(outer), position(inner)),
            None => Subscript::Loop(position(word)),
        };
        let subscripts = operands
            .replace("->", ",")
            .split(',')
            .map(|operand| operand.split_whitespace().map(subscript).collect())
            .collect();
        Some(Self {
            count: letters.len() as u32,
            subscripts,
        })
    }

    pub fn window_count(&self) -> usize {
        let subscripts = self.subscripts.iter().flatten();
        subscripts
            .filter(|it| matches!(it, Subscript::Window(..)))
            .count()
    }

    /// The indexing maps. A stride or dilation that is not given is 1.
    pub fn maps(&self, strides: &[i64], dilations: &[i64]) -> Vec<AffineMap> {
        let mut strides = strides.iter().copied();
        let mut dilations = dilations.iter().copied();
        let mut expression = |subscript: &Subscript| match *subscript {
            Subscript::Loop(position) => AffineExpr::dim(position),
            Subscript::Window(outer, inner) => {
                AffineExpr::dim(outer) * strides.next().unwrap_or(1)
                    + AffineExpr::dim(inner) * dilations.next().unwrap_or(1)
            }
        };
        let mut maps = Vec::new();
        for subscripts in &self.subscripts {
            maps.push(AffineMap::new(
                self.count,
                0,
                subscripts.iter().map(&mut expression),
            ));
        }
        maps
    }
}
