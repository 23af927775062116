//! `linalg.pack` and `linalg.unpack`, which lay a tensor out in tiles and back.

use std::ops::Range;

use laminir::prelude::*;
use laminir_tensor::{DestinationStyle, Tiling};

use super::{distinct_dimensions, may_agree, shape_of, spell_shape};

/// A tensor cut into tiles. The outer dimensions of the result count tiles, and the inner ones run
/// within a tile.
#[derive(Op)]
#[op(name = "linalg.pack", verify = verify_pack, traits(NoEffects), implements(DestinationStyle, Semantics, Tiling))]
#[op(
    format = "$source (`padding_value` `(` $padding^ `:` type($padding) `)`)?
               (`outer_dims_perm` `=` $outer_order^)? `inner_dims_pos` `=` $tiled_dimensions
               `inner_tiles` `=` custom<IndexList>($tiles, $static_tiles)
               `into` $init attr-dict `:` type($source) `->` type($init)"
)]
#[op(speculatable = |op, body| is_static(op.source, op.init, body))]
pub struct Pack {
    /// The tensor.
    pub source: Operand<RankedTensor>,
    /// It gives the result its shape, which must have just enough tiles.
    pub init: Operand<RankedTensor>,
    /// What fills the rest of the last tiles. Without it, all tiles must be full.
    pub padding: Option<Operand>,
    /// The values among the sizes of a tile.
    pub tiles: Vec<Operand<Index>>,
    /// For each outer dimension, the one of the source that it is, if they are not in order.
    #[op(name = "outer_dims_perm", implied = &[])]
    pub outer_order: Prop<[i64]>,
    /// For each inner dimension, the one of the source that it runs along.
    #[op(name = "inner_dims_pos")]
    pub tiled_dimensions: Prop<[i64]>,
    /// The sizes of a tile, which must be positive.
    #[op(name = "static_inner_tiles")]
    pub static_tiles: Prop<[i64]>,
    /// The tiles.
    #[op(name = "pack", ty = init)]
    pub result: Output<RankedTensor>,
}

/// The tensor that was cut into these tiles, without any padding.
#[derive(Op)]
#[op(name = "linalg.unpack", verify = verify_unpack, traits(NoEffects), implements(DestinationStyle, Semantics, Tiling))]
#[op(
    format = "$source (`outer_dims_perm` `=` $outer_order^)? `inner_dims_pos` `=` $tiled_dimensions
               `inner_tiles` `=` custom<IndexList>($tiles, $static_tiles)
               `into` $init attr-dict `:` type($source) `->` type($init)"
)]
#[op(speculatable = |op, body| is_static(op.source, op.init, body))]
pub struct UnPack {
    /// The tiles, of which there must be just enough.
    pub source: Operand<RankedTensor>,
    /// It gives the result its shape.
    pub init: Operand<RankedTensor>,
    /// The values among the sizes of a tile.
    pub tiles: Vec<Operand<Index>>,
    /// For each outer dimension, the one of the result that it is, if they are not in order.
    #[op(name = "outer_dims_perm", implied = &[])]
    pub outer_order: Prop<[i64]>,
    /// For each inner dimension, the one of the result that it runs along.
    #[op(name = "inner_dims_pos")]
    pub tiled_dimensions: Prop<[i64]>,
    /// The sizes of a tile, which must be positive.
    #[op(name = "static_inner_tiles")]
    pub static_tiles: Prop<[i64]>,
    /// The tensor.
    #[op(name = "unpack", ty = init)]
    pub result: Output<RankedTensor>,
}

impl DestinationStyle for Pack {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

impl DestinationStyle for UnPack {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

fn is_static(source: Value, init: Value, body: &Body) -> bool {
    [source, init]
        .iter()
        .all(|&tensor| !shape_of(tensor, body).contains(&DYNAMIC))
}

/// How a plain tensor and a packed one correspond.
#[derive(Clone, PartialEq, Debug)]
pub struct Packing {
    /// For each outer dimension of the packed tensor, the plain one that it is.
    pub outer: Vec<usize>,
    /// For each inner dimension, the plain one that it runs along.
    pub inner: Vec<usize>,
    /// The size of each inner dimension.
    pub tiles: Vec<Mixed>,
}

impl Packing {
    /// `None` if the lists do not fit a plain tensor of this rank.
    fn read(rank: usize, outer: &[i64], inner: &[i64], tiles: Vec<Mixed>) -> Option<Self> {
        let outer = if outer.is_empty() {
            (0..rank).collect()
        } else {
            distinct_dimensions(outer, rank)?
        };
        let inner = distinct_dimensions(inner, rank)?;
        (outer.len() == rank).then_some(Self {
            outer,
            inner,
            tiles,
        })
    }

    /// Which inner dimension runs along this plain one, if any does.
    pub fn tile_of(&self, plain: usize) -> Option<usize> {
        self.inner.iter().position(|&tiled| tiled == plain)
    }

    /// Which outer dimension this plain one is.
    pub fn outer_of(&self, plain: usize) -> usize {
        self.outer
            .iter()
            .position(|&it| it == plain)
            .expect("the order is a permutation")
    }

    /// The tile sizes, with [`DYNAMIC`] for those that are values.
    pub fn static_tiles(&self) -> Vec<i64> {
        Mixed::split(&self.tiles).1
    }

    /// The shape of a packed tensor, given the plain one and positive or dynamic tile sizes.
    pub fn packed_shape(&self, plain: &[i64], tiles: &[i64]) -> Vec<i64> {
        let count = |&dimension: &usize| match (
            plain[dimension],
            self.tile_of(dimension).map(|it| tiles[it]),
        ) {
            (size, None) => size,
            (DYNAMIC, _) | (_, Some(DYNAMIC)) => DYNAMIC,
            (size, Some(tile)) => (size as u64).div_ceil(tile as u64) as i64,
        };
        self.outer
            .iter()
            .map(count)
            .chain(tiles.iter().copied())
            .collect()
    }

    /// Whether a plain tensor of this shape is sure to fill its last tiles.
    pub fn has_full_tiles(&self, plain: &[i64], tiles: &[i64]) -> bool {
        let is_full = |(&dimension, &tile): (&usize, &i64)| {
            tile == 1 || tile > 0 && plain[dimension] != DYNAMIC && plain[dimension] % tile == 0
        };
        self.inner.iter().zip(tiles).all(is_full)
    }

    /// Checks that tensors of these shapes could be packed in this way, with tiles of these sizes. An
    /// error follows the name of an op.
    pub(crate) fn check(
        &self,
        plain: &[i64],
        packed: &[i64],
        tiles: &[i64],
        may_pad: bool,
    ) -> Result<(), String> {
        if let Some(tile) = tiles.iter().find(|&&tile| tile <= 0 && tile != DYNAMIC) {
            return Err(format!("cannot have tiles of size {tile}"));
        }
        let expected = self.packed_shape(plain, tiles);
        if !may_agree(&expected, packed) || expected[plain.len()..] != packed[plain.len()..] {
            let [expected, packed] = [&expected, packed].map(spell_shape);
            return Err(format!(
                "needs the packed tensor to have the shape {expected}, not {packed}"
            ));
        }
        for (&dimension, &tile) in self.inner.iter().zip(tiles) {
            let size = plain[dimension];
            let divisor = if tile == DYNAMIC {
                packed[self.outer_of(dimension)]
            } else {
                tile
            };
            if !may_pad && size != DYNAMIC && divisor > 0 && size % divisor != 0 {
                return Err(format!(
                    "needs a padding value, since dimension {dimension} of size {size} does not fill its tiles"
                ));
            }
        }
        Ok(())
    }
}

impl Pack {
    /// How its source and its result correspond. `None` only if it is not valid.
    pub fn packing(&self, body: &Body) -> Option<Packing> {
        let tiles = Mixed::join(&self.tiles, self.static_tiles);
        Packing::read(
            shape_of(self.source, body).len(),
            self.outer_order,
            self.tiled_dimensions,
            tiles,
        )
    }
}

impl UnPack {
    /// How its result and its source correspond. `None` only if it is not valid.
    pub fn packing(&self, body: &Body) -> Option<Packing> {
        let tiles = Mixed::join(&self.tiles, self.static_tiles);
        Packing::read(
            shape_of(self.init, body).len(),
            self.outer_order,
            self.tiled_dimensions,
            tiles,
        )
    }
}

fn verify_pack(op: &View<Pack>, v: &Verifier) -> Result {
    v.expect_index_list(
        "tile sizes",
        &op.tiles,
        op.static_tiles,
        op.tiled_dimensions.len(),
    )?;
    if let Some(padding) = op.padding {
        v.expect_types("its padding", &[padding], &[v.type_of(op.source).element()])?;
    }
    verify_packing(op.packing(v), op.source, op.init, op.padding.is_some(), v)
}

fn verify_unpack(op: &View<UnPack>, v: &Verifier) -> Result {
    v.expect_index_list(
        "tile sizes",
        &op.tiles,
        op.static_tiles,
        op.tiled_dimensions.len(),
    )?;
    verify_packing(op.packing(v), op.init, op.source, true, v)
}

fn verify_packing(
    packing: Option<Packing>,
    plain: Value,
    packed: Value,
    may_pad: bool,
    v: &Verifier,
) -> Result {
    let Some(packing) = packing else {
        return Err(v.error(format_args!(
            "needs 'inner_dims_pos' to list different dimensions of {}, and 'outer_dims_perm' all of them or none",
            v.type_of(plain)
        )));
    };
    ensure!(
        v,
        v.type_of(plain).element() == v.type_of(packed).element(),
        "cannot change the element type"
    );
    let checked = packing.check(
        shape_of(plain, v),
        shape_of(packed, v),
        &packing.static_tiles(),
        may_pad,
    );
    checked.map_err(|message| v.error(message))
}
